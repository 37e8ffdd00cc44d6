/* The state of Falcon's Gaussian sampler: a ChaCha20 stream, and a queue of trials made from it.
 *
 * A trial of SamplerZ (Algorithm 15) draws z0, a sign and a uniform u in (0, 1], and accepts its
 * candidate z if u < ccs exp(z0^2 / 2 sigma_max^2 - (z - r)^2 / 2 sigma'^2). In logarithms:
 *
 *     (z - r)^2 < (limit + offset) width,  where  limit  = z0^2 / 2 sigma_max^2 - ln u,
 *                                                 offset = ln ccs  and  width = 2 sigma'^2.
 *
 * z and the limit depend only on random bits, so they are made ahead in vectors. The offset and the
 * width depend only on the key. Little is left to do once the center r is known. */
#ifndef WT_SCHEMES_FALCON_SAMPLER_H
#define WT_SCHEMES_FALCON_SAMPLER_H

#include "base/compiler.h"

enum {
    WT_FALCON_BATCH = 56, /* the trials that 16 blocks of the stream make */
    WT_FALCON_WINDOW = 8, /* the trials that a leaf looks at together */
    WT_FALCON_QUEUE = WT_FALCON_WINDOW + WT_FALCON_BATCH
};

/* Replaces each of a leaf's two centers by its distance from a sample, center - z. */
typedef void wt_falcon_substitute(void *state, double pair[2], const double *width);

typedef struct wt_falcon_sampler {
    WT_ALIGNED double candidates[WT_FALCON_QUEUE];
    double limits[WT_FALCON_QUEUE];
    uint32_t key[8];
    uint64_t block; /* of the stream */
    size_t next;    /* the first unused trial */
    /* NULL, except where tests put the specification's SamplerZ under the Fourier sampling. */
    wt_falcon_substitute *substitute;
    void *substitute_state;
} wt_falcon_sampler;

/* The seed is secret and uniform, has at least 32 bytes, and serves one point only. The caller
 * wipes the sampler after the signature. */
void wt_falcon_sampler_begin(wt_falcon_sampler *sampler, const uint8_t *seed, size_t seed_len);

#endif
