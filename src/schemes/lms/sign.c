/* RFC 8554, sections 4.5, 5.4.1 and 6.2: all of a signature but y and the path. */
#include "schemes/lms/lms.h"

#include "base/bytes.h"
#include "base/secret.h"

/* Writes q, the type codes and C, and begins Q. `fresh` is NULL where C has to be repeatable. */
static void begin_ots_signature(wt_tree_hash *hash, uint8_t *signature, const wt_hypertree *key,
                                unsigned level, const wt_tree *tree, uint32_t q,
                                const uint8_t *fresh) {
    const wt_lms_set set = wt_lms_level(key->scheme, level);
    uint8_t *c = signature + key->levels[level].chains_at - key->n;
    uint8_t *sig = c - WT_LMS_C_AT;
    wt_store_be32(sig, q);
    wt_store_be32(sig + 4, wt_lms_ots_type(set));
    wt_store_be32(signature + key->levels[level].path_at - 4, wt_lms_tree_type(set));
    /* With both mixed in, C is unpredictable even if the random source is not. */
    wt_lms_derive(c, &tree->key, q, WT_LMS_DERIVE_C);
    for (unsigned i = 0; fresh != NULL && i < key->n; i++) {
        c[i] ^= fresh[i];
    }
    /* C is in the signature. */
    wt_declassify(c, key->n);
    wt_lms_begin_q(hash, set, tree->key.public_seed, sig);
}

/* sig[i] signs pub[i + 1], which follows it. */
static void frame_child(uint8_t *digest, uint8_t *signature, const wt_hypertree *key,
                        unsigned level, const wt_tree *parent, uint32_t q, const wt_tree *child,
                        const uint8_t *child_root) {
    const wt_level *at = &key->levels[level];
    const wt_lms_set child_set = wt_lms_level(key->scheme, level + 1);
    uint8_t *pub = signature + at->path_at + (size_t)at->height * key->n;
    wt_lms_begin_public_key(pub, child_set, child->key.public_seed);
    wt_copy(pub + WT_LMS_ROOT_AT, child_root, key->n);
    wt_tree_hash hash;
    begin_ots_signature(&hash, signature, key, level, parent, q, NULL);
    wt_tree_hash_update(&hash, pub, wt_lms_public_size(child_set));
    wt_tree_hash_finish(&hash, digest);
}

/* HSS begins with Nspk, and sig[L - 1] signs the message. */
static void frame_message(wt_tree_hash *hash, uint8_t *signature, const wt_hypertree *key,
                          const wt_tree *tree, const wattle_count *index, const uint8_t *fresh) {
    const unsigned lowest = key->depth - 1;
    if (wt_lms_is_hss(key->scheme)) {
        wt_store_be32(signature, lowest);
    }
    begin_ots_signature(hash, signature, key, lowest, tree, wt_leaf_at(&key->levels[lowest], index),
                        fresh);
}

const wt_hypertree_calls wt_lms_hypertree = {wt_lms_plan,      wt_lms_frame_public_key,
                                             wt_lms_find_tree, frame_child,
                                             frame_message,    wt_hss_read_index};
