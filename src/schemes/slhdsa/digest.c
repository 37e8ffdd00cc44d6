#include "schemes/slhdsa/digest.h"

#include "base/bytes.h"

void wt_slh_digest_begin(wt_slh_hash *hash, const wt_slh_params *params, const uint8_t *randomizer,
                         const uint8_t *public_key) {
    wt_slh_hash_begin(hash, params);
    wt_slh_hash_update(hash, randomizer, params->n);
    wt_slh_hash_update(hash, public_key, (size_t)2 * params->n);
}

/* Section 11.2: MGF1 (RFC 8017, B.2.1) of R, PK.seed and the hash so far. */
static void stretch(uint8_t *output, size_t len, wt_slh_hash *hash, size_t n,
                    const uint8_t *randomizer, const uint8_t *public_seed) {
    const size_t step = hash->kind->digest_size;
    uint8_t input[2 * WT_SLH_MAX_N + WT_SHA2_MAX_DIGEST + 4];
    wt_copy(input, randomizer, n);
    wt_copy(input + n, public_seed, n);
    wt_sha2_finish(&hash->as.sha2, input + 2 * n, step);
    uint32_t counter = 0;
    for (size_t done = 0; done < len; done += step) {
        wt_store_be32(input + 2 * n + step, counter++);
        wt_sha2_hash(output + done, wt_min(step, len - done), hash->kind, input, 2 * n + step + 4);
    }
}

static size_t bytes_for(unsigned bits) {
    return (bits + 7) / 8;
}

/* The low 1 to 64 bits of a big-endian number that has just enough bytes for them. */
static uint64_t read_index(const uint8_t *bytes, unsigned bits) {
    uint64_t index = 0;
    for (size_t i = 0; i < bytes_for(bits); i++) {
        index = index << 8 | bytes[i];
    }
    return bits < 64 ? index & ((UINT64_C(1) << bits) - 1) : index;
}

void wt_slh_digest_finish(wt_slh_digest *digest, wt_slh_hash *hash, const wt_slh_params *params,
                          const uint8_t *randomizer, const uint8_t *public_key) {
    const unsigned tree_bits = (params->layers - 1) * params->height;
    const size_t tree_at = bytes_for(params->fors_trees * params->fors_height);
    const size_t leaf_at = tree_at + bytes_for(tree_bits);
    const size_t len = leaf_at + bytes_for(params->height);
    *digest = (wt_slh_digest){0};
    if (hash->kind != NULL) {
        stretch(digest->bytes, len, hash, params->n, randomizer, public_key);
    } else {
        wt_sponge_squeeze(&hash->as.sponge, digest->bytes, len);
    }
    digest->bottom.tree = read_index(digest->bytes + tree_at, tree_bits);
    digest->bottom.leaf = (uint32_t)read_index(digest->bytes + leaf_at, params->height);
}

void wt_slh_digest_message(wt_slh_digest *digest, const wt_slh_params *params,
                           const uint8_t *randomizer, const uint8_t *public_key,
                           const wt_slh_message *message) {
    wt_slh_hash hash;
    wt_slh_digest_begin(&hash, params, randomizer, public_key);
    wt_slh_hash_message(&hash, message);
    wt_slh_digest_finish(digest, &hash, params, randomizer, public_key);
}
