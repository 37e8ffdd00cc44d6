/* A store in memory, for stateful keys that are only measured and never opened again. */
#ifndef MEASURE_BENCH_LEAF_COUNTER_H
#define MEASURE_BENCH_LEAF_COUNTER_H

#include <wattle/state.h>

typedef struct bench_leaf_counter {
    uint64_t next;
    uint64_t end;
} bench_leaf_counter;

/* The counter must outlast the key. */
wattle_store bench_leaf_counter_store(bench_leaf_counter *counter);

#endif
