/* Measuring schemes. Nothing here prints but to report a failure. */
#ifndef MEASURE_BENCH_SUITE_H
#define MEASURE_BENCH_SUITE_H

#include "measure/bench/results.h"

enum { BENCH_MOST_PEERS = 8 };

/* How hard to try, for each row. */
typedef struct bench_effort {
    double target_ns;
    double limit_ns;    /* for reaching the least number of samples */
    double examples_ns; /* for making inputs */
    size_t least_for_median;
    size_t least_for_mean;
} bench_effort;

extern const bench_effort bench_quick_effort;
extern const bench_effort bench_full_effort;

typedef struct bench_request {
    const wattle_scheme *schemes;
    size_t scheme_count;
    const bench_library *peers; /* must outlive the results */
    size_t peer_count;
    bool skip[BENCH_OPERATION_COUNT];
    bool parts;
    bench_effort effort;
    /* Optional: told what is measured next. */
    void (*progress)(const char *scheme, const char *operation);
} bench_request;

/* Fails if any result of any library is wrong. Free the results in either case. */
bool bench_run(bench_results *results, const bench_request *request);

#endif
