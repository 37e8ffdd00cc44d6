#include "schemes/slhdsa/message_hash.h"

void wt_slh_hash_begin(wt_slh_hash *hash, const wt_slh_params *params) {
    if (params->hash == WT_MERKLE_SHA2) {
        hash->kind = params->n == 16 ? &wt_sha256 : &wt_sha512;
        wt_sha2_begin(&hash->as.sha2, hash->kind);
    } else {
        hash->kind = NULL;
        wt_sponge_begin(&hash->as.sponge, WT_SHAKE256);
    }
}

void wt_slh_hash_update(wt_slh_hash *hash, const uint8_t *input, size_t len) {
    if (hash->kind != NULL) {
        wt_sha2_update(&hash->as.sha2, input, len);
    } else {
        wt_sponge_absorb(&hash->as.sponge, input, len);
    }
}
