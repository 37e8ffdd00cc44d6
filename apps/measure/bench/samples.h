/* A list of times, and its statistics. These sort the list, and are zero for an empty one. */
#ifndef MEASURE_BENCH_SAMPLES_H
#define MEASURE_BENCH_SAMPLES_H

#include <stdbool.h>
#include <stddef.h>

typedef struct bench_samples {
    double *values;
    size_t count;
} bench_samples;

typedef struct bench_summary {
    size_t samples;
    double mean;
    double p10;
    double p50;
    double p90;
    double p99;
    double p999; /* zero with under 1,000 samples */
} bench_summary;

bool bench_samples_add(bench_samples *samples, double value);
void bench_samples_free(bench_samples *samples);

/* By nearest rank: the least value that `percent` (1 to 100) of the values do not exceed. */
double bench_percentile(bench_samples *samples, unsigned percent);

bench_summary bench_summarize(bench_samples *samples);

#endif
