#include "measure/bench/driver.h"

typedef struct state {
    wattle_key *key;     /* prepared, but for the call that imports it */
    bench_pooled pooled; /* for that key */
    wattle_batch_item batch[BENCH_MOST_BATCH];
    size_t batch_size;
} state;

static const wattle_options any_standing = {.flags = WATTLE_ALLOW_BROKEN};

static bool keygen(bench_session *session, bench_case *c) {
    const bench_scheme *s = session->scheme;
    return wattle_key_generate_raw(c->public_key, s->info.public_key_size, c->secret_key,
                                   s->info.secret_key_size, s->id, &any_standing) == WATTLE_OK;
}

static bool sign(bench_session *session, bench_case *c) {
    const bench_scheme *s = session->scheme;
    return wattle_sign_raw(c->signature, s->info.signature_size, &c->signature_len, s->id,
                           c->secret_key, s->info.secret_key_size, c->message, sizeof c->message,
                           &any_standing) == WATTLE_OK;
}

bool bench_wattle_verify(bench_session *session, bench_case *c) {
    return bench_case_is_correct(c, session->scheme, BENCH_SIGN, NULL);
}

static bool encap(bench_session *session, bench_case *c) {
    const bench_scheme *s = session->scheme;
    return wattle_encap_raw(c->ciphertext, s->info.ciphertext_size, c->shared_secret,
                            s->info.shared_secret_size, s->id, c->public_key,
                            s->info.public_key_size, NULL) == WATTLE_OK;
}

static bool decap(bench_session *session, bench_case *c) {
    const bench_scheme *s = session->scheme;
    return wattle_decap_raw(c->shared_secret, s->info.shared_secret_size, s->id, c->secret_key,
                            s->info.secret_key_size, c->ciphertext, s->info.ciphertext_size,
                            NULL) == WATTLE_OK;
}

static const wattle_key *held_key(const bench_session *session) {
    return ((const state *)session->state)->key;
}

static bool sign_with_key(bench_session *session, bench_case *c) {
    return wattle_sign(c->signature, session->scheme->info.signature_size, &c->signature_len,
                       held_key(session), c->message, sizeof c->message,
                       &any_standing) == WATTLE_OK;
}

static bool sign_online(bench_session *session, bench_case *c) {
    return bench_pooled_sign(&((state *)session->state)->pooled, session->scheme, c);
}

static bench_pool_costs pool_costs(const bench_session *session) {
    return bench_pooled_costs(&((const state *)session->state)->pooled);
}

static bool verify_with_key(bench_session *session, bench_case *c) {
    return wattle_verify(held_key(session), c->signature, c->signature_len, c->message,
                         sizeof c->message, NULL) == WATTLE_OK;
}

static bool encap_with_key(bench_session *session, bench_case *c) {
    const wattle_scheme_info *info = &session->scheme->info;
    return wattle_encap(c->ciphertext, info->ciphertext_size, c->shared_secret,
                        info->shared_secret_size, held_key(session), NULL) == WATTLE_OK;
}

static bool decap_with_key(bench_session *session, bench_case *c) {
    const wattle_scheme_info *info = &session->scheme->info;
    return wattle_decap(c->shared_secret, info->shared_secret_size, held_key(session),
                        c->ciphertext, info->ciphertext_size, NULL) == WATTLE_OK;
}

static bool verify_batch(bench_session *session, bench_case *c) {
    (void)c;
    const state *s = session->state;
    wattle_status verdicts[BENCH_MOST_BATCH];
    return wattle_verify_batch(verdicts, s->batch, s->batch_size) == WATTLE_OK;
}

static void drop_key(bench_session *session) {
    state *s = session->state;
    bench_pooled_drop(&s->pooled);
    wattle_key_free(s->key);
    s->key = NULL;
}

static bool import(wattle_key **key, const bench_scheme *scheme, const bench_case *c, bool secret) {
    return (secret ? wattle_key_import(key, scheme->id, WATTLE_KEY_SECRET, c->secret_key,
                                       scheme->info.secret_key_size)
                   : wattle_key_import(key, scheme->id, WATTLE_KEY_PUBLIC, c->public_key,
                                       scheme->info.public_key_size)) == WATTLE_OK;
}

static bool prepare(bench_session *session, const bench_case *c, bool secret) {
    state *s = session->state;
    wattle_key *key = NULL;
    drop_key(session);
    const bool ok =
        import(&key, session->scheme, c, secret) && wattle_key_prepare(&s->key, key) == WATTLE_OK;
    wattle_key_free(key);
    return ok;
}

/* A key object's whole life: it is imported, used once, and freed. */
static bool use_once(bench_session *session, bench_case *c, bool secret, bench_call *call) {
    state *s = session->state;
    const bool ok = import(&s->key, session->scheme, c, secret) && call(session, c);
    drop_key(session);
    return ok;
}

static bool sign_imported(bench_session *session, bench_case *c) {
    return use_once(session, c, true, sign_with_key);
}

static bool verify_imported(bench_session *session, bench_case *c) {
    return use_once(session, c, false, verify_with_key);
}

static bool encap_imported(bench_session *session, bench_case *c) {
    return use_once(session, c, false, encap_with_key);
}

static bool decap_imported(bench_session *session, bench_case *c) {
    return use_once(session, c, true, decap_with_key);
}

static void gather_batch(bench_session *session, const bench_case *cases, size_t count) {
    state *s = session->state;
    s->batch_size = count;
    for (size_t i = 0; i < count; i++) {
        s->batch[i] = (wattle_batch_item){.scheme = session->scheme->id,
                                          .public_key = cases[i].public_key,
                                          .public_key_len = session->scheme->info.public_key_size,
                                          .signature = cases[i].signature,
                                          .signature_len = cases[i].signature_len,
                                          .message = cases[i].message,
                                          .message_len = sizeof cases[i].message};
    }
}

static bool before(bench_session *session, bench_operation operation, bench_case *cases,
                   size_t count) {
    if (operation == BENCH_SIGN_ONLINE) {
        state *s = session->state;
        return (s->pooled.pool != NULL || prepare(session, cases, true)) &&
               bench_pooled_fill(&s->pooled, s->key, session->scheme);
    }
    drop_key(session);
    if (operation == BENCH_VERIFY_BATCH) {
        gather_batch(session, cases, count);
    }
    return !bench_is_prepared(operation) ||
           prepare(session, cases, bench_needs_secret_key(operation));
}

static const bench_driver stateless = {.state_size = sizeof(state),
                                       .close = drop_key,
                                       .before = before,
                                       .pool_costs = pool_costs,
                                       .calls = {
                                           [BENCH_KEYGEN] = keygen,
                                           [BENCH_SIGN] = sign,
                                           [BENCH_VERIFY] = bench_wattle_verify,
                                           [BENCH_ENCAP] = encap,
                                           [BENCH_DECAP] = decap,
                                           [BENCH_SIGN_PREPARED] = sign_with_key,
                                           [BENCH_VERIFY_PREPARED] = verify_with_key,
                                           [BENCH_ENCAP_PREPARED] = encap_with_key,
                                           [BENCH_DECAP_PREPARED] = decap_with_key,
                                           [BENCH_SIGN_IMPORTED] = sign_imported,
                                           [BENCH_VERIFY_IMPORTED] = verify_imported,
                                           [BENCH_ENCAP_IMPORTED] = encap_imported,
                                           [BENCH_DECAP_IMPORTED] = decap_imported,
                                           [BENCH_VERIFY_BATCH] = verify_batch,
                                           [BENCH_SIGN_ONLINE] = sign_online,
                                       }};

const bench_library bench_wattle = {.name = "wattle",
                                    .version = WATTLE_VERSION,
                                    .stateless = &stateless,
                                    .stateful = &bench_wattle_stateful};
