#include "schemes/mlkem/hashing.h"

enum { G = 1, ENTRY = 3 /* of the matrix, nearly always */ };

static size_t matrix(const wt_mlkem_params *params) {
    return (size_t)params->k * params->k * ENTRY;
}

static size_t key_hash(const wt_mlkem_params *params) {
    return wt_blocks_to_absorb_var(wt_mlkem_public_size(params));
}

/* J, or Kyber's H(c) and KDF. */
static size_t ciphertext_hash(const wt_mlkem_params *params) {
    const size_t size = wt_mlkem_ciphertext_size(params);
    return wt_mlkem_is_round3(params) ? wt_blocks_to_absorb_var(size) + 1
                                      : wt_blocks_to_absorb_var(WT_MLKEM_SEED + size);
}

/* One polynomial for eta1. */
static size_t noise(const wt_mlkem_params *params) {
    return params->eta1 == 3 ? 2 : 1;
}

static size_t encryption(const wt_mlkem_params *params) {
    return params->k * noise(params) + params->k + 1;
}

wt_hash_work wt_mlkem_keygen_hashing(const wt_mlkem_params *params) {
    const size_t serial = G + key_hash(params);
    return (wt_hash_work){serial + ENTRY, serial + matrix(params) + 2 * noise(params) * params->k};
}

/* Kyber begins with H(m), beside H(ek), and ends by hashing the ciphertext. */
wt_hash_work wt_mlkem_encap_hashing(const wt_mlkem_params *params, bool prepared) {
    const size_t message = wt_mlkem_is_round3(params) ? 1 : 0;
    const size_t serial = (prepared ? message : key_hash(params)) + G +
                          (wt_mlkem_is_round3(params) ? ciphertext_hash(params) : 0);
    return (wt_hash_work){serial + noise(params),
                          serial + encryption(params) + (prepared ? 0 : message + matrix(params))};
}

/* Kyber does not check H(ek). */
wt_hash_work wt_mlkem_decap_hashing(const wt_mlkem_params *params, bool prepared) {
    const size_t check = prepared || wt_mlkem_is_round3(params) ? 0 : key_hash(params);
    const size_t rejection = ciphertext_hash(params);
    return (wt_hash_work){check > rejection ? check : rejection,
                          check + rejection + G + encryption(params) +
                              (prepared ? 0 : matrix(params))};
}
