/* Products of polynomials with long coefficients, modulo x^n + 1. A result that outgrows its digits
 * wraps. */
#ifndef WT_NTRU_PRODUCT_H
#define WT_NTRU_PRODUCT_H

#include "ntru/kernels.h"

/* The most digits in all of an operand or a result, whose degree is at most half of that. */
enum { WT_LONG_POLY_DIGITS = 1024 };

/* Digit j of coefficient i is digits[(j << logn) + i]. As a fraction, it has the point above its
 * last digit. */
typedef struct wt_long_poly {
    int32_t *digits;
    size_t len;
    unsigned logn;
} wt_long_poly;

/* The caller wipes it. */
typedef struct wt_product_work {
    /* Of the even and the odd coefficients, with one more digit for each. */
    WT_ALIGNED uint64_t sums[2][3 * WT_LONG_POLY_DIGITS / 4 + WT_NTRU_SPAN];
    int32_t factor[WT_LONG_POLY_DIGITS + 4 * WT_NTRU_SPAN];
} wt_product_work;

/* out = ab, for n of at least 2. */
void wt_long_multiply(wt_long_poly out, wt_long_poly a, wt_long_poly b, wt_product_work *work);

/* out(x^2) = a(x) a(-x). */
void wt_long_field_norm(wt_long_poly out, wt_long_poly a, wt_product_work *work);

/* out(x) = fraction(x^2) b(-x) modulo 1, a shorter fraction. The digits below it are not worked out
 * in full, which costs its last digit a few units. `out` may have the memory of `fraction`. */
void wt_long_lift(wt_long_poly out, wt_long_poly fraction, wt_long_poly b, wt_product_work *work);

#endif
