/* Leaves of several trees at once. */
#ifndef WT_MERKLE_LEAVES_H
#define WT_MERKLE_LEAVES_H

#include "merkle/key.h"

typedef struct wt_leaf_range {
    const wt_merkle_tree *tree;
    uint32_t first;
    size_t count;
    uint8_t *nodes;
} wt_leaf_range;

/* There is at least one range, and all trees are alike. */
void wt_merkle_leaf_ranges(const wt_leaf_range *ranges, size_t count);

#endif
