/* Timing several tasks in short alternating rounds, so that all meet the same machine. */
#ifndef MEASURE_BENCH_ROUNDS_H
#define MEASURE_BENCH_ROUNDS_H

#include "measure/bench/clock.h"

enum { BENCH_MOST_CALLS = 32 };

/* Every task is given the same rounds. */
typedef struct bench_round {
    size_t number;
    size_t earlier_calls; /* in all rounds before this one */
    size_t calls;
} bench_round;

/* Each function reports its own failure, which ends the measurement. */
typedef struct bench_task {
    void *state;
    /* Optional and not timed: setting up the round's inputs, and checking its results. */
    bool (*before)(void *state, const bench_round *round);
    bool (*after)(void *state, const bench_round *round);
    /* Timed, for each index below the round's calls. */
    bench_timed_fn *call;
    /* Instead, call it once with the number of calls as the index, and divide the time. */
    bool whole_round;
    bench_summary ns; /* the result */
    /* Idle this long before each round's calls. It counts towards the plan's target. */
    double rest_ns;
} bench_task;

/* Rounds go on until there are `least_samples` and the tasks have run for `target_ns` on average.
 * A task that has run for `limit_ns` drops out, with at least one sample. The others go on, since a
 * mean over a few calls could miss their periodic work. */
typedef struct bench_plan {
    double target_ns;
    double limit_ns;
    size_t least_samples;
    size_t most_calls; /* in a round, up to BENCH_MOST_CALLS */
    size_t units;      /* operations in a call; samples are per operation */
    /* A round's first call usually only warms the caches. That would skew an operation whose cost
     * recurs with a period. */
    bool count_first_call;
    bool waits; /* for a disk, so that time off the core is no sign of noise */
} bench_plan;

bool bench_run_rounds(bench_task *tasks, size_t task_count, const bench_plan *plan,
                      bench_clock *clock);

#endif
