/* A key in the file store, for timing what the store adds to a signature. It lives in a temporary
 * folder with its own record, so the user's records are never touched. */
#ifndef MEASURE_BENCH_SCRATCH_KEY_H
#define MEASURE_BENCH_SCRATCH_KEY_H

#include <limits.h>
#include <stdbool.h>
#include <wattle/file_store.h>

/* Start with all zero. */
typedef struct bench_scratch_key {
    char folder[PATH_MAX];
    char path[PATH_MAX + 16];
    char records[PATH_MAX + 16];
    wattle_key *key;
    uint64_t leaves;
    uint64_t reserved;
} bench_scratch_key;

/* Makes a new key unless the present one has `count` leaves left. */
bool bench_scratch_key_ensure(bench_scratch_key *scratch, wattle_scheme scheme, uint64_t count);

/* Takes one more leaf, with one call to the store. */
bool bench_scratch_key_reserve(bench_scratch_key *scratch);

/* Whether the file says that exactly the reserved leaves are gone. */
bool bench_scratch_key_is_stored(const bench_scratch_key *scratch);

void bench_scratch_key_remove(bench_scratch_key *scratch);

#endif
