/* The secret side of LMS and HSS. A key's seed is the top tree's SEED, then its I. */
#include "base/bytes.h"
#include "base/secret.h"
#include "schemes/lms/lms.h"
#include "schemes/lms/params.h"

/* Chain numbers that no one-time key has, for all else that derives from a leaf. Stored keys depend
 * on them: with another derivation, an upper leaf would sign a second message. They reproduce
 * test case 2 of RFC 8554. */
enum { RANDOMISER = 0xfffd, CHILD_SEED = 0xfffe, CHILD_IDENTIFIER = 0xffff };

/* RFC 8554, Appendix A: H(I || q || chain || 0xff || SEED), n bytes. */
static void derive(uint8_t *value, const wt_merkle_key *key, uint32_t leaf, unsigned chain) {
    uint8_t address[7] = {[4] = (uint8_t)(chain >> 8), [5] = (uint8_t)chain, [6] = 0xff};
    wt_store_be32(address, leaf);
    wt_tree_hash hash;
    wt_tree_hash_begin(&hash, key->hash, key->n);
    wt_tree_hash_update(&hash, key->public_seed, WT_LMS_ID_BYTES);
    wt_tree_hash_update(&hash, address, sizeof address);
    wt_tree_hash_update(&hash, key->secret_seed, key->n);
    wt_tree_hash_finish(&hash, value);
}

static void plan(wt_hypertree *key) {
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
        key->levels[level] = (wt_level){.height = wt_lms_height(set),
                                        .width = wt_lms_width(set),
                                        .chains_at = start + at.chains_at,
                                        .path_at = start + at.path_at};
        start += at.size;
    }
    key->signature_size = start;
}

static void frame_bare_key(uint8_t *public_key, wt_lms_set set, const uint8_t *identifier) {
    wt_store_be32(public_key, wt_lms_tree_type(set));
    wt_store_be32(public_key + 4, wt_lms_one_time_type(set));
    wt_copy(public_key + WT_LMS_ID_AT, identifier, WT_LMS_ID_BYTES);
}

static void frame_public_key(wt_hypertree *key) {
    wt_store_be32(key->public_key, key->depth);
    frame_bare_key(key->public_key + wt_lms_prefix_size(key->scheme), wt_lms_level(key->scheme, 0),
                   key->seed + key->n);
}

static void find_tree(wt_tree *tree, const wt_hypertree *key, unsigned level,
                      const wattle_count *index) {
    const wt_merkle_hash hash = wt_lms_hash(wt_lms_level(key->scheme, 0));
    wt_merkle_key_lms(&tree->key, hash, key->n, key->levels[0].width, key->seed + key->n,
                      key->seed);
    uint8_t seed[WT_LMS_MAX_N];
    uint8_t identifier[WT_LMS_MAX_N];
    for (unsigned parent = 0; parent < level; parent++) {
        const uint32_t leaf = wt_leaf_at(&key->levels[parent], index);
        derive(seed, &tree->key, leaf, CHILD_SEED);
        derive(identifier, &tree->key, leaf, CHILD_IDENTIFIER);
        /* I is in the child's public key. */
        wt_declassify(identifier, WT_LMS_ID_BYTES);
        wt_merkle_key_lms(&tree->key, hash, key->n, key->levels[parent + 1].width, identifier,
                          seed);
    }
    tree->place = (wt_merkle_tree){.key = &tree->key, .height = key->levels[level].height};
    wt_wipe(seed, sizeof seed);
    wt_wipe(identifier, sizeof identifier);
}

/* Writes q, the type codes and C, and begins Q. `fresh` is NULL where C has to be repeatable. */
static void frame_level(wt_tree_hash *hash, uint8_t *signature, const wt_hypertree *key,
                        unsigned level, const wt_tree *tree, uint32_t leaf, const uint8_t *fresh) {
    const wt_lms_set set = wt_lms_level(key->scheme, level);
    uint8_t *randomiser = signature + key->levels[level].chains_at - key->n;
    uint8_t *bare = randomiser - WT_LMS_RANDOMISER_AT;
    wt_store_be32(bare, leaf);
    wt_store_be32(bare + 4, wt_lms_one_time_type(set));
    wt_store_be32(signature + key->levels[level].path_at - 4, wt_lms_tree_type(set));
    /* With both mixed in, C is unpredictable even if the random source is not. */
    derive(randomiser, &tree->key, leaf, RANDOMISER);
    for (unsigned i = 0; fresh != NULL && i < key->n; i++) {
        randomiser[i] ^= fresh[i];
    }
    /* C is in the signature. */
    wt_declassify(randomiser, key->n);
    wt_lms_begin_digest(hash, set, tree->key.public_seed, bare);
}

static void frame_child(uint8_t *digest, uint8_t *signature, const wt_hypertree *key,
                        unsigned level, const wt_tree *parent, uint32_t leaf, const wt_tree *child,
                        const uint8_t *child_root) {
    const wt_level *at = &key->levels[level];
    const wt_lms_set child_set = wt_lms_level(key->scheme, level + 1);
    uint8_t *public_key = signature + at->path_at + (size_t)at->height * key->n;
    frame_bare_key(public_key, child_set, child->key.public_seed);
    wt_copy(public_key + WT_LMS_ROOT_AT, child_root, key->n);
    wt_tree_hash hash;
    frame_level(&hash, signature, key, level, parent, leaf, NULL);
    wt_tree_hash_update(&hash, public_key, wt_lms_public_size(child_set));
    wt_tree_hash_finish(&hash, digest);
}

static void frame_message(wt_tree_hash *hash, uint8_t *signature, const wt_hypertree *key,
                          const wt_tree *tree, const wattle_count *index, const uint8_t *fresh) {
    const unsigned lowest = key->depth - 1;
    if (wt_lms_is_hss(key->scheme)) {
        wt_store_be32(signature, lowest);
    }
    frame_level(hash, signature, key, lowest, tree, wt_leaf_at(&key->levels[lowest], index), fresh);
}

const wt_hypertree_calls wt_lms_hypertree = {plan, frame_public_key, find_tree, frame_child,
                                             frame_message};
