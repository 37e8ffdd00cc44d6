/* The secret f and g: from their seed, and in the forms that signing needs. */
#ifndef WT_SCHEMES_HAWK_BASIS_H
#define WT_SCHEMES_HAWK_BASIS_H

#include "schemes/hawk/params.h"

/* SHAKE256x4, with the streams one after the other instead of interleaved. */
void wt_hawk_hash_streams(uint8_t *streams, size_t stream_size, const uint8_t *seed,
                          size_t seed_size);

/* Algorithm 12: f, then g. */
void wt_hawk_sample_fg(int8_t *fg, const wt_hawk_params *params, const uint8_t *seed);

/* One bit for each of `count` coefficients, a multiple of 8. */
void wt_hawk_parities(uint8_t *bits, const int8_t *coefficients, size_t count);

typedef struct wt_hawk_basis {
    WT_ALIGNED int32_t joined[WT_HAWK_MAX_N]; /* the NTT of f + ig, as the join kernel gives it */
    uint8_t parities[WT_HAWK_MAX_N / 4];      /* of f, then g */
} wt_hawk_basis;

void wt_hawk_expand_basis(wt_hawk_basis *basis, const wt_hawk_params *params, const uint8_t *seed);

#endif
