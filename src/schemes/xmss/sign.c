/* The secret side of XMSS and XMSS^MT. A key's seed is SK_SEED, SK_PRF and the public SEED. The
 * standard counts layers from the bottom, where a hypertree counts levels from the top. */
#include "schemes/xmss/xmss.h"

#include "base/bytes.h"
#include "base/secret.h"

static void plan(wt_hypertree *key) {
    const wt_xmss_set set = wt_xmss_set_var(key->scheme);
    key->n = set.n;
    key->depth = set.d;
    key->signature_size = set.signature_size;
    key->public_size = wt_xmss_public_size(&set);
    key->root_at = WT_XMSS_ROOT_AT;
    key->seed_size = 3 * (size_t)set.n;
    key->secret_size = 2 * (size_t)set.n;
    for (unsigned level = 0; level < key->depth; level++) {
        const size_t start = wt_xmss_layer_at(&set, set.d - 1 - level);
        key->levels[level] = (wt_level){.height = set.tree_height,
                                        .width = WT_XMSS_LG_W,
                                        .chains_at = start,
                                        .path_at = start + set.wots_size};
    }
}

/* Algorithms 10 and 15: PK = OID || root || SEED. */
static void frame_public_key(wt_hypertree *key) {
    wt_store_be32(key->public_key, wt_xmss_number(key->scheme));
    wt_copy(key->public_key + WT_XMSS_ROOT_AT + key->n, key->seed + key->secret_size, key->n);
}

static void find_tree(wt_tree *tree, const wt_hypertree *key, unsigned level,
                      const wattle_count *index) {
    const wt_level *at = &key->levels[level];
    const uint8_t *sk_seed = key->seed;
    const uint8_t *seed = key->seed + key->secret_size;
    wt_merkle_key_xmss(&tree->key, wt_xmss_set_var(key->scheme).hash, key->n, seed, sk_seed);
    const uint64_t idx_sig =
        (uint64_t)wt_index_bits(index, 32, 32) << 32 | wt_index_bits(index, 0, 32);
    tree->place = (wt_merkle_tree){.key = &tree->key,
                                   .layer = key->depth - 1 - level,
                                   .index = idx_sig >> (at->below + at->height)};
}

/* RFC 8391, Algorithm 16: an upper layer signs the root itself, and has nothing else to write. */
// NOLINTNEXTLINE(readability-non-const-parameter): the type is wt_hypertree_calls's.
static void frame_child(uint8_t *digest, uint8_t *signature, const wt_hypertree *key,
                        unsigned level, const wt_tree *parent, uint32_t leaf, const wt_tree *child,
                        const uint8_t *child_root) {
    (void)signature, (void)level, (void)parent, (void)leaf, (void)child;
    wt_copy(digest, child_root, key->n);
}

/* Algorithms 12 and 16: r = PRF(SK_PRF, toByte(idx_sig, 32)), and a wattle_count is just that
 * encoding. */
static void frame_message(wt_tree_hash *hash, uint8_t *signature, const wt_hypertree *key,
                          const wt_tree *tree, const wattle_count *index, const uint8_t *fresh) {
    (void)tree, (void)fresh;
    const wt_xmss_set set = wt_xmss_set_var(key->scheme);
    wt_copy(signature, index->bytes + sizeof index->bytes - set.index_size, set.index_size);
    const uint8_t *sk_prf = key->seed + key->n;
    uint8_t *r = signature + set.index_size;
    wt_xmss_begin_hash(hash, &set, WT_XMSS_PRF);
    wt_tree_hash_update(hash, sk_prf, key->n);
    wt_tree_hash_update(hash, index->bytes, sizeof index->bytes);
    wt_tree_hash_finish(hash, r);
    /* r is in the signature. */
    wt_declassify(r, key->n);
    wt_xmss_begin_h_msg(hash, &set, key->public_key, signature);
}

static bool read_index(wattle_count *index, wattle_scheme scheme, const uint8_t *signature,
                       size_t signature_len) {
    if (wt_xmss_number(scheme) == 0) {
        return false;
    }
    const wt_xmss_set set = wt_xmss_set_var(scheme);
    uint64_t idx_sig = 0;
    if (!wt_xmss_read_idx_sig(&idx_sig, &set, signature, signature_len)) {
        return false;
    }
    *index = (wattle_count){{0}};
    wt_store_be64(index->bytes + sizeof index->bytes - 8, idx_sig);
    return true;
}

const wt_hypertree_calls wt_xmss_hypertree = {plan,        frame_public_key, find_tree,
                                              frame_child, frame_message,    read_index};
