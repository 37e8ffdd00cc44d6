/* AWS-LC has ML-KEM and ML-DSA only behind key objects, which hold nothing but the raw bytes. So
 * that it is seen at its best, making those objects and reading them out is not timed. */
#include "kit/report.h"
#include "measure/bench/memory.h"
#include "measure/bench/peer.h"
#include "measure/bench/rounds.h"

#include <string.h>

/* Its object identifiers' numbers are fixed in its ABI. */
enum { NID_KEM = 970, NID_PQDSA = 993, VERSION_TEXT = 0 };

static const struct {
    wattle_scheme scheme;
    int nid;
} sets[] = {{WATTLE_ML_KEM_512, 988}, {WATTLE_ML_KEM_768, 989}, {WATTLE_ML_KEM_1024, 990},
            {WATTLE_ML_DSA_44, 994},  {WATTLE_ML_DSA_65, 995},  {WATTLE_ML_DSA_87, 996}};

typedef void *key_reader(int nid, const uint8_t *bytes, size_t len);

/* One is success. */
typedef struct functions {
    const char *(*OpenSSL_version)(int);
    void *(*EVP_PKEY_CTX_new_id)(int, void *);
    void *(*EVP_PKEY_CTX_new)(void *, void *);
    void (*EVP_PKEY_CTX_free)(void *);
    void (*EVP_PKEY_free)(void *);
    void *(*EVP_MD_CTX_new)(void);
    void (*EVP_MD_CTX_free)(void *);
    int (*EVP_PKEY_CTX_kem_set_params)(void *, int);
    int (*EVP_PKEY_CTX_pqdsa_set_params)(void *, int);
    int (*EVP_PKEY_keygen_init)(void *);
    int (*EVP_PKEY_keygen)(void *, void **);
    int (*EVP_PKEY_get_raw_public_key)(const void *, uint8_t *, size_t *);
    int (*EVP_PKEY_get_raw_private_key)(const void *, uint8_t *, size_t *);
    key_reader *EVP_PKEY_kem_new_raw_public_key;
    key_reader *EVP_PKEY_kem_new_raw_secret_key;
    key_reader *EVP_PKEY_pqdsa_new_raw_public_key;
    key_reader *EVP_PKEY_pqdsa_new_raw_private_key;
    int (*EVP_PKEY_encapsulate)(void *, uint8_t *, size_t *, uint8_t *, size_t *);
    int (*EVP_PKEY_decapsulate)(void *, uint8_t *, size_t *, const uint8_t *, size_t);
    int (*EVP_DigestSignInit)(void *, void **, const void *, void *, void *);
    int (*EVP_DigestVerifyInit)(void *, void **, const void *, void *, void *);
    int (*EVP_DigestSign)(void *, uint8_t *, size_t *, const uint8_t *, size_t);
    int (*EVP_DigestVerify)(void *, const uint8_t *, size_t, const uint8_t *, size_t);
} functions;

static const bench_symbol symbols[] = {
    BENCH_SYMBOL(OpenSSL_version),
    BENCH_SYMBOL(EVP_PKEY_CTX_new_id),
    BENCH_SYMBOL(EVP_PKEY_CTX_new),
    BENCH_SYMBOL(EVP_PKEY_CTX_free),
    BENCH_SYMBOL(EVP_PKEY_free),
    BENCH_SYMBOL(EVP_MD_CTX_new),
    BENCH_SYMBOL(EVP_MD_CTX_free),
    BENCH_SYMBOL(EVP_PKEY_CTX_kem_set_params),
    BENCH_SYMBOL(EVP_PKEY_CTX_pqdsa_set_params),
    BENCH_SYMBOL(EVP_PKEY_keygen_init),
    BENCH_SYMBOL(EVP_PKEY_keygen),
    BENCH_SYMBOL(EVP_PKEY_get_raw_public_key),
    BENCH_SYMBOL(EVP_PKEY_get_raw_private_key),
    BENCH_SYMBOL(EVP_PKEY_kem_new_raw_public_key),
    BENCH_SYMBOL(EVP_PKEY_kem_new_raw_secret_key),
    BENCH_SYMBOL(EVP_PKEY_pqdsa_new_raw_public_key),
    BENCH_SYMBOL(EVP_PKEY_pqdsa_new_raw_private_key),
    BENCH_SYMBOL(EVP_PKEY_encapsulate),
    BENCH_SYMBOL(EVP_PKEY_decapsulate),
    BENCH_SYMBOL(EVP_DigestSignInit),
    BENCH_SYMBOL(EVP_DigestVerifyInit),
    BENCH_SYMBOL(EVP_DigestSign),
    BENCH_SYMBOL(EVP_DigestVerify),
    {0},
};

/* One case's key, and a context of one kind that holds it. */
typedef struct keyed {
    void *key;
    void *kem;
    void *signer;
} keyed;

typedef struct state {
    int nid;
    void *generator;
    const bench_case *cases; /* the round's */
    size_t count;
    keyed keys[BENCH_MOST_BATCH];
} state;

_Static_assert((int)BENCH_MOST_CALLS <= BENCH_MOST_BATCH, "no round has more cases than a batch");

static bool signs(const bench_session *session) {
    return (session->scheme->info.abilities & WATTLE_CAN_SIGN) != 0;
}

static bool open_scheme(bench_session *session) {
    const functions *f = session->functions;
    state *s = session->state;
    for (size_t i = 0; i < sizeof sets / sizeof sets[0]; i++) {
        s->nid = sets[i].scheme == session->scheme->id ? sets[i].nid : s->nid;
    }
    s->generator = f->EVP_PKEY_CTX_new_id(signs(session) ? NID_PQDSA : NID_KEM, NULL);
    return s->nid != 0 && s->generator != NULL &&
           (signs(session) ? f->EVP_PKEY_CTX_pqdsa_set_params
                           : f->EVP_PKEY_CTX_kem_set_params)(s->generator, s->nid) == 1 &&
           f->EVP_PKEY_keygen_init(s->generator) == 1;
}

static void drop_keys(bench_session *session) {
    const functions *f = session->functions;
    state *s = session->state;
    for (keyed *k = s->keys; k < s->keys + s->count; k++) {
        f->EVP_MD_CTX_free(k->signer);
        f->EVP_PKEY_CTX_free(k->kem);
        f->EVP_PKEY_free(k->key);
        *k = (keyed){0};
    }
}

static void close_scheme(bench_session *session) {
    const functions *f = session->functions;
    drop_keys(session);
    f->EVP_PKEY_CTX_free(((state *)session->state)->generator);
}

static keyed *key_of(const bench_session *session, const bench_case *c) {
    state *s = session->state;
    return &s->keys[c - s->cases];
}

static bool take_key(const bench_session *session, bool secret, const bench_case *c) {
    const functions *f = session->functions;
    const wattle_scheme_info *info = &session->scheme->info;
    key_reader *const readers[2][2] = {
        {f->EVP_PKEY_kem_new_raw_public_key, f->EVP_PKEY_kem_new_raw_secret_key},
        {f->EVP_PKEY_pqdsa_new_raw_public_key, f->EVP_PKEY_pqdsa_new_raw_private_key}};
    keyed *k = key_of(session, c);
    k->key = readers[signs(session)][secret](
        ((const state *)session->state)->nid, secret ? c->secret_key : c->public_key,
        secret ? info->secret_key_size : info->public_key_size);
    if (k->key == NULL) {
        return false;
    }
    if (!signs(session)) {
        k->kem = f->EVP_PKEY_CTX_new(k->key, NULL);
        return k->kem != NULL;
    }
    k->signer = f->EVP_MD_CTX_new();
    return k->signer != NULL && (secret ? f->EVP_DigestSignInit : f->EVP_DigestVerifyInit)(
                                    k->signer, NULL, NULL, NULL, k->key) == 1;
}

static bool before(bench_session *session, bench_operation operation, bench_case *cases,
                   size_t count) {
    state *s = session->state;
    drop_keys(session);
    s->cases = cases;
    s->count = count;
    bool ok = true;
    for (size_t i = 0; ok && operation != BENCH_KEYGEN && i < count; i++) {
        ok = take_key(session, bench_needs_secret_key(operation), &cases[i]);
    }
    return ok;
}

static bool after(bench_session *session, bench_operation operation, bench_case *cases) {
    const functions *f = session->functions;
    const state *s = session->state;
    bool ok = true;
    for (size_t i = 0; ok && operation == BENCH_KEYGEN && i < s->count; i++) {
        const void *key = s->keys[i].key;
        size_t public_len = session->scheme->info.public_key_size;
        size_t secret_len = session->scheme->info.secret_key_size;
        ok = f->EVP_PKEY_get_raw_public_key(key, cases[i].public_key, &public_len) == 1 &&
             f->EVP_PKEY_get_raw_private_key(key, cases[i].secret_key, &secret_len) == 1;
    }
    return ok;
}

static bool keygen(bench_session *session, bench_case *c) {
    const functions *f = session->functions;
    const state *s = session->state;
    return f->EVP_PKEY_keygen(s->generator, &key_of(session, c)->key) == 1;
}

static bool sign(bench_session *session, bench_case *c) {
    const functions *f = session->functions;
    c->signature_len = session->scheme->info.signature_size;
    return f->EVP_DigestSign(key_of(session, c)->signer, c->signature, &c->signature_len,
                             c->message, sizeof c->message) == 1;
}

static bool verify(bench_session *session, bench_case *c) {
    const functions *f = session->functions;
    return f->EVP_DigestVerify(key_of(session, c)->signer, c->signature, c->signature_len,
                               c->message, sizeof c->message) == 1;
}

static bool encap(bench_session *session, bench_case *c) {
    const functions *f = session->functions;
    size_t ciphertext_len = session->scheme->info.ciphertext_size;
    size_t secret_len = session->scheme->info.shared_secret_size;
    return f->EVP_PKEY_encapsulate(key_of(session, c)->kem, c->ciphertext, &ciphertext_len,
                                   c->shared_secret, &secret_len) == 1;
}

static bool decap(bench_session *session, bench_case *c) {
    const functions *f = session->functions;
    size_t secret_len = session->scheme->info.shared_secret_size;
    return f->EVP_PKEY_decapsulate(key_of(session, c)->kem, c->shared_secret, &secret_len,
                                   c->ciphertext, session->scheme->info.ciphertext_size) == 1;
}

static const bench_driver stateless = {.state_size = sizeof(state),
                                       .open = open_scheme,
                                       .close = close_scheme,
                                       .before = before,
                                       .after = after,
                                       .calls = {
                                           [BENCH_KEYGEN] = keygen,
                                           [BENCH_SIGN] = sign,
                                           [BENCH_VERIFY] = verify,
                                           [BENCH_ENCAP] = encap,
                                           [BENCH_DECAP] = decap,
                                       }};

bool bench_awslc_load(bench_library *library, void *handle) {
    functions *f = bench_allocate(1, sizeof *f);
    library->functions = f;
    if (f == NULL) {
        return false;
    }
    const char *missing = bench_peer_bind(f, handle, symbols);
    if (missing != NULL) {
        return app_fail("%s lacks %s, which an AWS-LC with ML-KEM and ML-DSA has", library->path,
                        missing);
    }
    (void)snprintf(library->name, sizeof library->name, "aws-lc");
    /* The text is "AWS-LC 5.5.0". */
    const char *text = f->OpenSSL_version(VERSION_TEXT);
    library->version = text + strcspn(text, "0123456789");
    library->stateless = &stateless;
    return true;
}
