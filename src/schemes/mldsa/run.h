/* What key generation, signing and verification share: the matrix, sampled in the background. */
#ifndef WT_SCHEMES_MLDSA_RUN_H
#define WT_SCHEMES_MLDSA_RUN_H

#include "schemes/family.h"
#include "schemes/mldsa/params.h"

/* A matrix has k rows of l + 1 polynomials. The last of row i is for the transform of t1[i] * 2^d,
 * so that a verifier gets A * z - c * t1 * 2^d from one product. */
#define WT_MLDSA_MATRIX(k, l) ((k) * ((l) + 1))

/* Of SHAKE128, for an entry of the matrix, nearly always. */
enum { WT_MLDSA_ENTRY_BLOCKS = 5 };

typedef struct wt_mldsa_run {
    wt_lanes lanes;
    const wt_mldsa_params *params;
    const wt_mldsa_kernels *kernels;
    wt_fan rows[WT_MLDSA_MAX_K];
} wt_mldsa_run;

void wt_mldsa_begin(wt_mldsa_run *run, wattle_scheme scheme);

WT_INLINE size_t wt_mldsa_row_offset(const wt_mldsa_params *params, size_t i) {
    return i * (params->l + 1);
}

/* Calls `task` with room on the stack for this set's matrix, and no larger one. */
typedef wattle_status wt_mldsa_task(wt_mldsa_run *run, wt_mldsa_poly *matrix, const void *context);
wattle_status wt_mldsa_with_matrix(wt_mldsa_run *run, wt_mldsa_task *task, const void *context);

/* Algorithm 32, for row i. It is there once run->rows[i] has been waited for. */
void wt_mldsa_start_row(wt_mldsa_run *run, wt_mldsa_poly *matrix, const uint8_t *rho, unsigned i);

/* Fills in the last polynomial of row i. */
void wt_mldsa_expand_t1(const wt_mldsa_run *run, wt_mldsa_poly *matrix, const uint8_t *public_key,
                        unsigned i);

/* The Keccak work of one verification from raw bytes, for a short message. */
wt_hash_work wt_mldsa_verify_hashing(const wt_mldsa_params *params);

/* Sponges over a 64-byte seed and the 16-bit numbers from `first`. */
WT_INLINE wt_fan wt_mldsa_secret_fan(const uint8_t *seed, unsigned first, unsigned count,
                                     wt_sink sink, size_t stride) {
    return (wt_fan){.kind = WT_SHAKE256,
                    .seed = seed,
                    .seed_len = WT_MLDSA_HASH,
                    .nonce_len = 2,
                    .nonce = first,
                    .nonce_step = 1,
                    .count = count,
                    .sink = sink,
                    .stride = stride};
}

#endif
