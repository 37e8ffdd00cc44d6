#include "measure/bench/results.h"

#include "measure/bench/memory.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

double bench_quoted_ns(const bench_row *row) {
    return row->by_mean ? row->ns.mean : row->ns.p50;
}

double bench_sustainable_rate(const bench_row *row) {
    return row->pool.offline_ns > 0 ? 1e9 / (row->pool.offline_ns + row->ns.mean) : 0;
}

static bool is_from_raw_bytes(const bench_row *row) {
    bool found = false;
    for (bench_operation operation = BENCH_KEYGEN; operation <= BENCH_DECAP; operation++) {
        found |= strcmp(row->operation, bench_operation_name(operation)) == 0;
    }
    return found;
}

bench_standing bench_results_standing(const bench_results *results) {
    bench_standing standing = {0};
    double logarithms = 0;
    for (size_t i = 0; i < results->row_count; i++) {
        const bench_row *row = &results->rows[i];
        if (row->least_ratio > 0 && is_from_raw_bytes(row)) {
            if (standing.operations++ == 0 || row->least_ratio < standing.least_ratio) {
                standing.least_ratio = row->least_ratio;
            }
            logarithms += log(row->least_ratio);
            standing.mean_ratio = exp(logarithms / (double)standing.operations);
        }
    }
    return standing;
}

bool bench_results_add(bench_results *results, const bench_row *row) {
    bench_row *rows = bench_grow(results->rows, results->row_count, sizeof *rows);
    if (rows == NULL) {
        return false;
    }
    results->rows = rows;
    rows[results->row_count++] = *row;
    return true;
}

bool bench_results_note(bench_results *results, const char *format, ...) {
    void *notes = bench_grow(results->notes, results->note_count, BENCH_NOTE_SIZE);
    if (notes == NULL) {
        return false;
    }
    results->notes = notes;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(results->notes[results->note_count++], BENCH_NOTE_SIZE, format, arguments);
    va_end(arguments);
    return true;
}

void bench_results_free(bench_results *results) {
    free(results->rows);
    free(results->notes);
    *results = (bench_results){0};
}
