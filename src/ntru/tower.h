/* The NTRU equation below the top level, through the tower of field norms. Depth d holds f_d and
 * g_d of degree n / 2^d, where f_(d+1)(x^2) = f_d(x) f_d(-x); the last are the resultants. */
#ifndef WT_NTRU_TOWER_H
#define WT_NTRU_TOWER_H

#include "ntru/kernels.h"
#include "ntru/solve.h"

/* ---- Products of polynomials with long coefficients, modulo x^n + 1 ---- */

/* The most digits in all of a factor or a result, whose degree is at most half of that. A result
 * that outgrows its digits wraps. */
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

/* ---- The equation over the integers ---- */

enum { WT_BEZOUT_MAX_DIGITS = 240, WT_BEZOUT_LEAD_IN = 5 };

/* How many digits' worth of division steps integers of `len` digits get. Bernstein and Yang's
 * steps, started from 1/2, need fewer than 2.31 for each bit; the rest is for the lead-in. */
#define WT_BEZOUT_ROUNDS(len) ((len)*37 / 16 + WT_BEZOUT_LEAD_IN + 2)

/* The caller wipes it. */
typedef struct wt_bezout_work {
    WT_ALIGNED int64_t rows[WT_BEZOUT_ROUNDS(WT_BEZOUT_MAX_DIGITS) + 2][4];
    int32_t divisor[WT_BEZOUT_MAX_DIGITS + 3 * WT_NTRU_SPAN];
    int32_t quotient[WT_BEZOUT_ROUNDS(WT_BEZOUT_MAX_DIGITS)];
} wt_bezout_work;

/* For positive f and g of degree 0 and one length, f odd: the fraction F / f modulo 1, where
 * fG - gF = q. It has at most 2 f.len + 2 digits, and is right to its last one or to about
 * q / (2^112 fg). Returns false if f and g share a factor, which is declassified. */
bool wt_ntru_bezout(wt_long_poly fraction, wt_long_poly f, wt_long_poly g, uint32_t q,
                    wt_bezout_work *work);

/* ---- The tower ---- */

/* Digits of each coefficient at one depth. They are public, so they allow for all but 2^-64 of the
 * pairs that the scheme draws, taking the values of f and g at the roots as independent. */
typedef struct wt_tower_level {
    size_t norm;     /* of f_d and g_d */
    size_t product;  /* of f_d g_d */
    size_t fraction; /* of F_d / f_d */
} wt_tower_level;

wt_tower_level wt_tower_plan(unsigned logn, uint32_t q, unsigned depth);

enum { WT_TOWER_DIGITS = 3328, WT_TOWER_FRACTION_DIGITS = 2 };

/* The caller wipes it. A lower degree leaves the end of `norms` alone, which then need not exist.
 */
typedef struct wt_tower {
    union {
        struct {
            wt_product_work work;
            int32_t digits[WT_LONG_POLY_DIGITS];
        } product;
        wt_bezout_work bezout;
    };
    int32_t fraction[WT_LONG_POLY_DIGITS];
    int32_t norms[2 * WT_TOWER_DIGITS];
} wt_tower;

/* The digits that all norms of one polynomial have room for. */
WT_INLINE size_t wt_tower_digits(unsigned logn) {
    return logn < WT_NTRU_MAX_LOGN ? WT_TOWER_DIGITS / 2 : WT_TOWER_DIGITS;
}

/* Those of f (0) or g (1), depth after depth from 1. */
WT_INLINE int32_t *wt_tower_norms(wt_tower *tower, unsigned logn, size_t which) {
    return tower->norms + which * wt_tower_digits(logn);
}

/* Takes f_1 and g_1, of one digit, from wt_tower_norms(); the resultant of f must be odd.
 * Leaves F_1 / f_1 modulo 1 in `fraction`, with WT_TOWER_FRACTION_DIGITS digits. Returns false if
 * the resultants share a factor. */
bool wt_tower_solve(wt_tower *tower, unsigned logn, uint32_t q);

#endif
