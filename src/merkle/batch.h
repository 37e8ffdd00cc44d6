/* Inside merkle/: batches, which collect hashes of one kind until the lanes are full, and groups of
 * one-time keys. */
#ifndef WT_MERKLE_BATCH_H
#define WT_MERKLE_BATCH_H

#include "merkle/kernels/engine.h"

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
                            wt_merkle_address address, const uint8_t *from, uint8_t *to) {
    wt_merkle_jobs *jobs = &batch->jobs;
    if (batch->trees[lane] != tree) {
        batch->trees[lane] = tree;
        jobs->keys[lane] = tree->key;
        jobs->mixed |= tree->key != jobs->parameters;
        jobs->address[WT_ADDRESS_LAYER][lane] = tree->layer;
        jobs->address[WT_ADDRESS_TREE_HIGH][lane] = (uint32_t)(tree->index >> 32);
        jobs->address[WT_ADDRESS_TREE_LOW][lane] = (uint32_t)tree->index;
    }
    jobs->address[WT_ADDRESS_TYPE][lane] = address.type;
    jobs->address[WT_ADDRESS_LEAF][lane] = address.leaf;
    jobs->address[WT_ADDRESS_CHAIN][lane] = address.chain;
    jobs->address[WT_ADDRESS_STEP][lane] = address.step;
    jobs->from[lane] = from;
    jobs->to[lane] = to;
}

/* The job runs now or at a later flush. */
WT_INLINE void wt_batch_push(wt_batch *batch, const wt_merkle_tree *tree, wt_merkle_address address,
                             const uint8_t *from, uint8_t *to) {
    const unsigned lane = batch->jobs.count++;
    wt_batch_set(batch, lane, tree, address, from, to);
    if (lane + 1 == batch->wide->lanes) {
        wt_batch_flush(batch);
    }
}

WT_INLINE void wt_batch_push_pair(wt_batch *batch, const wt_merkle_tree *tree,
                                  wt_merkle_address address, const uint8_t *left,
                                  const uint8_t *right, uint8_t *to) {
    batch->jobs.right[batch->jobs.count] = right;
    wt_batch_push(batch, tree, address, left, to);
}

/* Where the node `index` at `height` is hashed: a parent, or in FORS also a leaf. */
WT_INLINE wt_merkle_address wt_merkle_node_address(const wt_merkle_tree *tree, unsigned height,
                                                   uint32_t index) {
    if (tree->key->family == WT_MERKLE_LMS) {
        const uint32_t number = ((uint32_t)1 << (tree->height - height)) + index;
        return (wt_merkle_address){0, number, height == 0 ? WT_LMS_D_LEAF : WT_LMS_D_INTR, 0};
    }
    if (tree->fors) {
        return (wt_merkle_address){WT_TYPE_FORS_TREE, tree->key_pair, height, index};
    }
    /* XMSS names the height of the children. */
    return (wt_merkle_address){WT_TYPE_TREE, 0,
                               tree->key->family == WT_MERKLE_XMSS ? height - 1 : height, index};
}

/* A group of one-time keys is worked on together, in a buffer that is most of the layer's stack.
 * It holds WT_GROUP_KEYS common keys (67 chains of 32 bytes), and at least one of the largest.
 * Eight fill the lanes of SHA-512 and Keccak; sixteen would not fit a thread of 64 KiB. */
enum {
    WT_COMMON_CHAINS = 67,
    WT_GROUP_KEYS = WT_MERKLE_LANES > 4 ? 8 : 4,
    WT_GROUP_BYTES = WT_GROUP_KEYS * WT_COMMON_CHAINS * 32,
    /* With values of 16 bytes. */
    WT_GROUP_CHAINS = WT_MERKLE_LANES > 1 ? WT_GROUP_BYTES / 16 : WT_MERKLE_MAX_CHAINS
};

typedef struct wt_one_time_key {
    const wt_merkle_tree *tree;
    uint32_t leaf;
    const uint8_t *steps; /* for wt_group_walk(): how far each chain has to go */
    uint8_t *values;      /* one for each chain, or for each of a slice */
    uint8_t *node;
} wt_one_time_key;

/* How many whole keys with these parameters fit a group: 1 to WT_MERKLE_LANES. */
size_t wt_group_capacity(const wt_merkle_key *key);

typedef enum wt_chain_part { WT_CHAIN_BELOW_DIGIT, WT_CHAIN_ABOVE_DIGIT } wt_chain_part;

/* Chains `first` to `first + count - 1` of a key. */
typedef struct wt_slice {
    unsigned first, count;
} wt_slice;

/* Takes each value along one part of its chain, in place. `batch` is for walks, and empty. */
void wt_group_walk(wt_batch *batch, const wt_one_time_key *group, size_t count, wt_slice slice,
                   wt_chain_part part);

/* From the one-time public keys in `values`, which it overwrites, to each `node`. */
void wt_group_to_leaves(const wt_one_time_key *group, size_t count);

/* The same a slice at a time, for LMS keys that do not fit a group whole. There are from two keys
 * to as many as the widest engine has lanes. The last slice sets each `node`. */
void wt_group_hash_slice(wt_merkle_carry *carry, const wt_one_time_key *group, size_t count,
                         wt_slice slice);

/* The digits of the digest and of its checksum (RFC 8554 section 4.4, RFC 8391 Algorithm 5), each
 * xored with `flip`. */
WT_INLINE void wt_merkle_write_digits(uint8_t *digits, const uint8_t *digest, size_t n,
                                      unsigned width, size_t chains, unsigned flip) {
    const unsigned largest = (1U << width) - 1;
    unsigned checksum = 0;
    size_t count = 0;
    for (size_t i = 0; i < n; i++) {
        const unsigned byte = digest[i];
        for (unsigned below = 8; below > 0;) {
            below -= width;
            const unsigned digit = byte >> below & largest;
            checksum += largest - digit;
            digits[count++] = (uint8_t)(digit ^ flip);
        }
    }
    for (size_t i = chains; i > count; i--, checksum >>= width) {
        digits[i - 1] = (uint8_t)((checksum & largest) ^ flip);
    }
}

typedef struct wt_leaf_range {
    const wt_merkle_tree *tree;
    uint32_t first;
    size_t count;
    uint8_t *nodes;
} wt_leaf_range;

/* Leaves of several trees at once. There is at least one range, and all trees are alike. */
void wt_merkle_leaf_ranges(const wt_leaf_range *ranges, size_t count);

enum { WT_FORS_MAX_TREES = 35 };

/* FIPS 205 Algorithm 17, lines 21 to 24. */
WT_INLINE void wt_fors_begin_joins(wt_batch *joins, const wt_merkle_key *key, unsigned trees) {
    wt_batch_begin(joins, key, WT_MERKLE_JOIN);
    joins->jobs.values = trees;
}

WT_INLINE void wt_fors_push_roots(wt_batch *joins, const wt_merkle_tree *tree, const uint8_t *roots,
                                  uint8_t *public_key) {
    wt_batch_push(joins, tree, (wt_merkle_address){WT_TYPE_FORS_ROOTS, tree->key_pair, 0, 0}, roots,
                  public_key);
}

#endif
