/* Unsigned 96-bit numbers with 76 bits behind the point, for scaling a mask to its hyperball. */
#ifndef WT_SCHEMES_HAETAE_FIXED_H
#define WT_SCHEMES_HAETAE_FIXED_H

#include "base/compiler.h"

typedef struct wt_haetae_fixed {
    uint32_t words[3]; /* the lowest first */
} wt_haetae_fixed;

/* Newton's first step toward 1 / sqrt(x), for x near d, is constant - slope * x / 2. */
typedef struct wt_haetae_tangent {
    wt_haetae_fixed constant; /* 3 / (2 sqrt(d)) */
    wt_haetae_fixed slope;    /* 1 / sqrt(d)^3 */
} wt_haetae_tangent;

/* radius / (2^13 * sqrt(x)), where x = (low + high * 2^36) / 2^76 is below 3d. */
wt_haetae_fixed wt_haetae_scale_factor(uint64_t low, uint64_t high, uint32_t radius,
                                       const wt_haetae_tangent *start);

#endif
