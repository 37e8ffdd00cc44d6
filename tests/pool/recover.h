/* What anyone can learn of an ML-DSA signature's mask: w1, as a verifier recovers it. Two
 * signatures from one mask have the same w1, and give away the key. */
#ifndef TESTS_POOL_RECOVER_H
#define TESTS_POOL_RECOVER_H

#include "pool/fixtures.h"

#include "api/key.h"
#include "base/bytes.h"
#include "schemes/mldsa/mldsa.h"

/* FIPS 204, Algorithm 8, lines 8 to 10, for a prepared key. Returns the length of w1. */
static inline size_t recover_w1(uint8_t *w1, const wattle_key *key, const uint8_t *signature) {
    const wt_mldsa_prepared *prepared = key->view.prepared;
    const wt_mldsa_params *params = wt_mldsa_params_of(key->view.scheme);
    const wt_mldsa_kernels *kernels = wt_mldsa_current();
    wt_mldsa_hint hints[WT_MLDSA_MAX_K];
    if (!wt_mldsa_hint_bit_unpack_var(hints, signature + wt_mldsa_z_offset(params, params->l),
                                      params)) {
        return 0;
    }
    wt_mldsa_ball ball;
    wt_mldsa_lean_challenge(&ball, params, signature);

    wt_mldsa_poly vector[WT_MLDSA_MAX_L + 1];
    wt_mldsa_challenge_poly(&vector[params->l], &ball, -1);
    for (size_t j = 0; j <= params->l; j++) {
        if (j < params->l) {
            kernels->unpack(&vector[j], signature + wt_mldsa_z_offset(params, j), params->z_bits);
        }
        kernels->ntt(&vector[j]);
    }
    for (size_t i = 0; i < params->k; i++) {
        wt_mldsa_poly w;
        kernels->dot(&w, prepared->matrix + wt_mldsa_row_offset(params, i), vector, params->l + 1);
        kernels->inverse_ntt(&w);
        kernels->use_hint(w1 + i * wt_mldsa_w1_size(params), &w, &hints[i], params->w1_bits);
    }
    return params->k * wt_mldsa_w1_size(params);
}

/* Signs a number online, and gives 64 bits of a hash of the signature's w1. That w1 must hash to
 * the signature's commitment, or this gives WATTLE_ERR_SIGNATURE. Forked children and threads may
 * call it. */
static inline wattle_status sign_and_recover(uint64_t *fingerprint, wattle_pool *pool,
                                             const wattle_key *prepared, uint64_t number) {
    uint8_t signature[MOST_MLDSA_SIGNATURE];
    uint8_t transcript[WATTLE_MU_SIZE + WT_MLDSA_MAX_W1];
    uint8_t *w1 = transcript + WATTLE_MU_SIZE;
    uint8_t digest[32];
    size_t len = 0;
    wattle_status status =
        wattle_pool_sign(signature, sizeof signature, &len, pool, &number, sizeof number, NULL);
    if (status == WATTLE_OK) {
        status =
            wattle_compute_mu(transcript, WATTLE_MU_SIZE, prepared, &number, sizeof number, NULL);
    }
    if (status != WATTLE_OK) {
        return status;
    }
    len = recover_w1(w1, prepared, signature);
    wt_sponge_hash(digest, sizeof digest, WT_SHAKE256, transcript, WATTLE_MU_SIZE + len);
    if (memcmp(digest, signature, sizeof digest) != 0) {
        return WATTLE_ERR_SIGNATURE;
    }
    status = wattle_hash(digest, sizeof digest, WATTLE_SHA2_256, w1, len);
    *fingerprint = wt_load_le(digest, 8);
    return status;
}

/* The same key each time. */
static inline wattle_key *prepared_key(wattle_scheme scheme) {
    wattle_key *key = seeded_key(scheme, 7);
    wattle_key *prepared = NULL;
    assert_ok(wattle_key_prepare(&prepared, key));
    wattle_key_free(key);
    return prepared;
}

#endif
