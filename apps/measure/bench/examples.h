/* Keys with valid signatures or ciphertexts, made by Wattle, as every implementation's inputs. */
#ifndef MEASURE_BENCH_EXAMPLES_H
#define MEASURE_BENCH_EXAMPLES_H

#include "measure/bench/cases.h"
#include "measure/bench/rounds.h"

/* Each pool is made when first needed. Zero all but the first two fields. */
typedef struct bench_examples {
    const bench_scheme *scheme;
    double budget_ns;     /* for each pool: slow schemes get smaller ones */
    bench_cases distinct; /* each with its own key */
    bench_cases grouped;  /* BENCH_MOST_CALLS in a row share a key */
} bench_examples;

bool bench_examples_make(bench_examples *examples, bench_operation operation);
void bench_examples_free(bench_examples *examples);

/* For a round's case `index`; NULL if the operation needs none. A prepared operation keeps to one
 * key in a round, as its users would, and the others change keys at every call. */
const bench_case *bench_example(const bench_examples *examples, bench_operation operation,
                                const bench_round *round, size_t index);

/* How many signatures a batch has. */
size_t bench_batch_size(const bench_examples *examples);

#endif
