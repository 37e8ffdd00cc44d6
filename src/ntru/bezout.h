/* The NTRU equation over the integers. */
#ifndef WT_NTRU_BEZOUT_H
#define WT_NTRU_BEZOUT_H

#include "ntru/product.h"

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

#endif
