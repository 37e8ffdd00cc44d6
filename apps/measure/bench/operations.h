/* The operations that are measured, and which schemes have them. */
#ifndef MEASURE_BENCH_OPERATIONS_H
#define MEASURE_BENCH_OPERATIONS_H

#include <stdbool.h>
#include <wattle.h>

typedef enum bench_operation {
    BENCH_KEYGEN,
    BENCH_SIGN,
    BENCH_VERIFY,
    BENCH_ENCAP,
    BENCH_DECAP,
    BENCH_SIGN_PREPARED,
    BENCH_VERIFY_PREPARED,
    BENCH_ENCAP_PREPARED,
    BENCH_DECAP_PREPARED,
    BENCH_SIGN_IMPORTED,
    BENCH_VERIFY_IMPORTED,
    BENCH_ENCAP_IMPORTED,
    BENCH_DECAP_IMPORTED,
    BENCH_VERIFY_BATCH,
    BENCH_SIGN_ONLINE,
    BENCH_STORE_RESERVE,
    BENCH_UAKE_BEGIN,
    BENCH_UAKE_RESPOND,
    BENCH_UAKE_FINISH,
    BENCH_AKE_BEGIN,
    BENCH_AKE_RESPOND,
    BENCH_AKE_FINISH,
    BENCH_OPERATION_COUNT
} bench_operation;

typedef struct bench_scheme {
    wattle_scheme id;
    wattle_scheme_info info;
} bench_scheme;

const char *bench_operation_name(bench_operation operation);

/* The same work from raw key bytes, one at a time. */
bench_operation bench_plain_form(bench_operation operation);

bool bench_is_prepared(bench_operation operation);
bool bench_is_imported(bench_operation operation);
bool bench_is_exchange(bench_operation operation);
bool bench_needs_secret_key(bench_operation operation);
bool bench_is_hybrid(wattle_scheme scheme);
bool bench_is_stateful(const bench_scheme *scheme);
bool bench_is_hash_based(const bench_scheme *scheme);
bool bench_scheme_has(const bench_scheme *scheme, bench_operation operation);

/* For operations that retry or that do a share of periodic work: a median would hide that cost. */
bool bench_is_quoted_by_mean(const bench_scheme *scheme, bench_operation operation);

#endif
