/* What one call reads and writes. */
#ifndef MEASURE_BENCH_CASES_H
#define MEASURE_BENCH_CASES_H

#include "measure/bench/operations.h"

enum { BENCH_MESSAGE_SIZE = 32 };

/* The buffers have the scheme's sizes. */
typedef struct bench_case {
    uint8_t *public_key;
    uint8_t *secret_key;
    uint8_t *signature;
    uint8_t *ciphertext;
    uint8_t *shared_secret;
    size_t signature_len;
    uint8_t message[BENCH_MESSAGE_SIZE];
} bench_case;

typedef struct bench_cases {
    bench_case *at;
    size_t count;
    uint8_t *buffers;
} bench_cases;

bool bench_cases_allocate(bench_cases *cases, const bench_scheme *scheme, size_t count);
void bench_cases_free(bench_cases *cases);

/* A different message for each number. */
void bench_case_set_message(bench_case *c, size_t number);

/* Gives `c` the operation's inputs and zeroes its outputs, so that no earlier result can pass for a
 * new one. `example` is NULL for an operation that needs none. */
void bench_case_load(bench_case *c, const bench_scheme *scheme, bench_operation operation,
                     const bench_case *example);

/* Whether the outputs are right, by Wattle's own judgement. */
bool bench_case_is_correct(const bench_case *c, const bench_scheme *scheme,
                           bench_operation operation, const bench_case *example);

#endif
