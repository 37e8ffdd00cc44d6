/* What a family gives to <wattle/parts.h>. It stands apart from wt_family, so that a program which
 * only signs links none of it. */
#ifndef WT_BENCH_BENCH_H
#define WT_BENCH_BENCH_H

#include "hash/lanes.h"
#include "merkle/merkle.h"
#include "schemes/family.h"

/* The calls are those of the public header, for a scheme that the family has. */
typedef struct wt_bench {
    const wt_family *family;
    const char *(*part_name)(wattle_scheme scheme, size_t index);
    void (*part_run)(wattle_scheme scheme, size_t index, size_t repeats);
    bool (*run_hashing)(wattle_scheme scheme, const char *operation, size_t repeats);
} wt_bench;

/* ---- The least Keccak work that an operation needs ---- */

typedef struct wt_hash_floor {
    const char *operation;
    wt_hash_work work;
    size_t hundredths; /* what retries add to the total on average, in hundredths */
} wt_hash_floor;

/* Blocks of output at the rate of SHAKE256. */
size_t wt_blocks_to_squeeze_var(size_t len);

/* Runs the named operation's permutations in the fewest and narrowest kernel calls. False if
 * `floors` does not name it. */
bool wt_run_hash_floor_var(const wt_hash_floor *floors, size_t count, const char *operation,
                           size_t repeats);

/* ---- The kernels of merkle/, on made-up data, under any key that has a secret seed ---- */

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

/* ---- The calls of wt_bench for a stateful family, whose generic schemes have no parts ---- */

const char *wt_hypertree_part_name(const wt_family *family, wattle_scheme scheme, size_t index);
void wt_hypertree_part_run(const wt_family *family, wattle_scheme scheme, size_t index,
                           size_t repeats);
bool wt_hypertree_run_hashing(const wt_family *family, wattle_scheme scheme, const char *operation,
                              size_t repeats);

#endif
