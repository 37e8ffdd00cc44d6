#include "schemes/tree_hash.h"

#include "base/secret.h"

void wt_tree_hash_begin_narrow(wt_tree_hash *hash, wt_merkle_hash kind, unsigned n) {
    hash->is_sha2 = kind == WT_MERKLE_SHA2;
    hash->n = n;
    if (hash->is_sha2) {
        wt_sha2_begin(&hash->as.sha2, &wt_sha256);
    } else {
        wt_sponge_begin(&hash->as.sponge, kind == WT_MERKLE_SHAKE128 ? WT_SHAKE128 : WT_SHAKE256);
    }
}

void wt_tree_hash_begin(wt_tree_hash *hash, wt_merkle_hash kind, unsigned n) {
    wt_tree_hash_begin_narrow(hash, kind, n);
    if (hash->is_sha2 && n > 32) {
        wt_sha2_begin(&hash->as.sha2, &wt_sha512);
    }
}

void wt_tree_hash_update(wt_tree_hash *hash, const void *input, size_t len) {
    if (len == 0) {
        return;
    }
    if (hash->is_sha2) {
        wt_sha2_update(&hash->as.sha2, input, len);
    } else {
        wt_sponge_absorb(&hash->as.sponge, input, len);
    }
}

void wt_tree_hash_stream(void *hash, const uint8_t *piece, size_t len) {
    wt_tree_hash_update(hash, piece, len);
}

void wt_tree_hash_finish(wt_tree_hash *hash, uint8_t *digest) {
    if (hash->is_sha2) {
        wt_sha2_finish(&hash->as.sha2, digest, hash->n);
    } else {
        wt_sponge_squeeze(&hash->as.sponge, digest, hash->n);
        wt_wipe(&hash->as.sponge, sizeof hash->as.sponge);
    }
}
