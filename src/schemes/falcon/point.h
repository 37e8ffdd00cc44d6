/* HashToPoint (Algorithm 3). Its time depends on the salt and the message, which are public. */
#ifndef WT_FALCON_POINT_H
#define WT_FALCON_POINT_H

#include "schemes/falcon/poly.h"

/* The message is absorbed next. */
WT_INLINE void wt_falcon_point_begin(wt_sponge *sponge, const uint8_t *salt) {
    wt_sponge_begin(sponge, WT_SHAKE256);
    wt_sponge_absorb(sponge, salt, WT_FALCON_SALT_BYTES);
}

/* Writes n coefficients, and up to WT_FALCON_POINT_SLACK more. */
void wt_falcon_point_finish(uint16_t *point, wt_sponge *sponge, unsigned logn);

#endif
