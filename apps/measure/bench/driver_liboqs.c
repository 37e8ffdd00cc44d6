#include "kit/report.h"
#include "measure/bench/liboqs.h"
#include "measure/bench/memory.h"

#include <string.h>

static const bench_symbol symbols[] = {
    BENCH_SYMBOL(OQS_init),
    BENCH_SYMBOL(OQS_version),
    BENCH_SYMBOL(OQS_KEM_alg_count),
    BENCH_SYMBOL(OQS_KEM_alg_identifier),
    BENCH_SYMBOL(OQS_KEM_new),
    BENCH_SYMBOL(OQS_KEM_free),
    BENCH_SYMBOL(OQS_KEM_keypair),
    BENCH_SYMBOL(OQS_KEM_encaps),
    BENCH_SYMBOL(OQS_KEM_decaps),
    BENCH_SYMBOL(OQS_SIG_alg_count),
    BENCH_SYMBOL(OQS_SIG_alg_identifier),
    BENCH_SYMBOL(OQS_SIG_new),
    BENCH_SYMBOL(OQS_SIG_free),
    BENCH_SYMBOL(OQS_SIG_keypair),
    BENCH_SYMBOL(OQS_SIG_sign),
    BENCH_SYMBOL(OQS_SIG_verify),
    {0},
};

/* One of the two. */
typedef struct state {
    void *kem;
    void *signer;
} state;

const char *bench_liboqs_name(wattle_scheme scheme, int count, const char *(*name_at)(size_t)) {
    for (int i = 0; i < count; i++) {
        const char *name = name_at((size_t)i);
        wattle_scheme found = 0;
        if (wattle_scheme_find_liboqs(&found, name) == WATTLE_OK && found == scheme) {
            return name;
        }
    }
    return NULL;
}

static bool open_scheme(bench_session *session) {
    const functions *f = session->functions;
    const wattle_scheme id = session->scheme->id;
    const char *kem = bench_liboqs_name(id, f->OQS_KEM_alg_count(), f->OQS_KEM_alg_identifier);
    const char *signer = bench_liboqs_name(id, f->OQS_SIG_alg_count(), f->OQS_SIG_alg_identifier);
    state *s = session->state;
    s->kem = kem != NULL ? f->OQS_KEM_new(kem) : NULL;
    s->signer = signer != NULL ? f->OQS_SIG_new(signer) : NULL;
    return s->kem != NULL || s->signer != NULL;
}

static void close_scheme(bench_session *session) {
    const functions *f = session->functions;
    const state *s = session->state;
    f->OQS_KEM_free(s->kem);
    f->OQS_SIG_free(s->signer);
}

static bool keygen(bench_session *session, bench_case *c) {
    const functions *f = session->functions;
    const state *s = session->state;
    return s->kem != NULL ? f->OQS_KEM_keypair(s->kem, c->public_key, c->secret_key) == 0
                          : f->OQS_SIG_keypair(s->signer, c->public_key, c->secret_key) == 0;
}

static bool sign(bench_session *session, bench_case *c) {
    const functions *f = session->functions;
    const state *s = session->state;
    return f->OQS_SIG_sign(s->signer, c->signature, &c->signature_len, c->message,
                           sizeof c->message, c->secret_key) == 0;
}

static bool verify(bench_session *session, bench_case *c) {
    const functions *f = session->functions;
    const state *s = session->state;
    return f->OQS_SIG_verify(s->signer, c->message, sizeof c->message, c->signature,
                             c->signature_len, c->public_key) == 0;
}

static bool encap(bench_session *session, bench_case *c) {
    const functions *f = session->functions;
    const state *s = session->state;
    return f->OQS_KEM_encaps(s->kem, c->ciphertext, c->shared_secret, c->public_key) == 0;
}

static bool decap(bench_session *session, bench_case *c) {
    const functions *f = session->functions;
    const state *s = session->state;
    return f->OQS_KEM_decaps(s->kem, c->shared_secret, c->ciphertext, c->secret_key) == 0;
}

static const bench_driver stateless = {.state_size = sizeof(state),
                                       .open = open_scheme,
                                       .close = close_scheme,
                                       .calls = {
                                           [BENCH_KEYGEN] = keygen,
                                           [BENCH_SIGN] = sign,
                                           [BENCH_VERIFY] = verify,
                                           [BENCH_ENCAP] = encap,
                                           [BENCH_DECAP] = decap,
                                       }};

bool bench_liboqs_load(bench_library *library, void *handle) {
    functions *f = bench_allocate(1, sizeof *f);
    library->functions = f;
    if (f == NULL) {
        return false;
    }
    const char *missing = bench_peer_bind(f, handle, symbols);
    if (missing != NULL) {
        return app_fail("%s lacks %s, which a liboqs should have", library->path, missing);
    }
    /* Without this it neither detects the CPU ahead of time nor caches libcrypto's algorithms. */
    f->OQS_init();
    (void)snprintf(library->name, sizeof library->name, "liboqs");
    library->version = f->OQS_version();
    library->stateless = &stateless;
    library->stateful = bench_liboqs_stateful(f, handle);
    return true;
}
