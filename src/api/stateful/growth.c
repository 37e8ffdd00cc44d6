#include "api/stateful/growth.h"

#include "base/bytes.h"
#include "base/secret.h"
#include "base/system.h"
#include "merkle/sign.h"

enum {
    DONE_AT = sizeof(wattle_count),
    NODES_AT = DONE_AT + 4,
    PIECE_LEAVES = 1 << WT_PIECE_HEIGHT,
    /* The most pieces that are handed to threads at once, and the fewest that are worth it. */
    ROUND_PIECES = 256,
    THREADED_PIECES = 4
};

static size_t node_offset(const wt_growth *growth, unsigned height, uint32_t position) {
    size_t before = 2 * (size_t)height + position % 2;
    if (height >= growth->kept) {
        before = 2 * (size_t)growth->kept + ((size_t)2 << (growth->height - growth->kept)) -
                 ((size_t)2 << (growth->height - height)) + position;
    }
    return NODES_AT + before * growth->key->n;
}

size_t wt_growth_size(const wt_growth *growth) {
    return node_offset(growth, growth->height, 1);
}

uint8_t *wt_growth_node(const wt_growth *growth, unsigned height, uint32_t position) {
    return growth->record + node_offset(growth, height, position);
}

void wt_growth_clear(const wt_growth *growth) {
    wt_store_be32(growth->record + DONE_AT, 0);
}

uint32_t wt_growth_aim(const wt_growth *growth, const wattle_count *index) {
    const wattle_count first = wt_index_floor(index, wt_growth_span(growth));
    if (wt_compare_var(growth->record, &first, sizeof first) != 0) {
        wt_growth_clear(growth);
        wt_copy(growth->record, &first, sizeof first);
    }
    return wt_growth_pieces(growth) - wt_load_be32(growth->record + DONE_AT);
}

void wt_growth_path(uint8_t *path, const wt_growth *growth, uint32_t leaf) {
    const size_t n = growth->key->n;
    const uint32_t within = leaf & ((UINT32_C(1) << growth->height) - 1);
    for (unsigned height = growth->kept; height < growth->height; height++) {
        wt_copy(path + height * n, wt_growth_node(growth, height, (within >> height) ^ 1), n);
    }
}

uint64_t wt_growth_piece_cost(const wt_growth *growth) {
    const unsigned width = growth->key->levels[growth->level].width;
    return (uint64_t)wt_merkle_chain_count(growth->key->n, width) << (width + WT_PIECE_HEIGHT);
}

/* Pieces that are built side by side. Each task writes only its own nodes. */
typedef struct round {
    const wt_growth *growth;
    wt_tree tree;
    uint32_t first_leaf; /* the growth's, in its tree */
    uint32_t first_piece;
    uint8_t roots[ROUND_PIECES][WT_MERKLE_MAX_N];
} round;

static void build_piece(void *work, size_t task) {
    round *current = work;
    const wt_growth *growth = current->growth;
    const size_t n = growth->key->n;
    const uint32_t within = (current->first_piece + (uint32_t)task) * PIECE_LEAVES;
    const uint32_t first = current->first_leaf + within;
    uint8_t nodes[PIECE_LEAVES * WT_MERKLE_MAX_N];
    wt_merkle_leaves(nodes, &current->tree.place, first, PIECE_LEAVES);
    /* Leaves are hashes of one-time public keys. */
    wt_declassify(nodes, PIECE_LEAVES * n);
    for (unsigned height = 0; height < WT_PIECE_HEIGHT; height++) {
        const size_t count = PIECE_LEAVES >> height;
        if (height >= growth->kept) {
            wt_copy(wt_growth_node(growth, height, within >> height), nodes, count * n);
        }
        wt_merkle_parents(nodes, nodes, &current->tree.place, height + 1, first >> (height + 1),
                          count / 2);
    }
    wt_copy(current->roots[task], nodes, n);
}

/* Adds a piece's root, and every parent that it completes. */
static void join_piece(const round *current, uint32_t task) {
    const wt_growth *growth = current->growth;
    uint32_t position = current->first_piece + task;
    unsigned height = WT_PIECE_HEIGHT;
    wt_copy(wt_growth_node(growth, height, position), current->roots[task], growth->key->n);
    while (position % 2 == 1) {
        const uint8_t *children = wt_growth_node(growth, height, position - 1);
        position /= 2;
        height++;
        wt_merkle_parents(wt_growth_node(growth, height, position), children, &current->tree.place,
                          height, (current->first_leaf >> height) + position, 1);
    }
}

void wt_growth_extend(const wt_growth *growth, uint32_t count,
                      const wattle_state_options *options) {
    wattle_count first;
    wt_copy(&first, growth->record, sizeof first);
    round current;
    current.growth = growth;
    growth->key->calls->find_tree(&current.tree, growth->key, growth->level, &first);
    current.first_leaf = wt_leaf_at(&growth->key->levels[growth->level], &first);
    current.first_piece = wt_load_be32(growth->record + DONE_AT);
    while (count > 0) {
        const uint32_t size = (uint32_t)wt_min(count, ROUND_PIECES);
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
    wt_store_be32(growth->record + DONE_AT, current.first_piece);
    wt_wipe(&current.tree, sizeof current.tree);
}
