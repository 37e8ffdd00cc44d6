#include "bench/samples.h"

#include "bench/memory.h"

#include <stdlib.h>

bool bench_samples_add(bench_samples *samples, double value) {
    double *values = bench_grow(samples->values, samples->count, sizeof *values);
    if (values == NULL) {
        return false;
    }
    samples->values = values;
    values[samples->count++] = value;
    return true;
}

void bench_samples_free(bench_samples *samples) {
    free(samples->values);
    *samples = (bench_samples){0};
}

static int rising(const void *first, const void *second) {
    const double a = *(const double *)first;
    const double b = *(const double *)second;
    return (a > b) - (a < b);
}

double bench_percentile(bench_samples *samples, unsigned percent) {
    if (samples->count == 0) {
        return 0;
    }
    qsort(samples->values, samples->count, sizeof *samples->values, rising);
    return samples->values[(samples->count * percent + 99) / 100 - 1];
}

bench_summary bench_summarize(bench_samples *samples) {
    bench_summary summary = {.samples = samples->count,
                             .p50 = bench_percentile(samples, 50),
                             .p99 = bench_percentile(samples, 99)};
    for (size_t i = 0; i < samples->count; i++) {
        summary.mean += samples->values[i] / (double)samples->count;
    }
    return summary;
}
