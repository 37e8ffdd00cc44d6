/* The steps of the key exchanges, which no peer has. */
#ifndef MEASURE_BENCH_EXCHANGE_H
#define MEASURE_BENCH_EXCHANGE_H

#include "measure/bench/suite.h"

/* Adds the row of one operation for which bench_is_exchange() holds. */
bool bench_run_exchange(bench_results *results, const bench_request *request,
                        const bench_scheme *scheme, bench_operation operation, bench_clock *clock);

#endif
