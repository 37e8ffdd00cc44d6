/* One operation of one scheme, run by every library that has it on the same inputs. */
#ifndef MEASURE_BENCH_SIDE_BY_SIDE_H
#define MEASURE_BENCH_SIDE_BY_SIDE_H

#include "measure/bench/examples.h"
#include "measure/bench/suite.h"

/* A mean over fewer inputs than this gets a note. */
enum { BENCH_SAMPLES_FOR_MEAN = 300 };

/* The libraries that have the scheme, Wattle first, and their inputs. */
typedef struct bench_libraries {
    const bench_library *libraries[1 + BENCH_MOST_PEERS];
    bench_session sessions[1 + BENCH_MOST_PEERS];
    size_t count;
    bench_examples examples;
} bench_libraries;

/* Adds a row for each library. */
bool bench_run_side_by_side(bench_results *results, const bench_request *request,
                            bench_libraries *all, bench_operation operation, bench_clock *clock);

#endif
