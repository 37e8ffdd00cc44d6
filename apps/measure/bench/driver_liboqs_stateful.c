#include "measure/bench/liboqs.h"
#include "measure/bench/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const bench_symbol verifying_symbols[] = {
    BENCH_SYMBOL(OQS_SIG_STFL_alg_count), BENCH_SYMBOL(OQS_SIG_STFL_alg_identifier),
    BENCH_SYMBOL(OQS_SIG_STFL_new),       BENCH_SYMBOL(OQS_SIG_STFL_free),
    BENCH_SYMBOL(OQS_SIG_STFL_verify),    {0},
};

static const bench_symbol signing_symbols[] = {
    BENCH_SYMBOL(OQS_SIG_STFL_keygen_and_sign_supported),
    BENCH_SYMBOL(OQS_SIG_STFL_SECRET_KEY_new),
    BENCH_SYMBOL(OQS_SIG_STFL_SECRET_KEY_free),
    BENCH_SYMBOL(OQS_SIG_STFL_SECRET_KEY_SET_store_cb),
    BENCH_SYMBOL(OQS_SIG_STFL_keypair),
    BENCH_SYMBOL(OQS_SIG_STFL_sign),
    BENCH_SYMBOL(OQS_SIG_STFL_sigs_remaining),
    {0},
};

/* It has bare LMS only as HSS of one level, whose key starts with the number 1 and whose signature
 * with 0, in four bytes (RFC 8554, 6). So its bytes are kept apart from the case's; copying them
 * costs far less than one hash chain. */
enum { HSS_PREFIX_SIZE = 4 };

typedef struct state {
    const char *name;
    void *signer;
    void *secret_key;
    size_t prefix_size;
    uint8_t *public_key;
    uint8_t *signature;
} state;

static bool open_scheme(bench_session *session) {
    const functions *f = session->functions;
    const wattle_scheme_info *info = &session->scheme->info;
    state *s = session->state;
    wattle_scheme id = session->scheme->id;
    if (strncmp(info->name, "LMS-", strlen("LMS-")) == 0) {
        char name[sizeof info->name];
        (void)snprintf(name, sizeof name, "HSS-%s", info->name + strlen("LMS-"));
        s->prefix_size = wattle_scheme_find(&id, name) == WATTLE_OK ? HSS_PREFIX_SIZE : 0;
    }
    s->name = bench_liboqs_name(id, f->OQS_SIG_STFL_alg_count(), f->OQS_SIG_STFL_alg_identifier);
    s->signer = s->name != NULL ? f->OQS_SIG_STFL_new(s->name) : NULL;
    s->public_key = bench_allocate(1, s->prefix_size + info->public_key_size);
    /* Its XMSS puts the message after the signature. */
    s->signature = bench_allocate(1, s->prefix_size + info->signature_size + BENCH_MESSAGE_SIZE);
    return s->signer != NULL && s->public_key != NULL && s->signature != NULL;
}

static void drop_key(bench_session *session) {
    const functions *f = session->functions;
    state *s = session->state;
    if (s->secret_key != NULL) {
        f->OQS_SIG_STFL_SECRET_KEY_free(s->secret_key);
        s->secret_key = NULL;
    }
}

static void close_scheme(bench_session *session) {
    const functions *f = session->functions;
    const state *s = session->state;
    drop_key(session);
    f->OQS_SIG_STFL_free(s->signer);
    free(s->public_key);
    free(s->signature);
}

static int store_nothing(uint8_t *key, size_t key_len, void *context) {
    (void)key;
    (void)key_len;
    (void)context;
    return 0;
}

static void export_public_key(const bench_session *session, bench_case *c) {
    const state *s = session->state;
    memcpy(c->public_key, s->public_key + s->prefix_size, session->scheme->info.public_key_size);
}

static bool keygen(bench_session *session, bench_case *c) {
    const functions *f = session->functions;
    state *s = session->state;
    s->secret_key = f->OQS_SIG_STFL_SECRET_KEY_new(s->name);
    if (s->secret_key == NULL) {
        return false;
    }
    f->OQS_SIG_STFL_SECRET_KEY_SET_store_cb(s->secret_key, store_nothing, s);
    const bool ok = f->OQS_SIG_STFL_keypair(s->signer, s->public_key, s->secret_key) == 0;
    export_public_key(session, c);
    return ok;
}

static bool sign(bench_session *session, bench_case *c) {
    const functions *f = session->functions;
    const state *s = session->state;
    size_t len = 0;
    if (f->OQS_SIG_STFL_sign(s->signer, s->signature, &len, c->message, sizeof c->message,
                             s->secret_key) != 0 ||
        len != s->prefix_size + session->scheme->info.signature_size) {
        return false;
    }
    c->signature_len = len - s->prefix_size;
    memcpy(c->signature, s->signature + s->prefix_size, c->signature_len);
    return true;
}

static bool verify(bench_session *session, bench_case *c) {
    const functions *f = session->functions;
    const state *s = session->state;
    const uint8_t *public_key = c->public_key;
    const uint8_t *signature = c->signature;
    if (s->prefix_size > 0) {
        s->public_key[HSS_PREFIX_SIZE - 1] = 1;
        memcpy(s->public_key + HSS_PREFIX_SIZE, public_key, session->scheme->info.public_key_size);
        memcpy(s->signature + HSS_PREFIX_SIZE, signature, c->signature_len);
        public_key = s->public_key;
        signature = s->signature;
    }
    return f->OQS_SIG_STFL_verify(s->signer, c->message, sizeof c->message, signature,
                                  s->prefix_size + c->signature_len, public_key) == 0;
}

/* One leaf is left over, since its last XMSS signature does not verify. */
static bool supply_key(bench_session *session, bench_case *cases, size_t count) {
    const functions *f = session->functions;
    const state *s = session->state;
    unsigned long long remaining = 0;
    if (s->secret_key == NULL ||
        f->OQS_SIG_STFL_sigs_remaining(s->signer, &remaining, s->secret_key) != 0 ||
        remaining <= count) {
        drop_key(session);
        if (!keygen(session, cases)) {
            return false;
        }
    }
    for (size_t i = 0; i < count; i++) {
        export_public_key(session, &cases[i]);
    }
    return true;
}

static bool before(bench_session *session, bench_operation operation, bench_case *cases,
                   size_t count) {
    if (operation == BENCH_SIGN) {
        return supply_key(session, cases, count);
    }
    drop_key(session);
    return true;
}

static bool after(bench_session *session, bench_operation operation, bench_case *cases) {
    return operation != BENCH_KEYGEN || sign(session, cases);
}

static const bench_driver verifying = {.state_size = sizeof(state),
                                       .open = open_scheme,
                                       .close = close_scheme,
                                       .calls = {[BENCH_VERIFY] = verify}};

static const bench_driver signing = {
    .state_size = sizeof(state),
    .open = open_scheme,
    .close = close_scheme,
    .before = before,
    .after = after,
    .calls = {[BENCH_KEYGEN] = keygen, [BENCH_SIGN] = sign, [BENCH_VERIFY] = verify}};

/* Unless it was built with a special option, it only verifies. */
const bench_driver *bench_liboqs_stateful(functions *f, void *handle) {
    if (bench_peer_bind(f, handle, verifying_symbols) != NULL) {
        return NULL;
    }
    const bool signs = bench_peer_bind(f, handle, signing_symbols) == NULL &&
                       f->OQS_SIG_STFL_keygen_and_sign_supported();
    return signs ? &signing : &verifying;
}
