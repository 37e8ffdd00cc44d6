/* Making the forest ready for an index: finishing its trees, checking them, and signing each lower
 * root with the leaf above it. */
#include "api/stateful/forest.h"

#include "base/secret.h"
#include "merkle/sign.h"
#include "merkle/verify.h"

enum { PIECES_PER_REPORT = 256 };

/* Growths that are unfinished, and needed now. */
typedef struct backlog {
    size_t count;
    struct {
        const wt_growth *growth;
        uint32_t left;
    } entries[3 * WT_MAX_LEVELS];
    uint64_t cost;
} backlog;

static void require(backlog *needed, const wt_growth pair[2], const wattle_count *index) {
    if (pair->record == NULL) {
        return;
    }
    const wt_growth *growth = wt_growth_for(pair, index);
    const uint32_t left = wt_growth_aim(growth, index);
    if (left > 0) {
        needed->entries[needed->count].growth = growth;
        needed->entries[needed->count++].left = left;
        needed->cost += left * wt_growth_piece_cost(growth);
    }
}

static bool report(const wattle_state_options *options, uint64_t done, uint64_t total) {
    return options->progress == NULL || options->progress(options->state, done, total) == 0;
}

/* Finishes every growth over `index`, or just the top crown. */
static wattle_status build(wt_forest *forest, const wattle_count *index, bool top_only) {
    const wattle_state_options *options = forest->cache.options;
    backlog needed = {0};
    require(&needed, forest->groves[0].crowns, index);
    for (unsigned level = 0; !top_only && level < forest->key.depth; level++) {
        if (level > 0) {
            require(&needed, forest->groves[level].crowns, index);
            require(&needed, forest->groves[level].checks, index);
        }
        require(&needed, forest->groves[level].subtrees, index);
    }
    uint64_t done = 0;
    for (size_t i = 0; i < needed.count; i++) {
        const wt_growth *growth = needed.entries[i].growth;
        for (uint32_t left = needed.entries[i].left; left > 0;) {
            if (!report(options, done, needed.cost)) {
                return WATTLE_ERR_CANCELLED;
            }
            const uint32_t count = (uint32_t)wt_min(left, PIECES_PER_REPORT);
            wt_growth_extend(growth, count, options);
            const bool is_top = growth == forest->groves[0].crowns;
            forest->is_top_unsaved |= is_top;
            forest->unsaved_pieces += is_top ? 0 : count;
            done += count * wt_growth_piece_cost(growth);
            left -= count;
        }
    }
    return done == 0 || report(options, done, done) ? WATTLE_OK : WATTLE_ERR_CANCELLED;
}

static bool same_node(const wt_forest *forest, const uint8_t *a, const uint8_t *b) {
    return wt_compare_var(a, b, forest->key.n) == 0;
}

/* Empties a level's growths over `index`, in the cache too, so that the next attempt starts anew.
 * The top crown stays: it led to the public root, and may take hours. */
static wattle_status distrust(wt_forest *forest, unsigned level, const wattle_count *index) {
    wt_grove *grove = &forest->groves[level];
    if (level > 0) {
        wt_growth_clear(wt_growth_for(grove->crowns, index));
        wt_growth_clear(wt_growth_for(grove->checks, index));
    }
    if (grove->subtrees->record != NULL) {
        wt_growth_clear(wt_growth_for(grove->subtrees, index));
    }
    grove->is_linked = false;
    wt_forest_save(forest, 0);
    return WATTLE_ERR_FAULT;
}

/* Whether a level's subtree leads to its crown, and its crown to the second computation's root. */
static bool grove_agrees(const wt_forest *forest, unsigned level, const wattle_count *index) {
    const wt_grove *grove = &forest->groves[level];
    const wt_growth *crown = wt_growth_for(grove->crowns, index);
    if (grove->subtrees->record != NULL) {
        const uint32_t position = wt_leaf_at(&forest->key.levels[level], index) >> crown->kept;
        if (!same_node(forest, wt_growth_root(wt_growth_for(grove->subtrees, index)),
                       wt_growth_node(crown, crown->kept, position))) {
            return false;
        }
    }
    return level == 0 || same_node(forest, wt_growth_root(crown),
                                   wt_growth_root(wt_growth_for(grove->checks, index)));
}

static void copy_path(uint8_t *signature, const wt_forest *forest, unsigned level,
                      const wattle_count *index) {
    const wt_grove *grove = &forest->groves[level];
    const wt_level *at = &forest->key.levels[level];
    const uint32_t leaf = wt_leaf_at(at, index);
    wt_growth_path(signature + at->path_at, wt_growth_for(grove->crowns, index), leaf);
    if (grove->subtrees->record != NULL) {
        wt_growth_path(signature + at->path_at, wt_growth_for(grove->subtrees, index), leaf);
    }
}

/* A leaf of `level`, and the tree under it. */
typedef struct link {
    unsigned level;
    wt_tree parent;
    wt_tree child;
    uint32_t leaf;
    uint8_t digest[WT_MERKLE_MAX_N];
} link;

static void frame_link(link *made, const wt_forest *forest, const wattle_count *index,
                       const wt_growth child_pair[2]) {
    const wt_hypertree *key = &forest->key;
    key->calls->find_tree(&made->parent, key, made->level, index);
    key->calls->find_tree(&made->child, key, made->level + 1, index);
    made->leaf = wt_leaf_at(&key->levels[made->level], index);
    key->calls->frame_child(made->digest, forest->links, key, made->level, &made->parent,
                            made->leaf, &made->child,
                            wt_growth_root(wt_growth_for(child_pair, index)));
}

/* Signs the root of the tree under `level`. The signature is then verified, from the second
 * computation's root and with everything derived again, so that a faulty one never leaves. */
static bool sign_child(wt_forest *forest, unsigned level, const wattle_count *index) {
    const wt_level *at = &forest->key.levels[level];
    uint8_t *chains = forest->links + at->chains_at;
    link made = {.level = level};
    frame_link(&made, forest, index, forest->groves[level + 1].crowns);
    wt_merkle_sign(&(wt_merkle_signing){&made.parent.place, made.leaf, made.digest, chains}, 1);
    /* The chains are in the signature. */
    wt_declassify(chains, (size_t)made.parent.key.chains * forest->key.n);
    copy_path(forest->links, forest, level, index);

    frame_link(&made, forest, index, forest->groves[level + 1].checks);
    wt_merkle_roots(&(wt_merkle_claim){.tree = &made.parent.place,
                                       .leaf = made.leaf,
                                       .digest = made.digest,
                                       .signature = chains,
                                       .path = forest->links + at->path_at,
                                       .height = at->height,
                                       .node = made.digest},
                    1);
    const bool valid = same_node(
        forest, made.digest, wt_growth_root(wt_growth_for(forest->groves[level].crowns, index)));
    wt_wipe(&made, sizeof made);
    return valid;
}

static wattle_status link_levels(wt_forest *forest, const wattle_count *index) {
    for (unsigned level = 0; level < forest->key.depth; level++) {
        if (!grove_agrees(forest, level, index)) {
            return distrust(forest, level, index);
        }
        wt_grove *grove = &forest->groves[level];
        const wattle_count first = wt_index_floor(index, wt_growth_span(grove->crowns));
        if (level == 0 || (grove->is_linked && wattle_count_compare(&grove->linked, &first) == 0)) {
            continue;
        }
        grove->linked = first;
        grove->is_linked = sign_child(forest, level - 1, index);
        if (!grove->is_linked) {
            return distrust(forest, level - 1, index);
        }
    }
    return WATTLE_OK;
}

/* A rebuilt top crown is saved only if it leads to the public key. */
static wattle_status accept_top(wt_forest *forest) {
    const wt_growth *crown = forest->groves[0].crowns;
    if (!same_node(forest, wt_growth_root(crown), forest->key.public_key + forest->key.root_at)) {
        wt_growth_clear(crown);
        return WATTLE_ERR_FAULT;
    }
    if (forest->is_top_unsaved) {
        wt_forest_save_top(forest);
    }
    return WATTLE_OK;
}

wattle_status wt_forest_seek(wt_forest *forest, const wattle_count *index) {
    const wt_hypertree *key = &forest->key;
    const wt_growth *crown = forest->groves[key->depth - 1].crowns;
    const wattle_count start = wt_index_floor(index, crown->kept > 0 ? crown->kept : crown->height);
    if (forest->is_ready && wattle_count_compare(&forest->ready, &start) == 0) {
        return WATTLE_OK;
    }
    forest->is_ready = false;
    if (!forest->is_loaded) {
        wt_cache_load(&forest->cache);
        forest->is_loaded = true;
    }
    wattle_status status = build(forest, index, false);
    if (status == WATTLE_OK) {
        status = accept_top(forest);
    }
    if (status == WATTLE_OK) {
        status = link_levels(forest, index);
    }
    if (status == WATTLE_OK) {
        key->calls->find_tree(&forest->lowest, key, key->depth - 1, index);
        forest->ready = start;
        forest->is_ready = true;
        wt_forest_save(forest, WT_PIECES_WORTH_SAVING);
    }
    return status;
}

wattle_status wt_forest_plant(wt_forest *forest) {
    wt_hypertree *key = &forest->key;
    const bool top_only = (forest->cache.options->flags & WATTLE_TOP_TREE_ONLY) != 0;
    wt_cache_clear(&forest->cache);
    forest->is_loaded = true;
    const wattle_status status = build(forest, &(wattle_count){{0}}, top_only);
    key->calls->frame_public_key(key);
    wt_copy(key->public_key + key->root_at, wt_growth_root(forest->groves[0].crowns), key->n);
    return status;
}

void wt_forest_copy_out(uint8_t *signature, const wt_forest *forest, const wattle_count *index) {
    if (forest->key.depth > 1) {
        wt_copy(signature, forest->links, forest->key.signature_size);
    }
    copy_path(signature, forest, forest->key.depth - 1, index);
}
