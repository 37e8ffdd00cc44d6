/* Turning ticks into time, and judging whether the machine was steady meanwhile. */
#ifndef MEASURE_BENCH_CLOCK_H
#define MEASURE_BENCH_CLOCK_H

#include "measure/bench/samples.h"

#include <stdint.h>

typedef struct bench_clock {
    double ticks_per_ns;
    double overhead_ns; /* of timing an empty call */
    /* Signs of noise, gathered round by round. */
    bench_samples probes;
    uint64_t wall_ns;
    uint64_t running_ns;
} bench_clock;

typedef struct bench_noise {
    double spread;  /* of a fixed piece of work: its 90th percentile over its 10th, less one */
    double waiting; /* the share of the time in which other programs had the core */
    bool too_high;
} bench_noise;

bool bench_clock_start(bench_clock *clock);
void bench_clock_free(bench_clock *clock);

typedef bool bench_timed_fn(void *state, size_t index);

/* Gives the call's result, and its time less the overhead. */
bool bench_clock_time(double *ns, const bench_clock *clock, bench_timed_fn *call, void *state,
                      size_t index);

/* Times the fixed piece of work once. */
bool bench_clock_probe(bench_clock *clock);

bench_noise bench_clock_noise(bench_clock *clock);

#endif
