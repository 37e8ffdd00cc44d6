/* Timing the kernels of <wattle/parts.h>. */
#ifndef BENCH_PARTS_H
#define BENCH_PARTS_H

#include "bench/suite.h"

/* Adds a row for each kernel of the scheme; scheme zero has the hash kernels. */
bool bench_run_parts(bench_results *results, const bench_request *request,
                     const bench_scheme *scheme, bench_clock *clock);

#endif
