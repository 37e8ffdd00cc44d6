/* The classical signatures that the schemes are compared with. */
#ifndef MEASURE_COMPARE_BASELINES_H
#define MEASURE_COMPARE_BASELINES_H

#include "measure/bench/suite.h"

typedef struct compare_baseline {
    bench_scheme scheme; /* with no id */
    bench_library library;
} compare_baseline;

enum { COMPARE_BASELINE_COUNT = 2 };

extern const compare_baseline compare_baselines[COMPARE_BASELINE_COUNT];

/* Adds rows for key generation, signing and verification, timed as bench_run() times its own. */
bool compare_time_baselines(bench_results *results, const bench_effort *effort);

#endif
