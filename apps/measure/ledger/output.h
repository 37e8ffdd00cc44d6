/* The results of `wattle ledger bench`. docs/formats/results.md describes the JSON. */
#ifndef MEASURE_LEDGER_OUTPUT_H
#define MEASURE_LEDGER_OUTPUT_H

#include "measure/ledger/study.h"

/* Rises only when a field is removed or changes its meaning. */
enum { LEDGER_BENCH_FORMAT_VERSION = 1 };

/* One scheme's results, in each layout that was asked for. */
typedef struct study_outcome {
    wattle_scheme scheme;
    size_t count;
    ledger_layout layouts[2];
    ledger_study_result results[2];
} study_outcome;

void print_study_heading(void);
void print_study_outcome(const study_outcome *outcome);
bool print_study_json(const study_outcome *outcomes, size_t count);

#endif
