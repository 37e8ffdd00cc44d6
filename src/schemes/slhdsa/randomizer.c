#include "schemes/slhdsa/randomizer.h"

#include "base/secret.h"

wattle_status wt_slh_draw_hedge(uint8_t *hedge, const wt_slh_params *params,
                                const uint8_t *secret_key, const wt_randomness *randomness) {
    if (!randomness->deterministic) {
        return wt_random_bytes(hedge, params->n, randomness);
    }
    wt_copy(hedge, wt_slh_public_key(params, secret_key), params->n);
    return WATTLE_OK;
}

enum { INNER_PAD = 0x36, OUTER_PAD = 0x5c };

/* The first block of either hash of an HMAC (FIPS 198-1), for a key shorter than a block. */
static void absorb_padded_key(wt_slh_hash *hash, const uint8_t *key, size_t len, uint8_t pad) {
    uint8_t block[WT_SHA2_MAX_BLOCK];
    wt_fill(block, pad, sizeof block);
    for (size_t i = 0; i < len; i++) {
        block[i] ^= key[i];
    }
    wt_slh_hash_update(hash, block, hash->kind->block_size);
    wt_wipe(block, sizeof block);
}

void wt_slh_randomizer_begin(wt_slh_hash *hash, const wt_slh_params *params,
                             const uint8_t *secret_key, const uint8_t *hedge) {
    const uint8_t *key = wt_slh_prf_key(params, secret_key);
    wt_slh_hash_begin(hash, params);
    if (hash->kind != NULL) {
        absorb_padded_key(hash, key, params->n, INNER_PAD);
    } else {
        wt_slh_hash_update(hash, key, params->n);
    }
    wt_slh_hash_update(hash, hedge, params->n);
}

void wt_slh_randomizer_finish(uint8_t *randomizer, wt_slh_hash *hash, const wt_slh_params *params,
                              const uint8_t *secret_key) {
    const wt_sha2_kind *kind = hash->kind;
    if (kind != NULL) {
        uint8_t inner[WT_SHA2_MAX_DIGEST];
        wt_sha2_finish(&hash->as.sha2, inner, kind->digest_size);
        wt_sha2_begin(&hash->as.sha2, kind);
        absorb_padded_key(hash, wt_slh_prf_key(params, secret_key), params->n, OUTER_PAD);
        wt_sha2_update(&hash->as.sha2, inner, kind->digest_size);
        wt_sha2_finish(&hash->as.sha2, randomizer, params->n);
        wt_wipe(inner, sizeof inner);
    } else {
        wt_sponge_squeeze(&hash->as.sponge, randomizer, params->n);
    }
    wt_wipe(hash, sizeof *hash);
}
