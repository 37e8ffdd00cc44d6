/* One operation of one scheme, run by every library that has it on the same inputs. */
#ifndef MEASURE_BENCH_CONTEST_H
#define MEASURE_BENCH_CONTEST_H

#include "measure/bench/examples.h"
#include "measure/bench/suite.h"

/* A mean over fewer inputs than this gets a note. */
enum { BENCH_SAMPLES_FOR_MEAN = 300 };

/* The libraries that have the scheme, Wattle first, and their inputs. */
typedef struct bench_field {
    const bench_library *libraries[1 + BENCH_MOST_PEERS];
    bench_session sessions[1 + BENCH_MOST_PEERS];
    size_t count;
    bench_examples examples;
} bench_field;

/* Adds a row for each library. */
bool bench_run_contest(bench_results *results, const bench_request *request, bench_field *field,
                       bench_operation operation, bench_clock *clock);

#endif
