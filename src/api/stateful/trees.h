/* The Merkle trees of one key: building them, keeping them, and moving through them. They are told
 * which index to serve; they never choose one, and can serve any.
 *
 * A short tree is kept whole. Of a tall one we keep the upper part, from some height up, and one
 * subtree under it. While a subtree or tree is in use, each signature builds a little of the next,
 * so that it is ready in time.
 *
 * A leaf that signs two different roots gives the key away, and one flipped bit while building a
 * lower tree would bring that about when the tree is next built. So each lower tree is computed
 * twice, and its parent signs the root only if the two agree. */
#ifndef WT_API_TREES_H
#define WT_API_TREES_H

#include "schemes/hypertree.h"

/* ---- A tree under construction (build.c) ---- */

enum {
    WT_PIECE_HEIGHT = 4, /* 16 leaves fill the widest lanes */
    /* Pieces that are handed to threads at once, between reports of progress. */
    WT_ROUND_PIECES = 256
};

/* A tree or subtree that is built piece by piece, and can rest between any two. All its state is in
 * one record of bytes, which is also its form in the cache:
 *
 *   the first index under it (32 bytes) | pieces done (4, big-endian) | nodes, height by height
 *
 * From height `kept` up it has every node, and below that only the two that are about to be joined.
 * All zeros is an empty one. */
typedef struct wt_partial_tree {
    const wt_hypertree *key;
    uint8_t *record;
    unsigned level;
    unsigned height; /* above WT_PIECE_HEIGHT */
    unsigned kept;   /* zero, or above WT_PIECE_HEIGHT and at most `height` */
} wt_partial_tree;

size_t wt_partial_size(const wt_partial_tree *partial);

/* It lies over 2^span indices. */
WT_INLINE unsigned wt_partial_span(const wt_partial_tree *partial) {
    return partial->key->levels[partial->level].below + partial->height;
}

/* Which of a pair lies over `index`. */
WT_INLINE const wt_partial_tree *wt_partial_for(const wt_partial_tree pair[2],
                                                const wattle_count *index) {
    return &pair[wt_index_bits(index, wt_partial_span(pair), 1)];
}

/* Makes it the one over `index`, empty unless it was that already. Returns the pieces left. */
uint32_t wt_partial_aim(const wt_partial_tree *partial, const wattle_count *index);

void wt_partial_clear(const wt_partial_tree *partial);

/* For a top tree whose nodes came from elsewhere. */
void wt_partial_set_finished(const wt_partial_tree *partial);

/* Node `position` of that height, counted within the partial tree. */
uint8_t *wt_partial_node(const wt_partial_tree *partial, unsigned height, uint32_t position);

WT_INLINE const uint8_t *wt_partial_root(const wt_partial_tree *partial) {
    return wt_partial_node(partial, partial->height, 0);
}

/* ---- All the trees of a key ---- */

/* The top tree is large and never changes, so the cache keeps it apart from all that does. */
typedef enum wt_cache_part { WT_CACHE_TOP, WT_CACHE_REST, WT_CACHE_PARTS } wt_cache_part;

/* The one in use and the next take turns in each pair. Records that a level lacks are NULL. */
typedef struct wt_level_trees {
    wt_partial_tree upper[2];
    wt_partial_tree
        recomputed[2]; /* a lower tree's second computation, which keeps only its root */
    wt_partial_tree subtrees[2];
    /* Whether `links` has the parent's signature over the tree that begins at `linked`. */
    bool is_linked;
    wattle_count linked;
} wt_level_trees;

typedef struct wt_leaf_span {
    uint32_t first, last;
} wt_leaf_span;

typedef struct wt_trees {
    wt_hypertree key;
    const wattle_store *store;
    const wattle_state_options *options;
    wt_level_trees levels[WT_MAX_LEVELS];
    uint8_t *piece_roots; /* of one round */

    /* A signature with only its upper levels filled in, each verified, and its checksum. */
    uint8_t *links;
    uint64_t links_sum;

    /* The records lie in these parts, just as the store keeps them. */
    uint8_t *parts[WT_CACHE_PARTS];
    size_t part_sizes[WT_CACHE_PARTS]; /* zero for a part without records */
    uint8_t tag_key[32];
    wt_leaf_span top_leaves; /* the leaves of the top tree whose paths are here */
    bool is_loaded;
    bool is_top_unsaved;
    uint64_t unsaved_pieces; /* of WT_CACHE_REST */

    /* Whether all is in place for the indices under the lowest subtree that begins at `ready`. */
    bool is_ready;
    wattle_count ready;
    wt_tree lowest;
    uint8_t lowest_root[WT_MERKLE_MAX_N]; /* as the links, or else the public key, vouch for it */
} wt_trees;

/* ---- Building (build.c) ---- */

/* Builds the next `count` pieces, at most as many as are left, on the options' threads. */
void wt_trees_extend(wt_trees *trees, const wt_partial_tree *partial, uint32_t count);

/* Finishes every tree over `index`, or just the top one, and reports progress. */
wattle_status wt_trees_build(wt_trees *trees, const wattle_count *index, bool top_only);

/* After a seek to `index`: does that signature's share of the work on what comes next. */
void wt_trees_build_ahead(wt_trees *trees, const wattle_count *index);

/* ---- Serving an index (trees.c) ---- */

/* For a new key: builds its first trees, and writes the root into its public key. */
wattle_status wt_trees_create(wt_trees *trees);

/* Loads or builds whatever `index` needs, again if it fails a check. */
wattle_status wt_trees_seek(wt_trees *trees, const wattle_count *index);

/* After a seek to `index`: writes a signature's upper levels and its lowest path. False if the
 * upper levels have changed since they were verified. */
bool wt_trees_copy_out(uint8_t *signature, const wt_trees *trees, const wattle_count *index);

/* Of all of a signature but its lowest chains. It finds flipped bits, and is no hash. */
uint64_t wt_signature_sum(const uint8_t *signature, const wt_hypertree *key);

/* What to throw away after a failed check, cheapest first: the top tree may take hours. */
typedef enum wt_discard {
    WT_DISCARD_MEMORY, /* and read the cache again */
    WT_DISCARD_LOWER_TREES,
    WT_DISCARD_ALL_TREES,
    WT_DISCARD_STEPS
} wt_discard;

void wt_trees_discard(wt_trees *trees, wt_discard what);

/* Whether these are the paths and upper levels that this key writes at `index`. It needs the secret
 * but no tree. `signature` may be in a form that has `shift` more bytes at its front. */
bool wt_trees_recognise(wt_trees *trees, const uint8_t *signature, ptrdiff_t shift,
                        const wattle_count *index);

/* ---- Memory and the cache (cache.c) ---- */

/* Long work is saved as it goes, in case the process never frees the key. */
enum { WT_PIECES_WORTH_SAVING = 256 };

/* The memory for the trees, which holds no secret. */
size_t wt_trees_size(const wt_hypertree *key);

/* `store` and `options` must stay in place. */
void wt_trees_place(wt_trees *trees, uint8_t *memory, const wt_hypertree *key,
                    const wattle_store *store, const wattle_state_options *options);

void wt_cache_set_key(wt_trees *trees, const uint8_t *secret, size_t secret_len);

/* Leaves each of the part's trees empty. */
void wt_cache_clear(wt_trees *trees, wt_cache_part part);

WT_INLINE bool wt_cache_covers(const wt_trees *trees, const wattle_count *index) {
    const uint32_t leaf = wt_leaf_at(trees->key.levels, index);
    return trees->top_leaves.first <= leaf && leaf <= trees->top_leaves.last;
}

/* Loads the cache unless that was done. A part that cannot be had, or a top tree without the path
 * of `index`, is left empty, with one notice for the whole call. */
void wt_cache_load(wt_trees *trees, const wattle_count *index);

/* A failure to save is only a notice. The rest is saved if at least `pieces` are new. */
void wt_cache_save_top(wt_trees *trees);
void wt_cache_save_rest(wt_trees *trees, uint64_t pieces);

void wt_cache_notify(const wt_trees *trees, wattle_status what);

/* For a share: cuts a stored WT_CACHE_TOP down, in place, to what its leaves from `first` up to
 * `end` need. It takes no secret. Returns the new length, or zero if the part is of no use. */
size_t wt_cache_trim(uint8_t *part, size_t len, wattle_scheme scheme, const wattle_count *first,
                     const wattle_count *end);

/* ---- From open.c ---- */

/* A key with a zero seed, if keys of the scheme can be created. */
wattle_status wt_stateful_plan(wt_hypertree *key, wattle_scheme scheme);

#endif
