/* Timing the kernels of <wattle/parts.h>. */
#ifndef MEASURE_BENCH_PARTS_H
#define MEASURE_BENCH_PARTS_H

#include "measure/bench/suite.h"

/* Adds a row for each kernel of the scheme; scheme zero has the hash kernels. */
bool bench_run_parts(bench_results *results, const bench_request *request,
                     const bench_scheme *scheme, bench_clock *clock);

#endif
