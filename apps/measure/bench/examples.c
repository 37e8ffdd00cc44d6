#include "measure/bench/examples.h"

#include "kit/clock.h"
#include "kit/report.h"
#include "measure/bench/driver.h"

#include <string.h>

/* Too many for a branch predictor to learn their rejection sampling. */
enum { POOL_SIZE = 8 * BENCH_MOST_CALLS, LEAST_POOL_SIZE = 2 };

static bool needs_examples(const bench_scheme *scheme, bench_operation operation) {
    return bench_is_stateful(scheme) ? operation == BENCH_VERIFY : operation != BENCH_KEYGEN;
}

/* Stateful keys take too long to make one for each signature. */
static bool is_grouped(const bench_scheme *scheme, bench_operation operation) {
    return bench_is_stateful(scheme) || bench_is_prepared(operation) ||
           operation == BENCH_SIGN_ONLINE;
}

static bool make_one(bench_session *session, bench_case *c, const bench_case *same_key) {
    const wattle_scheme_info *info = &session->scheme->info;
    bench_call *const *calls = session->driver->calls;
    if (same_key != NULL) {
        memcpy(c->public_key, same_key->public_key, info->public_key_size);
        memcpy(c->secret_key, same_key->secret_key, info->secret_key_size);
    } else if (!bench_session_before(session, BENCH_KEYGEN, c, 1) ||
               !calls[BENCH_KEYGEN](session, c)) {
        return false;
    }
    return calls[(info->abilities & WATTLE_CAN_SIGN) != 0 ? BENCH_SIGN : BENCH_ENCAP](session, c);
}

static bool fill(bench_cases *pool, const bench_examples *examples, size_t cases_per_key) {
    const bench_scheme *scheme = examples->scheme;
    const size_t least = bench_is_stateful(scheme) ? cases_per_key : LEAST_POOL_SIZE;
    bench_session session;
    if (!bench_cases_allocate(pool, scheme, POOL_SIZE) ||
        !bench_session_open(&session, &bench_wattle, scheme)) {
        return false;
    }
    const uint64_t start = app_now_ns();
    size_t count = 0;
    bool ok = true;
    while (ok && count < POOL_SIZE &&
           (count < least || (double)(app_now_ns() - start) < examples->budget_ns)) {
        bench_case *c = &pool->at[count];
        bench_case_set_message(c, count);
        ok = make_one(&session, c, count % cases_per_key == 0 ? NULL : c - 1);
        count++;
    }
    bench_session_close(&session);
    /* Only whole groups, unless there is not even one. */
    pool->count = count < cases_per_key ? count : count - count % cases_per_key;
    return ok || app_fail("could not make inputs for %s", scheme->info.name);
}

bool bench_examples_make(bench_examples *examples, bench_operation operation) {
    const bool grouped = is_grouped(examples->scheme, operation);
    bench_cases *pool = grouped ? &examples->grouped : &examples->distinct;
    return !needs_examples(examples->scheme, operation) || pool->count > 0 ||
           fill(pool, examples, grouped ? BENCH_MOST_CALLS : 1);
}

void bench_examples_free(bench_examples *examples) {
    bench_cases_free(&examples->distinct);
    bench_cases_free(&examples->grouped);
}

const bench_case *bench_example(const bench_examples *examples, bench_operation operation,
                                const bench_round *round, size_t index) {
    if (!needs_examples(examples->scheme, operation)) {
        return NULL;
    }
    const bench_cases *pool =
        is_grouped(examples->scheme, operation) ? &examples->grouped : &examples->distinct;
    size_t first = round->earlier_calls;
    if (bench_is_prepared(operation)) {
        first = round->number * BENCH_MOST_CALLS;
    } else if (operation == BENCH_SIGN_ONLINE) {
        first = 0;
    } else if (operation == BENCH_VERIFY_BATCH) {
        first *= bench_batch_size(examples);
    }
    return &pool->at[(first + index) % pool->count];
}

size_t bench_batch_size(const bench_examples *examples) {
    const size_t keys = examples->distinct.count;
    return keys < BENCH_MOST_BATCH ? keys : BENCH_MOST_BATCH;
}
