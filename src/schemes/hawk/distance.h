/* The arithmetic of verifying, on an expanded public key. All of it takes variable time. */
#ifndef WT_SCHEMES_HAWK_DISTANCE_H
#define WT_SCHEMES_HAWK_DISTANCE_H

#include "schemes/hawk/params.h"

/* w1 * q01 / q00, in the fixed point of Algorithm 18. Returns the bits behind the point, or zero if
 * it overflows. w1 has one bit more than s1. */
unsigned wt_hawk_project(int32_t *ratio, const wt_hawk_params *params, const int32_t *expanded,
                         const int32_t *w1);

/* Algorithm 20 from line 12, for the 2n bits of h. Spoils s1. */
bool wt_hawk_is_close(const wt_hawk_params *params, const int32_t *expanded, const uint8_t *h,
                      int32_t *s1);

#endif
