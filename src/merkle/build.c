/* Subtrees. Leaves are made a chunk at a time and hashed level by level, which fills the lanes;
 * above a chunk, a stack holds one waiting node for each height. */
#include "base/secret.h"
#include "base/system.h"
#include "merkle/batch.h"

/* A FORS leaf costs little more than a node, so the idle lanes at the top of a chunk count, and its
 * chunks are large. Other leaves cost hundreds of hashes, and need the stack for those. */
enum {
    FORS_CHUNK_BYTES = 512 * WT_MERKLE_LANES,
    CHUNK_BYTES = WT_MERKLE_LANES > 4 ? 2048 : FORS_CHUNK_BYTES,
    MAX_SIDE_BY_SIDE = 2 * WT_MERKLE_LANES
};

static void push_parents(wt_batch *pairs, uint8_t *parents, const uint8_t *children,
                         const wt_merkle_tree *tree, unsigned height, uint32_t first,
                         size_t count) {
    const size_t n = tree->key->n;
    wt_merkle_address address = wt_merkle_node_address(tree, height, first);
    const uint32_t lms = tree->key->family == WT_MERKLE_LMS;
    for (size_t i = 0; i < count; i++, address.leaf += lms, address.step++) {
        const uint8_t *left = children + 2 * i * n;
        wt_batch_push_pair(pairs, tree, address, left, left + n, parents + i * n);
    }
}

void wt_merkle_parents(uint8_t *parents, const uint8_t *children, const wt_merkle_tree *tree,
                       unsigned height, uint32_t first, size_t count) {
    wt_batch pairs;
    wt_batch_begin(&pairs, tree->key, WT_MERKLE_PAIR);
    push_parents(&pairs, parents, children, tree, height, first, count);
    wt_batch_flush(&pairs);
}

/* Copies out what the caller wants of the nodes `first` to `first + count - 1` at `height`. */
static void deliver(const wt_merkle_subtree *subtree, const uint8_t *nodes, unsigned height,
                    uint32_t first, size_t count) {
    const size_t n = subtree->tree->key->n;
    const uint32_t sibling = (subtree->path_leaf >> height ^ 1) - first;
    if (subtree->path != NULL && height < subtree->height && sibling < count) {
        wt_copy(subtree->path + height * n, nodes + sibling * n, n);
    }
    if (subtree->row != NULL && height == subtree->row_height) {
        wt_copy(subtree->row + (first - (subtree->first >> height)) * n, nodes, count * n);
    }
    if (subtree->root != NULL && height == subtree->height) {
        wt_copy(subtree->root, nodes, n);
    }
}

/* Builds 2^span leaves of each subtree, from its leaf `offset`, and leaves their root in the first
 * node of that subtree's share of the chunk. */
static void build_chunk(uint8_t *chunk, const wt_merkle_subtree *subtrees, size_t count,
                        uint32_t offset, unsigned span) {
    const wt_merkle_key *key = subtrees->tree->key;
    const size_t leaves = (size_t)1 << span;
    wt_leaf_range ranges[MAX_SIDE_BY_SIDE];
    size_t filled = 0;
    do {
        ranges[filled] = (wt_leaf_range){subtrees[filled].tree, subtrees[filled].first + offset,
                                         leaves, chunk + filled * leaves * key->n};
    } while (++filled < count);
    wt_merkle_leaf_ranges(ranges, count);
    wt_batch pairs;
    wt_batch_begin(&pairs, key, WT_MERKLE_PAIR);
    for (unsigned height = 0; height <= span; height++) {
        for (size_t i = 0; i < count; i++) {
            const wt_leaf_range *range = &ranges[i];
            deliver(&subtrees[i], range->nodes, height, range->first >> height, leaves >> height);
            if (height < span) {
                push_parents(&pairs, range->nodes, range->nodes, range->tree, height + 1,
                             range->first >> (height + 1), leaves >> (height + 1));
            }
        }
        wt_batch_flush(&pairs);
    }
}

/* RFC 8391 Algorithm 9, with chunks for leaves. */
static void build_tall(uint8_t *chunk, const wt_merkle_subtree *subtree, unsigned span) {
    const size_t n = subtree->tree->key->n;
    uint8_t stack[WT_MERKLE_MAX_HEIGHT * WT_MERKLE_MAX_N];
    uint8_t *top = stack;
    for (uint32_t offset = 0; offset >> subtree->height == 0; offset += (uint32_t)1 << span) {
        build_chunk(chunk, subtree, 1, offset, span);
        wt_copy(top, chunk, n);
        for (unsigned height = span; (offset >> height & 1) != 0; height++) {
            const uint32_t index = (subtree->first + offset) >> (height + 1);
            top -= n;
            wt_merkle_parents(top, top, subtree->tree, height + 1, index, 1);
            deliver(subtree, top, height + 1, index, 1);
        }
        top += n;
    }
}

/* Builds the first subtree, and those after it that fit beside it. Returns how many that makes. */
static size_t build_some(uint8_t *chunk, size_t chunk_size, const wt_merkle_subtree *subtrees,
                         size_t count) {
    unsigned span = 0;
    while ((size_t)subtrees->tree->key->n << (span + 1) <= chunk_size) {
        span++;
    }
    if (subtrees->height > span) {
        build_tall(chunk, subtrees, span);
        return 1;
    }
    const size_t fit = wt_min((size_t)1 << (span - subtrees->height), MAX_SIDE_BY_SIDE);
    size_t taken = 1;
    while (taken < wt_min(fit, count) && subtrees[taken].height == subtrees->height &&
           wt_merkle_alike(subtrees->tree, subtrees[taken].tree)) {
        taken++;
    }
    build_chunk(chunk, subtrees, taken, 0, subtrees->height);
    return taken;
}

static WT_NOINLINE size_t build_fors_trees(const wt_merkle_subtree *subtrees, size_t count) {
    WT_ALIGNED uint8_t chunk[FORS_CHUNK_BYTES];
    return build_some(chunk, sizeof chunk, subtrees, count);
}

static WT_NOINLINE size_t build_other_trees(const wt_merkle_subtree *subtrees, size_t count) {
    WT_ALIGNED uint8_t chunk[CHUNK_BYTES];
    return build_some(chunk, sizeof chunk, subtrees, count);
}

void wt_merkle_build(const wt_merkle_subtree *subtrees, size_t count) {
    for (size_t done = 0; done < count;) {
        const wt_merkle_subtree *next = subtrees + done;
        done += next->tree->fors ? build_fors_trees(next, count - done)
                                 : build_other_trees(next, count - done);
    }
}

/* Threads take pieces: subtrees of the subtrees, so that few trees still keep many threads busy. */
enum { MAX_PIECES = 64 };

typedef struct piece_work {
    const wt_merkle_subtree *subtrees;
    unsigned split; /* each subtree is 2^split pieces */
    uint8_t roots[MAX_PIECES * 32];
} piece_work;

static void build_piece(void *shared, size_t index) {
    piece_work *work = shared;
    const wt_merkle_subtree *whole = &work->subtrees[index >> work->split];
    const size_t n = whole->tree->key->n;
    wt_merkle_subtree piece = *whole;
    piece.height -= work->split;
    const uint32_t offset = (uint32_t)(index & ((1U << work->split) - 1)) << piece.height;
    piece.first += offset;
    piece.root = work->roots + index * n;
    if ((piece.path_leaf ^ piece.first) >> piece.height != 0) {
        piece.path = NULL;
    }
    if (piece.row != NULL) {
        piece.row =
            piece.row_height < piece.height ? piece.row + (offset >> piece.row_height) * n : NULL;
    }
    const bool dit = wt_dit_set();
    wt_merkle_build(&piece, 1);
    wt_dit_restore(dit);
}

static WT_NOINLINE void build_in_pieces(const wt_merkle_subtree *subtrees, size_t count,
                                        unsigned lowest, uint32_t threads) {
    unsigned split = 0;
    while (count << (split + 1) <= MAX_PIECES && subtrees->height - split > lowest) {
        split++;
    }
    piece_work work = {.subtrees = subtrees, .split = split};
    wt_system_parallel(threads, build_piece, &work, count << split);
    for (size_t i = 0; i < count; i++) {
        const wt_merkle_subtree *subtree = &subtrees[i];
        uint8_t *nodes = work.roots + (i << split) * subtree->tree->key->n;
        for (unsigned above = split + 1; above-- > 0;) {
            const unsigned height = subtree->height - above;
            if (above < split) {
                wt_merkle_parents(nodes, nodes, subtree->tree, height, subtree->first >> height,
                                  (size_t)1 << above);
            }
            deliver(subtree, nodes, height, subtree->first >> height, (size_t)1 << above);
        }
    }
}

void wt_merkle_build_in_threads(const wt_merkle_subtree *subtrees, size_t count) {
    /* Lower pieces would leave lanes idle, and be done before a thread has started. */
    const unsigned lowest = count > 0 && subtrees->tree->fors ? 8 : 3;
    const uint32_t threads = wt_system_call_threads();
    if (threads == 1 || count == 0 || count > MAX_PIECES || subtrees->height < lowest) {
        wt_merkle_build(subtrees, count);
    } else {
        build_in_pieces(subtrees, count, lowest + 1, threads);
    }
}
