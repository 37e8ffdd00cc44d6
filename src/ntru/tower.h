/* The NTRU equation below the top level, through the tower of field norms. Depth d holds f_d and
 * g_d of degree n / 2^d, where f_(d+1)(x^2) = f_d(x) f_d(-x); the last are the resultants. */
#ifndef WT_NTRU_TOWER_H
#define WT_NTRU_TOWER_H

#include "ntru/bezout.h"

/* Digits of each coefficient at one depth. They are public, so they allow for all but 2^-64 of the
 * pairs that the scheme draws, taking the values of f and g at the roots as independent. */
typedef struct wt_tower_level {
    size_t norm;     /* of f_d and g_d */
    size_t product;  /* of f_d g_d */
    size_t fraction; /* of F_d / f_d */
} wt_tower_level;

wt_tower_level wt_tower_plan(unsigned logn, uint32_t q, unsigned depth);

enum { WT_TOWER_DIGITS = 3328, WT_TOWER_FRACTION_DIGITS = 2 };

/* The caller wipes it. */
typedef struct wt_tower {
    WT_ALIGNED int32_t norms[2][WT_TOWER_DIGITS]; /* of f and of g, depth after depth from 1 */
    int32_t fraction[WT_LONG_POLY_DIGITS];
    union {
        struct {
            wt_product_work work;
            int32_t digits[WT_LONG_POLY_DIGITS];
        } product;
        wt_bezout_work bezout;
    };
} wt_tower;

/* Takes f_1 and g_1, of one digit, from the start of `norms`; the resultant of f must be odd.
 * Leaves F_1 / f_1 modulo 1 in `fraction`, with WT_TOWER_FRACTION_DIGITS digits. Returns false if
 * the resultants share a factor. */
bool wt_tower_solve(wt_tower *tower, unsigned logn, uint32_t q);

#endif
