#include "measure/bench/pooled.h"

#include "kit/clock.h"
#include "measure/bench/rounds.h"

static wattle_pool_info pool_info(const bench_pooled *pooled) {
    wattle_pool_info info;
    wattle_pool_describe(&info, pooled->pool);
    return info;
}

bool bench_pooled_fill(bench_pooled *pooled, const wattle_key *key, const bench_scheme *scheme) {
    /* A round spends about 320 attempts or fewer, so 768 do not run out. A miss would be an
     * error, and could not pass for an online signature. */
    const wattle_pool_options options = {.flags = WATTLE_POOL_NO_FALLBACK,
                                         .capacity =
                                             bench_is_stateful(scheme) ? BENCH_MOST_CALLS : 768};
    if (pooled->pool == NULL && wattle_pool_create(&pooled->pool, key, &options) != WATTLE_OK) {
        return false;
    }
    const uint64_t made = pool_info(pooled).made;
    const uint64_t start = app_now_ns();
    const wattle_status status = wattle_pool_fill(pooled->pool, WATTLE_POOL_ALL);
    if (status == WATTLE_OK) {
        pooled->fill_ns += (double)(app_now_ns() - start);
        pooled->made += pool_info(pooled).made - made;
    }
    return status == WATTLE_OK || status == WATTLE_ERR_EXHAUSTED;
}

bool bench_pooled_sign(bench_pooled *pooled, const bench_scheme *scheme, bench_case *c) {
    return wattle_pool_sign(c->signature, scheme->info.signature_size, &c->signature_len,
                            pooled->pool, c->message, sizeof c->message, NULL) == WATTLE_OK;
}

size_t bench_pooled_level(const bench_pooled *pooled) {
    return pool_info(pooled).level;
}

bench_pool_costs bench_pooled_costs(const bench_pooled *pooled) {
    const wattle_pool_info info = pool_info(pooled);
    if (info.signatures == 0) {
        return (bench_pool_costs){0};
    }
    const double entries = (double)info.spent / (double)info.signatures;
    return (bench_pool_costs){.offline_ns = entries * pooled->fill_ns / (double)pooled->made,
                              .entries = entries,
                              .bytes = entries * (double)info.entry_size};
}

void bench_pooled_drop(bench_pooled *pooled) {
    wattle_pool_free(pooled->pool);
    pooled->pool = NULL;
}
