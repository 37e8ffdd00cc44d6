/* The least Keccak work that an operation needs, for benchmarks. */
#ifndef WT_BENCH_FLOOR_H
#define WT_BENCH_FLOOR_H

#include "hash/lanes.h"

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

#endif
