/* Building trees: piece by piece, all at once when they are needed now, and a little with each
 * signature when they are needed next. */
#include "api/stateful/trees.h"

#include "base/bytes.h"
#include "base/secret.h"
#include "base/system.h"

enum {
    DONE_AT = sizeof(wattle_count),
    NODES_AT = DONE_AT + 4,
    PIECE_LEAVES = 1 << WT_PIECE_HEIGHT,
    THREADED_PIECES = 4 /* the fewest that are worth threads */
};

static uint32_t piece_count(const wt_partial_tree *partial) {
    return UINT32_C(1) << (partial->height - WT_PIECE_HEIGHT);
}

static size_t node_offset(const wt_partial_tree *partial, unsigned height, uint32_t position) {
    size_t before = 2 * (size_t)height + position % 2;
    if (height >= partial->kept) {
        before = 2 * (size_t)partial->kept + ((size_t)2 << (partial->height - partial->kept)) -
                 ((size_t)2 << (partial->height - height)) + position;
    }
    return NODES_AT + before * partial->key->n;
}

size_t wt_partial_size(const wt_partial_tree *partial) {
    return node_offset(partial, partial->height, 1);
}

uint8_t *wt_partial_node(const wt_partial_tree *partial, unsigned height, uint32_t position) {
    return partial->record + node_offset(partial, height, position);
}

void wt_partial_clear(const wt_partial_tree *partial) {
    wt_store_be32(partial->record + DONE_AT, 0);
}

void wt_partial_set_finished(const wt_partial_tree *partial) {
    wt_fill(partial->record, 0, DONE_AT);
    wt_store_be32(partial->record + DONE_AT, piece_count(partial));
}

uint32_t wt_partial_aim(const wt_partial_tree *partial, const wattle_count *index) {
    const wattle_count first = wt_index_floor(index, wt_partial_span(partial));
    if (wt_compare_var(partial->record, &first, sizeof first) != 0) {
        wt_partial_clear(partial);
        wt_copy(partial->record, &first, sizeof first);
    }
    return piece_count(partial) - wt_load_be32(partial->record + DONE_AT);
}

/* Pieces that are built side by side. Each task writes only its own nodes. */
typedef struct round {
    const wt_partial_tree *partial;
    wt_tree tree;
    uint32_t first_leaf; /* of the partial tree, counted in the whole one */
    uint32_t first_piece;
    uint8_t *roots;
} round;

static void build_piece(void *work, size_t task) {
    round *current = work;
    const wt_partial_tree *partial = current->partial;
    const size_t n = partial->key->n;
    const uint32_t within = (current->first_piece + (uint32_t)task) * PIECE_LEAVES;
    const uint32_t first = current->first_leaf + within;
    uint8_t nodes[PIECE_LEAVES * WT_MERKLE_MAX_N];
    const bool changed_dit = wt_dit_set(); /* each thread has its own */
    wt_merkle_leaves(nodes, &current->tree.place, first, PIECE_LEAVES);
    wt_dit_restore(changed_dit);
    /* Leaves are hashes of one-time public keys. */
    wt_declassify(nodes, PIECE_LEAVES * n);
    for (unsigned height = 0; height < WT_PIECE_HEIGHT; height++) {
        const size_t count = PIECE_LEAVES >> height;
        if (height >= partial->kept) {
            wt_copy(wt_partial_node(partial, height, within >> height), nodes, count * n);
        }
        wt_merkle_parents(nodes, nodes, &current->tree.place, height + 1, first >> (height + 1),
                          count / 2);
    }
    wt_copy(current->roots + task * n, nodes, n);
}

/* Adds a piece's root, and every parent that it completes. */
static void join_piece(const round *current, uint32_t task) {
    const wt_partial_tree *partial = current->partial;
    uint32_t position = current->first_piece + task;
    unsigned height = WT_PIECE_HEIGHT;
    const size_t n = partial->key->n;
    wt_copy(wt_partial_node(partial, height, position), current->roots + task * n, n);
    while (position % 2 == 1) {
        const uint8_t *children = wt_partial_node(partial, height, position - 1);
        position /= 2;
        height++;
        wt_merkle_parents(wt_partial_node(partial, height, position), children,
                          &current->tree.place, height, (current->first_leaf >> height) + position,
                          1);
    }
}

void wt_trees_extend(wt_trees *trees, const wt_partial_tree *partial, uint32_t count) {
    const wattle_state_options *options = trees->options;
    const bool is_top = partial == trees->levels[0].upper;
    trees->is_top_unsaved |= is_top;
    trees->unsaved_pieces += is_top ? 0 : count;
    wattle_count first;
    wt_copy(&first, partial->record, sizeof first);
    round current;
    current.partial = partial;
    current.roots = trees->piece_roots;
    partial->key->calls->find_tree(&current.tree, partial->key, partial->level, &first);
    current.first_leaf = wt_leaf_at(&partial->key->levels[partial->level], &first);
    current.first_piece = wt_load_be32(partial->record + DONE_AT);
    while (count > 0) {
        const uint32_t size = (uint32_t)wt_min(count, WT_ROUND_PIECES);
        if (size < THREADED_PIECES) {
            for (uint32_t task = 0; task < size; task++) {
                build_piece(&current, task);
            }
        } else if (options->parallel != NULL) {
            options->parallel(options->state, build_piece, &current, size);
        } else {
            wt_system_parallel(options->threads, build_piece, &current, size);
        }
        for (uint32_t task = 0; task < size; task++) {
            join_piece(&current, task);
        }
        current.first_piece += size;
        count -= size;
    }
    wt_store_be32(partial->record + DONE_AT, current.first_piece);
    wt_wipe(&current.tree, sizeof current.tree);
}

/* ---- What is needed now ---- */

/* In steps of Winternitz chains. */
static uint64_t piece_cost(const wt_partial_tree *partial) {
    const unsigned width = partial->key->levels[partial->level].width;
    return (uint64_t)wt_merkle_chain_count(partial->key->n, width) << (width + WT_PIECE_HEIGHT);
}

/* Trees that are unfinished, and needed now. */
typedef struct backlog {
    size_t count;
    struct {
        const wt_partial_tree *partial;
        uint32_t left;
    } entries[3 * WT_MAX_LEVELS];
    uint64_t cost;
} backlog;

static void require(backlog *needed, const wt_partial_tree pair[2], const wattle_count *index) {
    if (pair->record == NULL) {
        return;
    }
    const wt_partial_tree *partial = wt_partial_for(pair, index);
    const uint32_t left = wt_partial_aim(partial, index);
    if (left > 0) {
        needed->entries[needed->count].partial = partial;
        needed->entries[needed->count++].left = left;
        needed->cost += left * piece_cost(partial);
    }
}

static bool report(const wattle_state_options *options, uint64_t done, uint64_t total) {
    return options->progress == NULL || options->progress(options->state, done, total) == 0;
}

wattle_status wt_trees_build(wt_trees *trees, const wattle_count *index, bool top_only) {
    const wattle_state_options *options = trees->options;
    backlog needed = {0};
    require(&needed, trees->levels[0].upper, index);
    for (unsigned level = 0; !top_only && level < trees->key.depth; level++) {
        if (level > 0) {
            require(&needed, trees->levels[level].upper, index);
            require(&needed, trees->levels[level].recomputed, index);
        }
        require(&needed, trees->levels[level].subtrees, index);
    }
    uint64_t done = 0;
    for (size_t i = 0; i < needed.count; i++) {
        const wt_partial_tree *partial = needed.entries[i].partial;
        for (uint32_t left = needed.entries[i].left; left > 0;) {
            if (!report(options, done, needed.cost)) {
                return WATTLE_ERR_CANCELLED;
            }
            const uint32_t count = (uint32_t)wt_min(left, WT_ROUND_PIECES);
            wt_trees_extend(trees, partial, count);
            done += count * piece_cost(partial);
            left -= count;
        }
    }
    return done == 0 || report(options, done, done) ? WATTLE_OK : WATTLE_ERR_CANCELLED;
}

/* ---- What is needed next ---- */

/* The next subtree or tree keeps pace with the use of the present one, and a
 * signature builds at most one piece in all. Only after a jump can that be too little; then what is
 * left is spread evenly over the signatures that remain. */

/* Enough bits to count the pieces of two of the tallest trees. */
enum { PACE_BITS = 24 };

/* How many signatures, this one included, are left of 2^span; UINT32_MAX for any large number. */
static uint32_t signatures_left(const wattle_count *index, unsigned span) {
    const unsigned low = (unsigned)wt_min(span, PACE_BITS);
    for (unsigned bit = low; bit < span; bit += PACE_BITS) {
        const unsigned count = (unsigned)wt_min(span - bit, PACE_BITS);
        if (wt_index_bits(index, bit, count) != (UINT32_C(1) << count) - 1) {
            return UINT32_MAX;
        }
    }
    return (UINT32_C(1) << low) - wt_index_bits(index, 0, low);
}

/* How many pieces this signature builds, of `total` that are due after 2^span signatures. */
static uint32_t pieces_due(const wattle_count *index, unsigned span, uint32_t left, uint32_t total,
                           bool has_built) {
    const uint32_t signatures = signatures_left(index, span);
    if (left >= signatures) {
        return (left - 1) / signatures + 1;
    }
    const unsigned bits = (unsigned)wt_min(span, PACE_BITS);
    const uint64_t used = wt_index_bits(index, span - bits, bits);
    /* Rounding to the nearest keeps this work away from the signature that changes trees. */
    const uint64_t due = (2 * used * total + (UINT64_C(1) << bits)) >> (bits + 1);
    return !has_built && total - left < due ? 1 : 0;
}

/* Works on the tree after the one of `pair` that is in use, and on any second computation of it.
 * Returns whether this signature has now built anything. */
static bool build_next(wt_trees *trees, const wt_partial_tree pair[2],
                       const wt_partial_tree *recomputed, const wattle_count *index,
                       bool has_built) {
    const unsigned span = wt_partial_span(pair);
    wattle_count next = wt_index_power(span);
    if (wattle_count_add(&next, &next, index) != WATTLE_OK ||
        wt_index_bits(&next, wt_hypertree_height(&trees->key), 1) != 0) {
        return has_built;
    }
    const wt_partial_tree *partials[2] = {
        wt_partial_for(pair, &next), recomputed != NULL ? wt_partial_for(recomputed, &next) : NULL};
    const uint32_t left[2] = {wt_partial_aim(partials[0], &next),
                              recomputed != NULL ? wt_partial_aim(partials[1], &next) : 0};
    const uint32_t total = piece_count(pair) * (recomputed != NULL ? 2 : 1);
    uint32_t count = pieces_due(index, span, left[0] + left[1], total, has_built);
    for (size_t i = 0; i < 2; i++) {
        const uint32_t pieces = (uint32_t)wt_min(count, left[i]);
        if (pieces > 0) {
            wt_trees_extend(trees, partials[i], pieces);
            count -= pieces;
            has_built = true;
        }
    }
    return has_built;
}

void wt_trees_build_ahead(wt_trees *trees, const wattle_count *index) {
    bool has_built = false;
    for (unsigned level = trees->key.depth; level-- > 0;) {
        const wt_level_trees *level_trees = &trees->levels[level];
        if (level_trees->subtrees->record != NULL) {
            has_built = build_next(trees, level_trees->subtrees, NULL, index, has_built);
        }
        if (level > 0) {
            has_built =
                build_next(trees, level_trees->upper, level_trees->recomputed, index, has_built);
        }
    }
    wt_cache_save_rest(trees, WT_PIECES_WORTH_SAVING);
}
