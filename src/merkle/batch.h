/* Collects jobs of one kind until the lanes are full, and picks the engine that runs them. */
#ifndef WT_MERKLE_BATCH_H
#define WT_MERKLE_BATCH_H

#include "merkle/kernels/engine.h"

/* The part of an address that a tree does not decide. */
typedef struct wt_merkle_place {
    uint32_t type, leaf, chain, step;
} wt_merkle_place;

typedef struct wt_batch {
    wt_merkle_jobs jobs;
    const wt_merkle_tree *trees[WT_MERKLE_LANES];
    wt_merkle_operation operation;
    const wt_merkle_engine *wide, *narrow, *single;
    uint8_t spare_output[WT_MERKLE_MAX_N];
} wt_batch;

/* Whether jobs under these keys can share a batch. */
WT_INLINE bool wt_merkle_alike(const wt_merkle_tree *a, const wt_merkle_tree *b) {
    return a->key->chain_engines == b->key->chain_engines && a->key->hash == b->key->hash &&
           a->key->n == b->key->n && a->key->width == b->key->width && a->fors == b->fors;
}

/* The engine with the best rate on the current back end. */
const wt_merkle_engine *wt_merkle_widest(const wt_merkle_engines *engines);

/* The caller then sets what the operation needs in batch->jobs. */
void wt_batch_begin(wt_batch *batch, const wt_merkle_key *key, wt_merkle_operation operation);

/* Runs the jobs, if there are any, and keeps them. */
void wt_batch_run(wt_batch *batch);

/* Wipes the batch's own outputs, and the stack where engines called from this depth left secrets.
 */
void wt_batch_wipe(wt_batch *batch);

WT_INLINE void wt_batch_flush(wt_batch *batch) {
    wt_batch_run(batch);
    batch->jobs.count = 0;
}

WT_INLINE void wt_batch_set(wt_batch *batch, unsigned lane, const wt_merkle_tree *tree,
                            wt_merkle_place place, const uint8_t *from, uint8_t *to) {
    wt_merkle_jobs *jobs = &batch->jobs;
    if (batch->trees[lane] != tree) {
        batch->trees[lane] = tree;
        jobs->keys[lane] = tree->key;
        jobs->mixed |= tree->key != jobs->parameters;
        jobs->address[WT_ADDRESS_LAYER][lane] = tree->layer;
        jobs->address[WT_ADDRESS_TREE_HIGH][lane] = (uint32_t)(tree->index >> 32);
        jobs->address[WT_ADDRESS_TREE_LOW][lane] = (uint32_t)tree->index;
    }
    jobs->address[WT_ADDRESS_TYPE][lane] = place.type;
    jobs->address[WT_ADDRESS_LEAF][lane] = place.leaf;
    jobs->address[WT_ADDRESS_CHAIN][lane] = place.chain;
    jobs->address[WT_ADDRESS_STEP][lane] = place.step;
    jobs->from[lane] = from;
    jobs->to[lane] = to;
}

/* The job runs now or at a later flush. */
WT_INLINE void wt_batch_push(wt_batch *batch, const wt_merkle_tree *tree, wt_merkle_place place,
                             const uint8_t *from, uint8_t *to) {
    const unsigned lane = batch->jobs.count++;
    wt_batch_set(batch, lane, tree, place, from, to);
    if (lane + 1 == batch->wide->lanes) {
        wt_batch_flush(batch);
    }
}

WT_INLINE void wt_batch_push_pair(wt_batch *batch, const wt_merkle_tree *tree,
                                  wt_merkle_place place, const uint8_t *left, const uint8_t *right,
                                  uint8_t *to) {
    batch->jobs.right[batch->jobs.count] = right;
    wt_batch_push(batch, tree, place, left, to);
}

/* Where the node `index` at `height` is hashed: a parent, or in FORS also a leaf. */
WT_INLINE wt_merkle_place wt_merkle_node_place(const wt_merkle_tree *tree, unsigned height,
                                               uint32_t index) {
    if (tree->key->family == WT_MERKLE_LMS) {
        const uint32_t number = ((uint32_t)1 << (tree->height - height)) + index;
        return (wt_merkle_place){0, number, height == 0 ? WT_LMS_LEAF : WT_LMS_INTERIOR, 0};
    }
    if (tree->fors) {
        return (wt_merkle_place){WT_TYPE_FORS_TREE, tree->key_pair, height, index};
    }
    /* XMSS names the height of the children. */
    return (wt_merkle_place){WT_TYPE_TREE, 0,
                             tree->key->family == WT_MERKLE_XMSS ? height - 1 : height, index};
}

#endif
