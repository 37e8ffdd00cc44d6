/* Hawk's parameter sets. Algorithm numbers in this folder are those of its specification, v1.0. */
#ifndef WT_SCHEMES_HAWK_PARAMS_H
#define WT_SCHEMES_HAWK_PARAMS_H

#include "schemes/hawk/poly.h"
#include "schemes/hawk/rice.h"

#include <wattle/scheme.h>

enum {
    WT_HAWK_MAX_SEED = 40, /* and salt */
    WT_HAWK_MAX_KEY_HASH = 64,
    WT_HAWK_DIGEST = 64 /* M */
};

typedef struct wt_hawk_params {
    wattle_scheme scheme;
    char name[16];
    uint8_t level;
    uint8_t oid_arc;
    unsigned logn;
    size_t seed_size; /* and that of the salt */
    size_t key_hash_size;
    size_t public_key_size;
    size_t signature_size;
    wt_hawk_code q00, q01, s1;
    unsigned q11_bits;
    unsigned s0_bits;
    uint32_t least_key_norm;  /* of (f, g), squared: the first above 2n * sigma_krsec^2 */
    uint32_t most_dual_norm;  /* beta_0 * 2^32 */
    uint32_t most_point_norm; /* of x, squared: 8n * sigma_verify^2 */
    const wt_hawk_gaussian *gaussian;
} wt_hawk_params;

/* NULL past the last set. */
const wt_hawk_params *wt_hawk_params_at(size_t index);

WT_INLINE const wt_hawk_params *wt_hawk_params_of(wattle_scheme scheme) {
    return wt_hawk_params_at((size_t)(scheme >> 8) - 1);
}

WT_INLINE size_t wt_hawk_degree(const wt_hawk_params *params) {
    return (size_t)1 << params->logn;
}

/* A secret key is the seed of f and g, F and G modulo 2, then the hash of the public key. */
WT_INLINE size_t wt_hawk_key_hash_offset(const wt_hawk_params *params) {
    return params->seed_size + wt_hawk_degree(params) / 4;
}

WT_INLINE size_t wt_hawk_secret_key_size(const wt_hawk_params *params) {
    return wt_hawk_key_hash_offset(params) + params->key_hash_size;
}

#endif
