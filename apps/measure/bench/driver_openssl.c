#include "kit/report.h"
#include "measure/bench/memory.h"
#include "measure/bench/peer.h"

/* OSSL_PARAM and the constants that go with it are fixed in OpenSSL's ABI. */
typedef struct parameter {
    const char *name;
    unsigned type;
    void *data;
    size_t size;
    size_t returned_size;
} parameter;

enum { OCTET_STRING = 5, SELECT_PUBLIC = 0x86, SELECT_PAIR = 0x87, VERSION_STRING = 6 };
enum { FIRST_POST_QUANTUM_VERSION = 0x30500000 };

/* One is success. */
typedef struct functions {
    unsigned long (*OpenSSL_version_num)(void);
    const char *(*OpenSSL_version)(int);
    void *(*EVP_PKEY_CTX_new_from_name)(void *, const char *, const char *);
    void *(*EVP_PKEY_CTX_new_from_pkey)(void *, void *, const char *);
    void (*EVP_PKEY_CTX_free)(void *);
    void (*EVP_PKEY_free)(void *);
    void *(*EVP_SIGNATURE_fetch)(void *, const char *, const char *);
    void (*EVP_SIGNATURE_free)(void *);
    int (*EVP_PKEY_keygen_init)(void *);
    int (*EVP_PKEY_generate)(void *, void **);
    int (*EVP_PKEY_get_octet_string_param)(const void *, const char *, uint8_t *, size_t, size_t *);
    int (*EVP_PKEY_fromdata_init)(void *);
    int (*EVP_PKEY_fromdata)(void *, void **, int, parameter *);
    int (*EVP_PKEY_sign)(void *, uint8_t *, size_t *, const uint8_t *, size_t);
    int (*EVP_PKEY_verify)(void *, const uint8_t *, size_t, const uint8_t *, size_t);
    int (*EVP_PKEY_encapsulate_init)(void *, const parameter *);
    int (*EVP_PKEY_encapsulate)(void *, uint8_t *, size_t *, uint8_t *, size_t *);
    int (*EVP_PKEY_decapsulate_init)(void *, const parameter *);
    int (*EVP_PKEY_decapsulate)(void *, uint8_t *, size_t *, const uint8_t *, size_t);
    int (*EVP_PKEY_sign_message_init)(void *, void *, const parameter *);
    int (*EVP_PKEY_verify_message_init)(void *, void *, const parameter *);
} functions;

static const bench_symbol symbols[] = {
    BENCH_SYMBOL(OpenSSL_version_num),
    BENCH_SYMBOL(OpenSSL_version),
    BENCH_SYMBOL(EVP_PKEY_CTX_new_from_name),
    BENCH_SYMBOL(EVP_PKEY_CTX_new_from_pkey),
    BENCH_SYMBOL(EVP_PKEY_CTX_free),
    BENCH_SYMBOL(EVP_PKEY_free),
    BENCH_SYMBOL(EVP_SIGNATURE_fetch),
    BENCH_SYMBOL(EVP_SIGNATURE_free),
    BENCH_SYMBOL(EVP_PKEY_keygen_init),
    BENCH_SYMBOL(EVP_PKEY_generate),
    BENCH_SYMBOL(EVP_PKEY_get_octet_string_param),
    BENCH_SYMBOL(EVP_PKEY_fromdata_init),
    BENCH_SYMBOL(EVP_PKEY_fromdata),
    BENCH_SYMBOL(EVP_PKEY_sign),
    BENCH_SYMBOL(EVP_PKEY_verify),
    BENCH_SYMBOL(EVP_PKEY_encapsulate_init),
    BENCH_SYMBOL(EVP_PKEY_encapsulate),
    BENCH_SYMBOL(EVP_PKEY_decapsulate_init),
    BENCH_SYMBOL(EVP_PKEY_decapsulate),
    BENCH_SYMBOL(EVP_PKEY_sign_message_init),
    BENCH_SYMBOL(EVP_PKEY_verify_message_init),
    {0},
};

/* All that does not depend on the key is set up once, as a careful user would. */
typedef struct state {
    void *generator;
    void *importer;
    void *signature_algorithm;
    void *keyed; /* a context that holds the current key */
} state;

static bool open_scheme(bench_session *session) {
    const functions *f = session->functions;
    const wattle_scheme_info *info = &session->scheme->info;
    state *s = session->state;
    s->generator = f->EVP_PKEY_CTX_new_from_name(NULL, info->name, NULL);
    s->importer = f->EVP_PKEY_CTX_new_from_name(NULL, info->name, NULL);
    if ((info->abilities & WATTLE_CAN_SIGN) != 0) {
        s->signature_algorithm = f->EVP_SIGNATURE_fetch(NULL, info->name, NULL);
    }
    return s->generator != NULL && s->importer != NULL &&
           f->EVP_PKEY_keygen_init(s->generator) == 1 &&
           f->EVP_PKEY_fromdata_init(s->importer) == 1;
}

static void drop_key(bench_session *session) {
    const functions *f = session->functions;
    state *s = session->state;
    f->EVP_PKEY_CTX_free(s->keyed);
    s->keyed = NULL;
}

static void close_scheme(bench_session *session) {
    const functions *f = session->functions;
    const state *s = session->state;
    drop_key(session);
    f->EVP_PKEY_CTX_free(s->generator);
    f->EVP_PKEY_CTX_free(s->importer);
    f->EVP_SIGNATURE_free(s->signature_algorithm);
}

static bool take_key(bench_session *session, bench_operation operation, const bench_case *c) {
    const functions *f = session->functions;
    const wattle_scheme_info *info = &session->scheme->info;
    state *s = session->state;
    const bool secret = bench_needs_secret_key(operation);
    parameter parameters[2] = {{secret ? "priv" : "pub", OCTET_STRING,
                                secret ? c->secret_key : c->public_key,
                                secret ? info->secret_key_size : info->public_key_size, SIZE_MAX}};
    void *key = NULL;
    drop_key(session);
    if (f->EVP_PKEY_fromdata(s->importer, &key, secret ? SELECT_PAIR : SELECT_PUBLIC, parameters) ==
        1) {
        s->keyed = f->EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);
    }
    f->EVP_PKEY_free(key);
    if (s->keyed == NULL) {
        return false;
    }
    switch (bench_plain_form(operation)) {
    case BENCH_ENCAP:
        return f->EVP_PKEY_encapsulate_init(s->keyed, NULL) == 1;
    case BENCH_DECAP:
        return f->EVP_PKEY_decapsulate_init(s->keyed, NULL) == 1;
    default:
        /* Signing and verifying must begin anew for each message. */
        return true;
    }
}

static bool keygen(bench_session *session, bench_case *c) {
    const functions *f = session->functions;
    const wattle_scheme_info *info = &session->scheme->info;
    const state *s = session->state;
    void *key = NULL;
    size_t len = 0;
    const bool ok = f->EVP_PKEY_generate(s->generator, &key) == 1 &&
                    f->EVP_PKEY_get_octet_string_param(key, "pub", c->public_key,
                                                       info->public_key_size, &len) == 1 &&
                    f->EVP_PKEY_get_octet_string_param(key, "priv", c->secret_key,
                                                       info->secret_key_size, &len) == 1;
    f->EVP_PKEY_free(key);
    return ok;
}

static bool sign_prepared(bench_session *session, bench_case *c) {
    const functions *f = session->functions;
    const state *s = session->state;
    c->signature_len = session->scheme->info.signature_size;
    return f->EVP_PKEY_sign_message_init(s->keyed, s->signature_algorithm, NULL) == 1 &&
           f->EVP_PKEY_sign(s->keyed, c->signature, &c->signature_len, c->message,
                            sizeof c->message) == 1;
}

static bool verify_prepared(bench_session *session, bench_case *c) {
    const functions *f = session->functions;
    const state *s = session->state;
    return f->EVP_PKEY_verify_message_init(s->keyed, s->signature_algorithm, NULL) == 1 &&
           f->EVP_PKEY_verify(s->keyed, c->signature, c->signature_len, c->message,
                              sizeof c->message) == 1;
}

static bool encap_prepared(bench_session *session, bench_case *c) {
    const functions *f = session->functions;
    const state *s = session->state;
    size_t ciphertext_len = session->scheme->info.ciphertext_size;
    size_t secret_len = session->scheme->info.shared_secret_size;
    return f->EVP_PKEY_encapsulate(s->keyed, c->ciphertext, &ciphertext_len, c->shared_secret,
                                   &secret_len) == 1;
}

static bool decap_prepared(bench_session *session, bench_case *c) {
    const functions *f = session->functions;
    const state *s = session->state;
    size_t secret_len = session->scheme->info.shared_secret_size;
    return f->EVP_PKEY_decapsulate(s->keyed, c->shared_secret, &secret_len, c->ciphertext,
                                   session->scheme->info.ciphertext_size) == 1;
}

static bool sign(bench_session *session, bench_case *c) {
    return take_key(session, BENCH_SIGN, c) && sign_prepared(session, c);
}

static bool verify(bench_session *session, bench_case *c) {
    return take_key(session, BENCH_VERIFY, c) && verify_prepared(session, c);
}

static bool encap(bench_session *session, bench_case *c) {
    return take_key(session, BENCH_ENCAP, c) && encap_prepared(session, c);
}

static bool decap(bench_session *session, bench_case *c) {
    return take_key(session, BENCH_DECAP, c) && decap_prepared(session, c);
}

static bool before(bench_session *session, bench_operation operation, bench_case *cases,
                   size_t count) {
    (void)count;
    return !bench_is_prepared(operation) || take_key(session, operation, cases);
}

static const bench_driver stateless = {.state_size = sizeof(state),
                                       .open = open_scheme,
                                       .close = close_scheme,
                                       .before = before,
                                       .calls = {
                                           [BENCH_KEYGEN] = keygen,
                                           [BENCH_SIGN] = sign,
                                           [BENCH_VERIFY] = verify,
                                           [BENCH_ENCAP] = encap,
                                           [BENCH_DECAP] = decap,
                                           [BENCH_SIGN_PREPARED] = sign_prepared,
                                           [BENCH_VERIFY_PREPARED] = verify_prepared,
                                           [BENCH_ENCAP_PREPARED] = encap_prepared,
                                           [BENCH_DECAP_PREPARED] = decap_prepared,
                                       }};

bool bench_openssl_load(bench_library *library, void *handle) {
    functions *f = bench_allocate(1, sizeof *f);
    library->functions = f;
    if (f == NULL) {
        return false;
    }
    const char *missing = bench_peer_bind(f, handle, symbols);
    if (f->OpenSSL_version != NULL && f->OpenSSL_version_num() < FIRST_POST_QUANTUM_VERSION) {
        return app_fail("%s is %s; the post-quantum schemes need OpenSSL 3.5 or later",
                        library->path, f->OpenSSL_version(0));
    }
    if (missing != NULL || f->OpenSSL_version == NULL) {
        return app_fail("%s lacks %s, which a libcrypto should have", library->path, missing);
    }
    (void)snprintf(library->name, sizeof library->name, "openssl");
    library->version = f->OpenSSL_version(VERSION_STRING);
    library->caveat = "checks a lattice secret key in full whenever it reads one, so its sign and "
                      "decap do more than ours; the -prepared rows compare like with like";
    library->stateless = &stateless;
    return true;
}
