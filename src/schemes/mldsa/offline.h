/* Attempts made ahead of their message: Algorithm 7, lines 11 to 13, with each mask from a seed of
 * its own. A stored attempt is as secret as the key, and must meet only one message.
 *
 * It has three parts, end to end, with the coefficients in the standard's order:
 *
 *                                                       ML-DSA-44   -65    -87
 *   w1   w1Encode(w1), as it is hashed (Algorithm 28)         768   768   1024
 *   w0   k times BitPack(w0, gamma1 - 1, gamma1)             2304  3840   5120
 *   y    l times the same: ExpandMask's bytes as they come   2304  3200   4480
 *
 * So a field of w0 or y is gamma1 minus the coefficient, in 18 or 20 bits, little-endian. w0 and w1
 * are Decompose(A * y). */
#ifndef WT_SCHEMES_MLDSA_OFFLINE_H
#define WT_SCHEMES_MLDSA_OFFLINE_H

#include "schemes/mldsa/params.h"
#include "schemes/pooling.h"

/* Of polynomial i. */
WT_INLINE size_t wt_mldsa_stored_w0_offset(const wt_mldsa_params *params, size_t i) {
    return params->k * wt_mldsa_w1_size(params) + i * 32 * params->z_bits;
}

WT_INLINE size_t wt_mldsa_stored_y_offset(const wt_mldsa_params *params, size_t j) {
    return wt_mldsa_stored_w0_offset(params, params->k + j);
}

WT_INLINE size_t wt_mldsa_stored_size(const wt_mldsa_params *params) {
    return wt_mldsa_stored_y_offset(params, params->l);
}

/* For tests, which choose the seed: the attempt with y = ExpandMask(seed, 0). `matrix` is laid out
 * as in a prepared key; nothing else of the key is needed. */
void wt_mldsa_make_attempt(uint8_t *stored, wattle_scheme scheme, const wt_mldsa_poly *matrix,
                           const uint8_t seed[WT_MLDSA_HASH]);

/* As wt_pooling_calls.make. The seed of attempt n is the first 64 bytes of
 *
 *   SHAKE256("Wattle ML-DSA pool v1" || K || fresh || n as 8 bytes, little-endian). */
void wt_mldsa_make_wave(const wt_wave *wave, const wt_key *key,
                        const uint8_t fresh[WT_POOL_FRESH_SIZE], uint64_t first);

#endif
