/* The layer's kernels on made-up data, for the families' <wattle/parts.h> hooks. A key with any
 * seeds will do, provided that it has a secret one. */
#ifndef WT_BENCH_MERKLE_H
#define WT_BENCH_MERKLE_H

#include "merkle/merkle.h"

/* NULL past the last one. Part 0 is the raw lane kernel, and its name ends in its lane count. */
const char *wt_merkle_part_name(const wt_merkle_key *key, size_t index);
void wt_merkle_part_run(const wt_merkle_key *key, size_t index, size_t repeats);

/* How much an operation has to hash. */
typedef struct wt_merkle_work {
    uint64_t leaves;      /* one-time public keys made from the seed */
    uint64_t fors_leaves; /* FORS leaves made from the seed */
    uint64_t nodes;       /* parents, in trees or on paths */
    uint64_t signed_digests;
    uint64_t recovered_digests;
} wt_merkle_work;

/* Runs the raw lane kernel, every lane full, over as many blocks as that work takes on average when
 * midstates are reused. */
void wt_merkle_run_hashing(const wt_merkle_key *key, const wt_merkle_work *work, size_t repeats);

#endif
