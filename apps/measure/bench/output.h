/* Writing results. docs/formats/results.md describes the JSON and the CSV. */
#ifndef MEASURE_BENCH_OUTPUT_H
#define MEASURE_BENCH_OUTPUT_H

#include "measure/bench/results.h"

#include <jansson.h>
#include <stdio.h>

/* Rises only when a field is removed or changes its meaning. */
enum { BENCH_FORMAT_VERSION = 1 };

/* The caller checks the stream for write errors. */
bool bench_write_table(FILE *stream, const bench_results *results);
bool bench_print_csv(const bench_results *results);

/* NULL if memory runs out. */
json_t *bench_results_json(const bench_results *results);

/* For bench_request.progress: one line on standard error, which empty names erase. */
void bench_show_progress(const char *scheme, const char *operation);

#endif
