/* RFC 8554, sections 5.2, 5.3 and 6.1: the trees of a key, and its public key. */
#include "schemes/lms/lms.h"

#include "base/bytes.h"
#include "base/secret.h"

void wt_lms_derive(uint8_t *value, const wt_merkle_key *key, uint32_t q, unsigned i) {
    uint8_t address[7] = {[4] = (uint8_t)(i >> 8), [5] = (uint8_t)i, [6] = 0xff};
    wt_store_be32(address, q);
    wt_tree_hash hash;
    wt_tree_hash_begin(&hash, key->hash, key->n);
    wt_tree_hash_update(&hash, key->public_seed, WT_LMS_ID_BYTES);
    wt_tree_hash_update(&hash, address, sizeof address);
    wt_tree_hash_update(&hash, key->secret_seed, key->n);
    wt_tree_hash_finish(&hash, value);
}

void wt_lms_plan(wt_hypertree *key) {
    const size_t prefix = wt_lms_prefix_size(key->scheme);
    key->n = wt_lms_n(wt_lms_level(key->scheme, 0));
    key->depth = wt_lms_depth(key->scheme);
    key->root_at = prefix + WT_LMS_ROOT_AT;
    key->public_size = key->root_at + key->n;
    key->seed_size = key->n + WT_LMS_ID_BYTES;
    key->secret_size = key->fresh_size = key->n;
    size_t start = prefix;
    for (unsigned level = 0; level < key->depth; level++) {
        const wt_lms_set set = wt_lms_level(key->scheme, level);
        const wt_lms_layout at = wt_lms_lay_out(set);
        start += level > 0 ? wt_lms_public_size(set) : 0;
        key->levels[level] = (wt_level){.height = wt_lms_h(set),
                                        .width = wt_lms_w(set),
                                        .chains_at = start + at.y_at,
                                        .path_at = start + at.path_at};
        start += at.size;
    }
    key->signature_size = start;
}

void wt_lms_begin_public_key(uint8_t *pub, wt_lms_set set, const uint8_t *identifier) {
    wt_store_be32(pub, wt_lms_tree_type(set));
    wt_store_be32(pub + 4, wt_lms_ots_type(set));
    wt_copy(pub + WT_LMS_I_AT, identifier, WT_LMS_ID_BYTES);
}

void wt_lms_frame_public_key(wt_hypertree *key) {
    wt_store_be32(key->public_key, key->depth);
    wt_lms_begin_public_key(key->public_key + wt_lms_prefix_size(key->scheme),
                            wt_lms_level(key->scheme, 0), key->seed + key->n);
}

void wt_lms_find_tree(wt_tree *tree, const wt_hypertree *key, unsigned level,
                      const wattle_count *index) {
    const wt_merkle_hash hash = wt_lms_hash(wt_lms_level(key->scheme, 0));
    wt_merkle_key_lms(&tree->key, hash, key->n, key->levels[0].width, key->seed + key->n,
                      key->seed);
    uint8_t seed[WT_LMS_MAX_N];
    uint8_t identifier[WT_LMS_MAX_N];
    for (unsigned parent = 0; parent < level; parent++) {
        const uint32_t q = wt_leaf_at(&key->levels[parent], index);
        wt_lms_derive(seed, &tree->key, q, WT_LMS_DERIVE_SEED);
        wt_lms_derive(identifier, &tree->key, q, WT_LMS_DERIVE_I);
        /* I is in the child's public key. */
        wt_declassify(identifier, WT_LMS_ID_BYTES);
        wt_merkle_key_lms(&tree->key, hash, key->n, key->levels[parent + 1].width, identifier,
                          seed);
    }
    tree->place = (wt_merkle_tree){.key = &tree->key, .height = key->levels[level].height};
    wt_wipe(seed, sizeof seed);
    wt_wipe(identifier, sizeof identifier);
}
