/* The parameter sets of ML-DSA (FIPS 204, Table 1) and of round-3 Dilithium (v3.1), and where
 * things lie in their keys and signatures. */
#ifndef WT_SCHEMES_MLDSA_PARAMS_H
#define WT_SCHEMES_MLDSA_PARAMS_H

#include "schemes/mldsa/poly.h"

#include <wattle/scheme.h>

enum {
    WT_MLDSA_SEED = 32, /* xi, rho, K and rnd */
    WT_MLDSA_HASH = 64, /* mu, the seeds of s and y, and the longest tr */
    WT_MLDSA_MAX_K = 8,
    WT_MLDSA_MAX_L = 7,
    WT_MLDSA_MAX_W1 = 1024,
    WT_MLDSA_T1_BITS = 10,
    WT_MLDSA_T1_BYTES = 32 * WT_MLDSA_T1_BITS,
    WT_MLDSA_T0_BYTES = 32 * WT_MLDSA_D,
    /* A secret key is rho, K, tr, s1, s2, then t0. */
    WT_MLDSA_K_OFFSET = WT_MLDSA_SEED,
    WT_MLDSA_TR_OFFSET = 2 * WT_MLDSA_SEED
};

typedef struct wt_mldsa_params {
    wattle_scheme scheme;
    char name[16];
    uint8_t level;
    uint8_t oid_arc; /* ML-DSA's; Dilithium's OID ends in k and l */
    /* Dilithium hashes neither k and l into the key, nor a prefix into mu, nor zeros into the masks
     * of a deterministic signature. */
    bool round3;
    unsigned tr_size;
    unsigned k;
    unsigned l;
    unsigned eta;
    unsigned tau;
    unsigned omega;
    unsigned commitment_size;  /* lambda / 4, but always 32 in Dilithium */
    unsigned z_bits;           /* gamma1 is 2^(z_bits - 1) */
    unsigned w1_bits;          /* which stands for gamma2 */
    unsigned attempts_percent; /* expected for a signature, in hundredths */
} wt_mldsa_params;

/* NULL past the last set. */
const wt_mldsa_params *wt_mldsa_params_at(size_t index);

WT_INLINE const wt_mldsa_params *wt_mldsa_params_of(wattle_scheme scheme) {
    return wt_mldsa_params_at((size_t)(scheme >> 8) - 1);
}

WT_INLINE unsigned wt_mldsa_s_bits(const wt_mldsa_params *params) {
    return params->eta == 2 ? 3 : 4;
}

/* Of polynomial i of s1 and s2 together. Behind the last one lies t0. */
WT_INLINE size_t wt_mldsa_s_offset(const wt_mldsa_params *params, size_t i) {
    return WT_MLDSA_TR_OFFSET + params->tr_size + i * 32 * wt_mldsa_s_bits(params);
}

WT_INLINE size_t wt_mldsa_t0_offset(const wt_mldsa_params *params, size_t i) {
    return wt_mldsa_s_offset(params, params->l + params->k) + i * WT_MLDSA_T0_BYTES;
}

/* A public key is rho, then t1. */
WT_INLINE size_t wt_mldsa_t1_offset(size_t i) {
    return WT_MLDSA_SEED + i * WT_MLDSA_T1_BYTES;
}

/* A signature is the commitment hash, z, then the hints. */
WT_INLINE size_t wt_mldsa_z_offset(const wt_mldsa_params *params, size_t i) {
    return params->commitment_size + i * 32 * params->z_bits;
}

WT_INLINE size_t wt_mldsa_signature_size(const wt_mldsa_params *params) {
    return wt_mldsa_z_offset(params, params->l) + params->omega + params->k;
}

/* Of one polynomial. */
WT_INLINE size_t wt_mldsa_w1_size(const wt_mldsa_params *params) {
    return (size_t)32 * params->w1_bits;
}

/* gamma1 - beta. */
WT_INLINE int32_t wt_mldsa_z_bound(const wt_mldsa_params *params) {
    return (int32_t)((1U << (params->z_bits - 1)) - params->tau * params->eta);
}

/* gamma2 - beta. */
WT_INLINE int32_t wt_mldsa_r0_bound(const wt_mldsa_params *params) {
    return (params->w1_bits == 4 ? WT_MLDSA_GAMMA2_4 : WT_MLDSA_GAMMA2_6) -
           (int32_t)(params->tau * params->eta);
}

#endif
