/* Wattle's sign-online: a pool that is filled between the rounds, and what that costs. */
#ifndef MEASURE_BENCH_POOLED_H
#define MEASURE_BENCH_POOLED_H

#include "measure/bench/cases.h"

/* For each signature; all zero where there is no pool. */
typedef struct bench_pool_costs {
    double offline_ns;
    double entries; /* attempts or leaves spent */
    double bytes;   /* of those entries */
} bench_pool_costs;

/* Start with all zero. */
typedef struct bench_pooled {
    wattle_pool *pool;
    double fill_ns;
    uint64_t made; /* in that time, by this pool and earlier ones */
} bench_pooled;

/* Makes a pool for the key if there is none, and fills it with enough for a round. */
bool bench_pooled_fill(bench_pooled *pooled, const wattle_key *key, const bench_scheme *scheme);

bool bench_pooled_sign(bench_pooled *pooled, const bench_scheme *scheme, bench_case *c);

size_t bench_pooled_level(const bench_pooled *pooled);
bench_pool_costs bench_pooled_costs(const bench_pooled *pooled);

/* Before its key is freed. */
void bench_pooled_drop(bench_pooled *pooled);

#endif
