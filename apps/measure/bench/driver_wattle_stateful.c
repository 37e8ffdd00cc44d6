/* Stateful keys sign from a counter in memory; the file store's cost is a row of its own. */
#include "measure/bench/driver.h"
#include "measure/bench/leaf_counter.h"
#include "measure/bench/scratch_key.h"

typedef struct state {
    wattle_key *key;
    bench_leaf_counter leaves;
    bench_pooled pooled;
    bench_scratch_key scratch;
} state;

static void drop_key(state *s) {
    bench_pooled_drop(&s->pooled);
    wattle_key_free(s->key);
    s->key = NULL;
    s->leaves = (bench_leaf_counter){0};
}

static bool export_public_key(const bench_session *session, bench_case *c) {
    const state *s = session->state;
    size_t len = 0;
    return wattle_key_export(c->public_key, session->scheme->info.public_key_size, &len, s->key,
                             WATTLE_KEY_PUBLIC) == WATTLE_OK;
}

static bool keygen(bench_session *session, bench_case *c) {
    state *s = session->state;
    const wattle_store store = bench_leaf_counter_store(&s->leaves);
    const wattle_state_options options = {.threads = 1};
    return wattle_key_create(&s->key, session->scheme->id, &store, &options) == WATTLE_OK &&
           export_public_key(session, c);
}

static bool sign(bench_session *session, bench_case *c) {
    const state *s = session->state;
    return wattle_sign(c->signature, session->scheme->info.signature_size, &c->signature_len,
                       s->key, c->message, sizeof c->message, NULL) == WATTLE_OK;
}

static bool sign_online(bench_session *session, bench_case *c) {
    return bench_pooled_sign(&((state *)session->state)->pooled, session->scheme, c);
}

static bench_pool_costs pool_costs(const bench_session *session) {
    return bench_pooled_costs(&((const state *)session->state)->pooled);
}

static bool store_reserve(bench_session *session, bench_case *c) {
    (void)c;
    return bench_scratch_key_reserve(&((state *)session->state)->scratch);
}

static bool supply_key(bench_session *session, bench_case *cases, size_t count) {
    state *s = session->state;
    bool ok = true;
    const size_t pooled = bench_pooled_level(&s->pooled);
    if (pooled < count && s->leaves.end - s->leaves.next < count - pooled) {
        drop_key(s);
        ok = keygen(session, cases);
    }
    for (size_t i = 0; ok && i < count; i++) {
        ok = export_public_key(session, &cases[i]);
    }
    return ok;
}

static bool before(bench_session *session, bench_operation operation, bench_case *cases,
                   size_t count) {
    state *s = session->state;
    switch (operation) {
    case BENCH_KEYGEN:
        drop_key(s);
        return true;
    case BENCH_SIGN:
        return supply_key(session, cases, count);
    case BENCH_SIGN_ONLINE:
        return supply_key(session, cases, count) &&
               bench_pooled_fill(&s->pooled, s->key, session->scheme);
    case BENCH_STORE_RESERVE:
        return bench_scratch_key_ensure(&s->scratch, session->scheme->id, count);
    default:
        return true;
    }
}

static bool after(bench_session *session, bench_operation operation, bench_case *cases) {
    if (operation == BENCH_STORE_RESERVE) {
        return bench_scratch_key_is_stored(&((const state *)session->state)->scratch);
    }
    return operation != BENCH_KEYGEN || sign(session, cases);
}

static void close_scheme(bench_session *session) {
    state *s = session->state;
    drop_key(s);
    bench_scratch_key_remove(&s->scratch);
}

const bench_driver bench_wattle_stateful = {.state_size = sizeof(state),
                                            .close = close_scheme,
                                            .before = before,
                                            .after = after,
                                            .pool_costs = pool_costs,
                                            .calls = {
                                                [BENCH_KEYGEN] = keygen,
                                                [BENCH_SIGN] = sign,
                                                [BENCH_VERIFY] = bench_wattle_verify,
                                                [BENCH_SIGN_ONLINE] = sign_online,
                                                [BENCH_STORE_RESERVE] = store_reserve,
                                            }};
