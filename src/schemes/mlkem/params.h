/* The parameter sets of ML-KEM (FIPS 203, Table 2) and of round-3 Kyber, and where things lie in
 * their keys. */
#ifndef WT_SCHEMES_MLKEM_PARAMS_H
#define WT_SCHEMES_MLKEM_PARAMS_H

#include "schemes/mlkem/poly.h"

#include <wattle/scheme.h>

enum {
    WT_MLKEM_SEED = 32, /* every seed, hash, message and shared secret */
    WT_MLKEM_ETA2 = 2,
    WT_MLKEM_MAX_CIPHERTEXT = 1568
};

typedef enum wt_mlkem_variant {
    WT_MLKEM_STANDARD,
    WT_MLKEM_ROUND3,
    WT_MLKEM_ROUND3_90S /* with AES-256-CTR and SHA-2 for Keccak */
} wt_mlkem_variant;

typedef struct wt_mlkem_params {
    wattle_scheme scheme;
    char name[16];
    wt_mlkem_variant variant;
    uint8_t level;
    uint8_t oid_arc;
    unsigned k;
    unsigned eta1;
    unsigned du;
    unsigned dv;
} wt_mlkem_params;

/* NULL past the last set. */
const wt_mlkem_params *wt_mlkem_params_at(size_t index);

WT_INLINE const wt_mlkem_params *wt_mlkem_params_of(wattle_scheme scheme) {
    return wt_mlkem_params_at((size_t)(scheme >> 8) - 1);
}

WT_INLINE bool wt_mlkem_is_round3(const wt_mlkem_params *params) {
    return params->variant != WT_MLKEM_STANDARD;
}

WT_INLINE size_t wt_mlkem_vector_size(const wt_mlkem_params *params) {
    return (size_t)WT_MLKEM_POLY_BYTES * params->k;
}

/* ek is t, then rho. */
WT_INLINE size_t wt_mlkem_public_size(const wt_mlkem_params *params) {
    return wt_mlkem_vector_size(params) + WT_MLKEM_SEED;
}

/* dk is s, ek, H(ek), then z. */
WT_INLINE size_t wt_mlkem_hash_offset(const wt_mlkem_params *params) {
    return wt_mlkem_vector_size(params) + wt_mlkem_public_size(params);
}

WT_INLINE size_t wt_mlkem_ciphertext_size(const wt_mlkem_params *params) {
    return (size_t)32 * (params->du * params->k + params->dv);
}

#endif
