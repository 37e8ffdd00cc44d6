/* Making the trees ready for an index: finishing them, checking them against each other, and
 * signing each lower root with the leaf above it. */
#include "api/stateful/trees.h"

#include "base/secret.h"

static bool same_node(const wt_trees *trees, const uint8_t *a, const uint8_t *b) {
    return wt_compare_var(a, b, trees->key.n) == 0;
}

static uint64_t sum_of(const uint8_t *bytes, size_t len) {
    uint64_t sum = 0;
    for (size_t i = 0; i < len / 8; i++) {
        uint64_t word = 0;
        wt_copy(&word, bytes + 8 * i, sizeof word);
        sum += word;
    }
    for (size_t i = len / 8 * 8; i < len; i++) {
        sum += bytes[i];
    }
    return sum;
}

uint64_t wt_signature_sum(const uint8_t *signature, const wt_hypertree *key) {
    const wt_level *lowest = &key->levels[key->depth - 1];
    const size_t rest_at =
        lowest->chains_at + (size_t)wt_merkle_chain_count(key->n, lowest->width) * key->n;
    return sum_of(signature, lowest->chains_at) +
           sum_of(signature + rest_at, key->signature_size - rest_at);
}

/* Whether a level's subtree leads to its upper part, and that to the second computation's root. */
static bool level_agrees(const wt_trees *trees, unsigned level, const wattle_count *index) {
    const wt_level_trees *own = &trees->levels[level];
    const wt_partial_tree *upper = wt_partial_for(own->upper, index);
    if (own->subtrees->record != NULL) {
        const uint32_t position = wt_leaf_at(&trees->key.levels[level], index) >> upper->kept;
        if (!same_node(trees, wt_partial_root(wt_partial_for(own->subtrees, index)),
                       wt_partial_node(upper, upper->kept, position))) {
            return false;
        }
    }
    return level == 0 || same_node(trees, wt_partial_root(upper),
                                   wt_partial_root(wt_partial_for(own->recomputed, index)));
}

/* Writes the siblings of the heights that `partial` keeps, where they belong in a leaf's path. */
static void copy_siblings(uint8_t *path, const wt_partial_tree *partial, uint32_t leaf) {
    const size_t n = partial->key->n;
    const uint32_t within = leaf & ((UINT32_C(1) << partial->height) - 1);
    for (unsigned height = partial->kept; height < partial->height; height++) {
        wt_copy(path + height * n, wt_partial_node(partial, height, (within >> height) ^ 1), n);
    }
}

static void copy_path(uint8_t *signature, const wt_trees *trees, unsigned level,
                      const wattle_count *index) {
    const wt_level_trees *own = &trees->levels[level];
    const wt_level *at = &trees->key.levels[level];
    const uint32_t leaf = wt_leaf_at(at, index);
    copy_siblings(signature + at->path_at, wt_partial_for(own->upper, index), leaf);
    if (own->subtrees->record != NULL) {
        copy_siblings(signature + at->path_at, wt_partial_for(own->subtrees, index), leaf);
    }
}

/* A leaf of `level`, the tree under it, and what the leaf signs for that tree. */
typedef struct link {
    unsigned level;
    wt_tree parent;
    wt_tree child;
    uint32_t leaf;
    uint8_t digest[WT_MERKLE_MAX_N];
} link;

static void frame_link(link *made, const wt_trees *trees, const wattle_count *index,
                       const uint8_t *child_root) {
    const wt_hypertree *key = &trees->key;
    key->calls->find_tree(&made->parent, key, made->level, index);
    key->calls->find_tree(&made->child, key, made->level + 1, index);
    made->leaf = wt_leaf_at(&key->levels[made->level], index);
    key->calls->frame_child(made->digest, trees->links, key, made->level, &made->parent, made->leaf,
                            &made->child, child_root);
}

/* The root that the link's part of `signature` leads to. */
static void find_root(uint8_t *root, const link *made, const wt_hypertree *key,
                      const uint8_t *signature) {
    const wt_level *at = &key->levels[made->level];
    wt_merkle_roots(&(wt_merkle_signature){.tree = &made->parent.place,
                                           .leaf = made->leaf,
                                           .digest = made->digest,
                                           .signature = signature + at->chains_at,
                                           .path = signature + at->path_at,
                                           .height = at->height,
                                           .node = root},
                    1);
}

static const uint8_t *root_over(const wt_partial_tree pair[2], const wattle_count *index) {
    return wt_partial_root(wt_partial_for(pair, index));
}

/* Signs the root of the tree under `level`. The signature is then verified, from the second
 * computation's root and with everything derived again, so that a faulty one never leaves. */
static bool sign_child(wt_trees *trees, unsigned level, const wattle_count *index) {
    uint8_t *chains = trees->links + trees->key.levels[level].chains_at;
    link made = {.level = level};
    frame_link(&made, trees, index, root_over(trees->levels[level + 1].upper, index));
    wt_merkle_sign(&(wt_merkle_signing){&made.parent.place, made.leaf, made.digest, chains}, 1);
    /* The chains are in the signature. */
    wt_declassify(chains, (size_t)made.parent.key.chains * trees->key.n);
    copy_path(trees->links, trees, level, index);

    uint8_t root[WT_MERKLE_MAX_N];
    frame_link(&made, trees, index, root_over(trees->levels[level + 1].recomputed, index));
    find_root(root, &made, &trees->key, trees->links);
    wt_wipe(&made, sizeof made);
    return same_node(trees, root, root_over(trees->levels[level].upper, index));
}

static void unlink_levels(wt_trees *trees) {
    trees->is_ready = false;
    for (size_t level = 0; level < WT_MAX_LEVELS; level++) {
        trees->levels[level].is_linked = false;
    }
}

static bool link_levels(wt_trees *trees, const wattle_count *index) {
    /* The new checksum must not vouch for an old link that has changed. */
    if (wt_signature_sum(trees->links, &trees->key) != trees->links_sum) {
        unlink_levels(trees);
    }
    for (unsigned level = 0; level < trees->key.depth; level++) {
        if (!level_agrees(trees, level, index)) {
            return false;
        }
        wt_level_trees *own = &trees->levels[level];
        const wattle_count first = wt_index_floor(index, wt_partial_span(own->upper));
        if (level == 0 || (own->is_linked && wattle_count_compare(&own->linked, &first) == 0)) {
            continue;
        }
        own->linked = first;
        own->is_linked = sign_child(trees, level - 1, index);
        if (!own->is_linked) {
            return false;
        }
    }
    trees->links_sum = wt_signature_sum(trees->links, &trees->key);
    return true;
}

/* WATTLE_ERR_FAULT if a check fails. A rebuilt top tree is saved once it leads to the public key.
 */
static wattle_status build_and_link(wt_trees *trees, const wattle_count *index) {
    const wt_hypertree *key = &trees->key;
    wt_cache_load(trees, index);
    const wattle_status status = wt_trees_build(trees, index, false);
    if (status != WATTLE_OK) {
        return status;
    }
    if (!same_node(trees, wt_partial_root(trees->levels[0].upper),
                   key->public_key + key->root_at)) {
        return WATTLE_ERR_FAULT;
    }
    if (trees->is_top_unsaved) {
        wt_cache_save_top(trees);
    }
    return link_levels(trees, index) ? WATTLE_OK : WATTLE_ERR_FAULT;
}

void wt_trees_discard(wt_trees *trees, wt_discard what) {
    unlink_levels(trees);
    trees->unsaved_pieces = 0;
    trees->is_loaded = what != WT_DISCARD_MEMORY;
    if (what >= WT_DISCARD_LOWER_TREES) {
        wt_cache_clear(trees, WT_CACHE_REST);
    }
    if (what == WT_DISCARD_ALL_TREES) {
        wt_cache_clear(trees, WT_CACHE_TOP);
    }
}

wattle_status wt_trees_seek(wt_trees *trees, const wattle_count *index) {
    const wt_hypertree *key = &trees->key;
    const wt_partial_tree *upper = trees->levels[key->depth - 1].upper;
    const wattle_count start = wt_index_floor(index, upper->kept > 0 ? upper->kept : upper->height);
    if (trees->is_ready && wattle_count_compare(&trees->ready, &start) == 0 &&
        wt_cache_covers(trees, index)) {
        return WATTLE_OK;
    }
    trees->is_ready = false;
    wattle_status status = build_and_link(trees, index);
    if (status == WATTLE_ERR_FAULT) {
        wt_cache_notify(trees, WATTLE_ERR_CACHE_DAMAGED);
    }
    for (wt_discard step = 0; status == WATTLE_ERR_FAULT && step < WT_DISCARD_STEPS; step++) {
        wt_trees_discard(trees, step);
        status = build_and_link(trees, index);
    }
    if (status == WATTLE_ERR_FAULT) {
        /* Nothing that this machine has just computed may reach the cache. */
        wt_trees_discard(trees, WT_DISCARD_MEMORY);
    } else if (status == WATTLE_OK) {
        key->calls->find_tree(&trees->lowest, key, key->depth - 1, index);
        wt_copy(trees->lowest_root, root_over(upper, index), key->n);
        trees->ready = start;
        trees->is_ready = true;
        wt_cache_save_rest(trees, WT_PIECES_WORTH_SAVING);
    }
    return status;
}

wattle_status wt_trees_create(wt_trees *trees) {
    wt_hypertree *key = &trees->key;
    const bool top_only = (trees->options->flags & WATTLE_TOP_TREE_ONLY) != 0;
    wt_trees_discard(trees, WT_DISCARD_ALL_TREES);
    const wattle_status status = wt_trees_build(trees, &(wattle_count){{0}}, top_only);
    key->calls->frame_public_key(key);
    wt_copy(key->public_key + key->root_at, wt_partial_root(trees->levels[0].upper), key->n);
    return status;
}

bool wt_trees_copy_out(uint8_t *signature, const wt_trees *trees, const wattle_count *index) {
    bool is_intact = true;
    if (trees->key.depth > 1) {
        wt_copy(signature, trees->links, trees->key.signature_size);
        is_intact = wt_signature_sum(signature, &trees->key) == trees->links_sum;
    }
    copy_path(signature, trees, trees->key.depth - 1, index);
    return is_intact;
}

/* A verification in which the secret, for want of the message, gives the lowest leaf. */
bool wt_trees_recognise(wt_trees *trees, const uint8_t *signature, ptrdiff_t shift,
                        const wattle_count *index) {
    const wt_hypertree *key = &trees->key;
    link made = {.level = key->depth - 1};
    const wt_level *lowest = &key->levels[made.level];
    uint8_t node[WT_MERKLE_MAX_N];
    const uint32_t leaf = wt_leaf_at(lowest, index);
    key->calls->find_tree(&made.child, key, made.level, index);
    wt_merkle_leaves(node, &made.child.place, leaf, 1);
    /* A leaf is the hash of a one-time public key. */
    wt_declassify(node, key->n);
    wt_merkle_climb(&(wt_merkle_signature){.tree = &made.child.place,
                                           .leaf = leaf,
                                           .path = signature + ((ptrdiff_t)lowest->path_at + shift),
                                           .height = lowest->height,
                                           .node = node},
                    1);
    while (made.level > 0) {
        made.level--;
        unlink_levels(trees); /* framing writes to the links */
        frame_link(&made, trees, index, node);
        find_root(node, &made, key, signature);
    }
    wt_wipe(&made, sizeof made);
    return same_node(trees, node, key->public_key + key->root_at);
}
