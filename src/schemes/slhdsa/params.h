/* The parameter sets of SLH-DSA, and where things lie in its keys and signatures. */
#ifndef WT_SCHEMES_SLHDSA_PARAMS_H
#define WT_SCHEMES_SLHDSA_PARAMS_H

#include "merkle/key.h"

#include <wattle/slhdsa.h>

enum { WT_SLH_FAMILY_ID = 3, WT_SLH_MAX_N = 32, WT_SLH_MAX_LAYERS = 22, WT_SLH_MAX_DIGEST = 49 };

typedef struct wt_slh_params {
    const char *name;
    wt_merkle_hash hash;
    unsigned n;
    unsigned layers;      /* d */
    unsigned height;      /* h', of the trees in one layer */
    unsigned fors_height; /* a */
    unsigned fors_trees;  /* k */
} wt_slh_params;

/* NULL for a scheme of another family, or none. */
const wt_slh_params *wt_slh_params_of(wattle_scheme scheme);

/* A secret key is SK.seed, SK.prf and the public key, which is PK.seed and PK.root. */
WT_INLINE const uint8_t *wt_slh_prf_key(const wt_slh_params *params, const uint8_t *secret_key) {
    return secret_key + params->n;
}

WT_INLINE const uint8_t *wt_slh_public_key(const wt_slh_params *params, const uint8_t *secret_key) {
    return secret_key + (size_t)2 * params->n;
}

/* A signature is R, the FORS signature, and for each layer from the bottom a one-time signature of
 * 2n + 3 values and a path (Figure 17). */
WT_INLINE size_t wt_slh_one_time_size(const wt_slh_params *params) {
    return (2 * (size_t)params->n + 3) * params->n;
}

WT_INLINE size_t wt_slh_layer_offset(const wt_slh_params *params, size_t layer) {
    const size_t n = params->n;
    return n + n * params->fors_trees * (params->fors_height + 1) +
           layer * (wt_slh_one_time_size(params) + n * params->height);
}

WT_INLINE size_t wt_slh_signature_size(const wt_slh_params *params) {
    return wt_slh_layer_offset(params, params->layers);
}

#endif
