/* Writing results. docs/bench.md describes the JSON and the CSV. */
#ifndef MEASURE_BENCH_OUTPUT_H
#define MEASURE_BENCH_OUTPUT_H

#include "measure/bench/results.h"

#include <jansson.h>
#include <stdio.h>

/* Rises only when a field is removed or changes its meaning. */
enum { BENCH_FORMAT_VERSION = 1 };

/* The caller checks the stream for write errors. */
bool bench_write_table(FILE *stream, const bench_results *results);
bool bench_write_json(FILE *stream, const bench_results *results);
bool bench_write_csv(FILE *stream, const bench_results *results);

/* The two halves of bench_write_json(). The document is NULL if memory runs out, which printing it
 * reports. */
json_t *bench_results_json(const bench_results *results);
bool bench_print_json(FILE *stream, const json_t *document);

/* A path need not be UTF-8, as JSON must: what is not becomes question marks. NULL gives null. */
json_t *bench_json_text(const char *string);

/* For bench_request.progress: one line on standard error, which empty names erase. */
void bench_show_progress(const char *scheme, const char *operation);

#endif
