/* The state of Falcon's Gaussian sampler. */
#ifndef WT_SCHEMES_FALCON_SAMPLER_H
#define WT_SCHEMES_FALCON_SAMPLER_H

#include "base/compiler.h"

typedef struct wt_falcon_sampler {
    WT_ALIGNED uint32_t key[8];
    uint64_t block;
} wt_falcon_sampler;

/* The seed is secret and uniform, has at least 32 bytes, and serves one point only. The caller
 * wipes the sampler after the signature. */
void wt_falcon_sampler_begin(wt_falcon_sampler *sampler, const uint8_t *seed, size_t seed_len);

#endif
