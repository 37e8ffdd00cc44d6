#include "measure/bench/samples.h"

#include "measure/bench/memory.h"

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

static double of_sorted(const bench_samples *samples, size_t per_mille) {
    return samples->count > 0 ? samples->values[(samples->count * per_mille + 999) / 1000 - 1] : 0;
}

double bench_percentile(bench_samples *samples, unsigned percent) {
    if (samples->count > 0) {
        qsort(samples->values, samples->count, sizeof *samples->values, rising);
    }
    return of_sorted(samples, 10 * (size_t)percent);
}

bench_summary bench_summarize(bench_samples *samples) {
    const double p10 = bench_percentile(samples, 10);
    bench_summary summary = {.samples = samples->count,
                             .p10 = p10,
                             .p50 = of_sorted(samples, 500),
                             .p90 = of_sorted(samples, 900),
                             .p99 = of_sorted(samples, 990),
                             .p999 = samples->count >= 1000 ? of_sorted(samples, 999) : 0};
    for (size_t i = 0; i < samples->count; i++) {
        summary.mean += samples->values[i] / (double)samples->count;
    }
    return summary;
}
