/* HAETAE's parameter sets, and where things lie in its keys and signatures. */
#ifndef WT_SCHEMES_HAETAE_PARAMS_H
#define WT_SCHEMES_HAETAE_PARAMS_H

#include "schemes/haetae/fixed.h"
#include "schemes/haetae/poly.h"
#include "schemes/haetae/rans.h"

#include <wattle/scheme.h>

enum {
    WT_HAETAE_SEED = 32, /* the key's seed, the matrix's, K and rnd */
    WT_HAETAE_HASH = 64, /* mu, and the seeds of s and y */
    WT_HAETAE_MAX_K = 4,
    WT_HAETAE_MAX_L = 7,
    WT_HAETAE_MAX_POLYS = WT_HAETAE_MAX_K + WT_HAETAE_MAX_L,
    WT_HAETAE_S1_BITS = 2,
    WT_HAETAE_ROUNDED_BITS = 15
};

/* A compressed part of a signature, whose length is stored as one byte above `shortest`. */
typedef struct wt_haetae_coding {
    unsigned shortest;
    wt_rans_code code;
} wt_haetae_coding;

/* The vectors s, y and z have l polynomials in their first part and k in their second. */
typedef struct wt_haetae_params {
    wattle_scheme scheme;
    char name[16];
    uint8_t level;
    unsigned k;
    unsigned l;
    unsigned tau;
    unsigned public_bits; /* 15 for b without its last bit, or 16 for the transform of -2b */
    unsigned low_bits;    /* of w, which the hint leaves out */
    unsigned signature_size;
    /* B^2 for y, B'^2 for the z that is kept, and B''^2 for the z that is verified. */
    uint32_t mask_bound;
    uint32_t response_bound;
    uint32_t verify_bound;
    uint32_t radius; /* to which y is scaled, in its fixed point */
    wt_haetae_tangent tangent;
    uint32_t singular_bound;  /* gamma^2 * N */
    unsigned singular_values; /* N / tau + 1 */
    wt_haetae_coding z1;
    wt_haetae_coding hint;
    unsigned attempts_percent; /* expected for a signature, in hundredths */
} wt_haetae_params;

/* NULL past the last set. */
const wt_haetae_params *wt_haetae_params_at(size_t index);

WT_INLINE const wt_haetae_params *wt_haetae_params_of(wattle_scheme scheme) {
    return wt_haetae_params_at((size_t)(scheme >> 8) - 1);
}

const wt_haetae_ring_kernels *wt_haetae_ring_current(void);

WT_INLINE bool wt_haetae_rounds_key(const wt_haetae_params *params) {
    return params->public_bits == WT_HAETAE_ROUNDED_BITS;
}

/* A public key is the matrix's seed, then b. */
WT_INLINE size_t wt_haetae_b_offset(const wt_haetae_params *params, size_t i) {
    return WT_HAETAE_SEED + i * WT_HAETAE_BITMAP * params->public_bits;
}

WT_INLINE size_t wt_haetae_public_size(const wt_haetae_params *params) {
    return wt_haetae_b_offset(params, params->k);
}

/* The first polynomial of s is 1, so only the others are stored. */
WT_INLINE unsigned wt_haetae_stored_polys(const wt_haetae_params *params) {
    return params->l - 1 + params->k;
}

/* What is rounded off b goes into s2, which then needs a third bit. */
WT_INLINE unsigned wt_haetae_s2_bits(const wt_haetae_params *params) {
    return wt_haetae_rounds_key(params) ? 3 : 2;
}

/* A secret key is the public key, s1, s2, then K. */
WT_INLINE size_t wt_haetae_k_offset(const wt_haetae_params *params) {
    const size_t bits = (params->l - 1) * WT_HAETAE_S1_BITS + params->k * wt_haetae_s2_bits(params);
    return wt_haetae_public_size(params) + WT_HAETAE_BITMAP * bits;
}

#endif
