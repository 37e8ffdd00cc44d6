/* The matrix of a public key, sampled in the background.
 *
 * The scheme's matrix modulo 2q is (2M | 2I), plus q in its first entry. Only M is kept: k rows of
 * l transforms modulo q, with M * (1, s1) + s2 = 0. Its first column comes from b. */
#ifndef WT_SCHEMES_HAETAE_MATRIX_H
#define WT_SCHEMES_HAETAE_MATRIX_H

#include "schemes/haetae/params.h"

enum { WT_HAETAE_MAX_ENTRIES = WT_HAETAE_MAX_K * WT_HAETAE_MAX_L };

typedef struct wt_haetae_run {
    wt_lanes lanes;
    const wt_haetae_params *params;
    const wt_haetae_ring_kernels *ring;
    wt_fan rows[WT_HAETAE_MAX_K][2]; /* the first entry, and the others */
} wt_haetae_run;

void wt_haetae_begin(wt_haetae_run *run, wattle_scheme scheme);

/* Whether every coefficient of b is one that key generation can give. */
bool wt_haetae_public_in_range(const wt_haetae_params *params, const uint8_t *public_key);

void wt_haetae_start_row(wt_haetae_run *run, wt_haetae_entry *matrix, const uint8_t *seed,
                         unsigned i);
void wt_haetae_start_matrix(wt_haetae_run *run, wt_haetae_entry *matrix, const uint8_t *seed);

/* Where the key is rounded, the first entry is then the offset a of b = a + A * s1 + s2. */
void wt_haetae_wait_row(wt_haetae_run *run, unsigned i);

/* Waits for the row, and makes its first entry. */
void wt_haetae_finish_row(wt_haetae_run *run, wt_haetae_entry *matrix, const uint8_t *public_key,
                          unsigned i);
void wt_haetae_finish_matrix(wt_haetae_run *run, wt_haetae_entry *matrix,
                             const uint8_t *public_key);

/* Row i times a vector of transforms, transformed back. */
WT_INLINE void wt_haetae_multiply_row(const wt_haetae_run *run, wt_haetae_poly *product,
                                      const wt_haetae_entry *matrix, const wt_haetae_poly *vector,
                                      size_t i) {
    run->ring->dot(product, matrix + i * run->params->l, vector, run->params->l);
    run->ring->inverse_ntt(product);
}

/* Sponges over a 64-byte seed and the 16-bit numbers from `first`. */
WT_INLINE wt_fan wt_haetae_secret_fan(const uint8_t *seed, unsigned first, unsigned count,
                                      wt_sink sink, size_t stride) {
    return (wt_fan){.kind = WT_SHAKE256,
                    .seed = seed,
                    .seed_len = WT_HAETAE_HASH,
                    .nonce_len = 2,
                    .nonce = first,
                    .nonce_step = 1,
                    .count = count,
                    .sink = sink,
                    .stride = stride};
}

#endif
