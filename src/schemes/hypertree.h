/* What a stateful family gives to api/stateful, which keeps the trees and the leaves for both.
 *
 * A key is a stack of levels, numbered from the top. Each leaf of a tree signs the root of one tree
 * on the level below, and the leaves of the lowest level sign messages. An index counts those; its
 * bits, from the highest down, name the leaf in use on each level. */
#ifndef WT_SCHEMES_HYPERTREE_H
#define WT_SCHEMES_HYPERTREE_H

#include "schemes/tree_hash.h"

#include <wattle/state.h>

enum {
    WT_MAX_LEVELS = 12,
    WT_MAX_STATEFUL_SEED_SIZE = 3 * WT_MERKLE_MAX_N,
    WT_MAX_STATEFUL_PUBLIC_SIZE = 4 + 2 * WT_MERKLE_MAX_N
};

typedef struct wt_level {
    unsigned height;
    unsigned width;
    unsigned below;   /* the sum of the heights under this level */
    size_t chains_at; /* where a signature has this level's one-time signature */
    size_t path_at;   /* and its authentication path */
} wt_level;

/* A key's parameters and secret. */
typedef struct wt_hypertree {
    const struct wt_hypertree_calls *calls;
    wattle_scheme scheme;
    unsigned n;
    unsigned depth;
    wt_level levels[WT_MAX_LEVELS];
    size_t signature_size;
    size_t public_size;
    size_t root_at;     /* in the public key */
    size_t seed_size;   /* all that is drawn at random for a key */
    size_t secret_size; /* how much of that, from its start, is not also in the public key */
    size_t fresh_size;  /* random bytes for each signature */
    uint8_t seed[WT_MAX_STATEFUL_SEED_SIZE];
    uint8_t public_key[WT_MAX_STATEFUL_PUBLIC_SIZE];
} wt_hypertree;

/* One tree with its secret. `place` points at `key`, so copy it with wt_tree_copy(). */
typedef struct wt_tree {
    wt_merkle_key key;
    wt_merkle_tree place;
} wt_tree;

typedef struct wt_hypertree_calls {
    /* Sets the members from `n` to `fresh_size`, but for `below`. `scheme` is not generic. */
    void (*plan)(wt_hypertree *key);
    /* Writes the public key around its root. */
    void (*frame_public_key)(wt_hypertree *key);
    /* The tree of `level` that `index` lies under. */
    void (*find_tree)(wt_tree *tree, const wt_hypertree *key, unsigned level,
                      const wattle_count *index);

    /* These two write all of one level's part of a signature but its chains and its path. */

    /* Gives what `leaf` of `parent`, on `level`, must sign to vouch for its child. The result
     * depends on nothing else: that leaf will sign it again whenever the key is opened. */
    void (*frame_child)(uint8_t *digest, uint8_t *signature, const wt_hypertree *key,
                        unsigned level, const wt_tree *parent, uint32_t leaf, const wt_tree *child,
                        const uint8_t *child_root);
    /* Begins the hash of the message that `tree`, on the lowest level, signs at `index`. */
    void (*frame_message)(wt_tree_hash *hash, uint8_t *signature, const wt_hypertree *key,
                          const wt_tree *tree, const wattle_count *index, const uint8_t *fresh);

    /* The index that a signature states, unverified, for any scheme of the family. False if it
     * cannot be one of that scheme's, or if a generic scheme does not say enough to read it. */
    bool (*read_index)(wattle_count *index, wattle_scheme scheme, const uint8_t *signature,
                       size_t signature_len);
} wt_hypertree_calls;

/* A key with a zero seed. */
void wt_hypertree_plan(wt_hypertree *key, const wt_hypertree_calls *calls, wattle_scheme scheme);

WT_INLINE unsigned wt_hypertree_height(const wt_hypertree *key) {
    return key->levels[0].height + key->levels[0].below;
}

WT_INLINE void wt_tree_copy(wt_tree *copy, const wt_tree *tree) {
    *copy = *tree;
    copy->place.key = &copy->key;
}

/* `count` bits of an index, at most 32, from bit `lowest` up. */
uint32_t wt_index_bits(const wattle_count *index, unsigned lowest, unsigned count);

WT_INLINE uint32_t wt_leaf_at(const wt_level *level, const wattle_count *index) {
    return wt_index_bits(index, level->below, level->height);
}

/* Moves the index up by `count` bits, at most 32, and puts `bits` below it. */
void wt_index_append(wattle_count *index, uint32_t bits, unsigned count);

/* The index with its lowest `bits` cleared. */
wattle_count wt_index_floor(const wattle_count *index, unsigned bits);

/* 2^bits. */
wattle_count wt_index_power(unsigned bits);

#endif
