/* A tree or subtree that is built in pieces of 16 leaves, which fill the widest lanes, and that can
 * rest between any two pieces. All its state is in one record of bytes, which is also its form in
 * the cache:
 *
 *   the first index under it (32 bytes) | pieces done (4, big-endian) | nodes, height by height
 *
 * From height `kept` up it has every node, and below that only the two that are about to be joined.
 * All zeros is an empty one. */
#ifndef WT_API_GROWTH_H
#define WT_API_GROWTH_H

#include "schemes/hypertree.h"

enum { WT_PIECE_HEIGHT = 4 };

typedef struct wt_growth {
    const wt_hypertree *key;
    uint8_t *record;
    unsigned level;
    unsigned height; /* above WT_PIECE_HEIGHT */
    unsigned kept;   /* zero, or above WT_PIECE_HEIGHT and at most `height` */
} wt_growth;

size_t wt_growth_size(const wt_growth *growth);

/* It lies over 2^span indices. */
WT_INLINE unsigned wt_growth_span(const wt_growth *growth) {
    return growth->key->levels[growth->level].below + growth->height;
}

WT_INLINE uint32_t wt_growth_pieces(const wt_growth *growth) {
    return UINT32_C(1) << (growth->height - WT_PIECE_HEIGHT);
}

/* Makes it the one over `index`, empty unless it was that already. Returns the pieces left. */
uint32_t wt_growth_aim(const wt_growth *growth, const wattle_count *index);

void wt_growth_clear(const wt_growth *growth);

/* Node `position` of that height, counted within the growth. */
uint8_t *wt_growth_node(const wt_growth *growth, unsigned height, uint32_t position);

WT_INLINE const uint8_t *wt_growth_root(const wt_growth *growth) {
    return wt_growth_node(growth, growth->height, 0);
}

/* Writes the siblings of the heights from `kept` up, where they belong in the path of `leaf`. */
void wt_growth_path(uint8_t *path, const wt_growth *growth, uint32_t leaf);

/* A piece's cost, in steps of Winternitz chains. */
uint64_t wt_growth_piece_cost(const wt_growth *growth);

/* Builds the next `count` pieces, at most as many as are left, on the options' threads. */
void wt_growth_extend(const wt_growth *growth, uint32_t count, const wattle_state_options *options);

#endif
