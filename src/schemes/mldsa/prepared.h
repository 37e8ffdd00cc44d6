/* A prepared ML-DSA key. */
#ifndef WT_SCHEMES_MLDSA_PREPARED_H
#define WT_SCHEMES_MLDSA_PREPARED_H

#include "schemes/mldsa/run.h"

typedef struct wt_mldsa_prepared {
    uint8_t tr[WT_MLDSA_HASH];
    /* These lie behind the matrix, and are NULL in a public key. */
    const wt_mldsa_poly *t0; /* transformed */
    const wt_mldsa_small *s; /* s1, then -s2 */
    wt_mldsa_poly matrix[];
} wt_mldsa_prepared;

/* Unpacks s1, then -s2. False if they are out of range. */
bool wt_mldsa_expand_s(const wt_mldsa_run *run, wt_mldsa_small *s, const uint8_t *secret_key);

/* The transform of t0[i]. */
void wt_mldsa_expand_t0(const wt_mldsa_params *params, const wt_mldsa_kernels *kernels,
                        wt_mldsa_poly *t0, const uint8_t *secret_key, size_t i);

#endif
