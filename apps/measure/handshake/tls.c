/* The server has a certificate from a root of the same kind, which the client trusts and checks.
 * All else is libssl's default, session tickets included. */
#include "kit/clock.h"
#include "kit/report.h"
#include "measure/handshake/measures.h"

#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <string.h>
#include <strings.h>

#define HYBRID "X25519MLKEM768"
#define HOST "localhost"

enum { CLIENT, SERVER };
enum { HANDSHAKES_IN_A_ROUND = 16, MOST_FLIGHTS = 4, PIPE_SIZE = 32768, DAY = 86400 };

typedef struct setup {
    const char *group, *certificate;
    bool on_wattle;
} setup;

/* The first is the classical one, and each on Wattle follows its stock counterpart. */
static const setup setups[] = {{"X25519", "P-256", false},
                               {HYBRID, "P-256", false},
                               {HYBRID, "P-256", true},
                               {HYBRID, "ML-DSA-65", false},
                               {HYBRID, "ML-DSA-65", true}};
enum { SETUPS = sizeof setups / sizeof *setups };

typedef struct endpoints {
    const setup *setup;
    SSL_CTX *context[SIDES];
} endpoints;

static bool is_classical(const char *certificate) {
    return strcmp(certificate, "P-256") == 0;
}

static EVP_PKEY *make_key(OSSL_LIB_CTX *library, const char *kind) {
    EVP_PKEY_CTX *context =
        EVP_PKEY_CTX_new_from_name(library, is_classical(kind) ? "EC" : kind, NULL);
    EVP_PKEY *key = NULL;
    if (context != NULL && EVP_PKEY_keygen_init(context) == 1 &&
        (!is_classical(kind) || EVP_PKEY_CTX_set_group_name(context, kind) == 1)) {
        EVP_PKEY_generate(context, &key);
    }
    EVP_PKEY_CTX_free(context);
    return key;
}

static bool set_name(X509 *certificate, int (*set)(X509 *, const X509_NAME *), const char *text) {
    X509_NAME *name = X509_NAME_new();
    const bool ok =
        name != NULL &&
        X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, (const uint8_t *)text, -1, -1, 0) &&
        set(certificate, name);
    X509_NAME_free(name);
    return ok;
}

static X509 *make_certificate(OSSL_LIB_CTX *library, EVP_PKEY *key, EVP_PKEY *root_key) {
    const bool is_root = key == root_key;
    X509 *made = X509_new_ex(library, NULL);
    X509_EXTENSION *constraints = X509V3_EXT_nconf_nid(NULL, NULL, NID_basic_constraints,
                                                       is_root ? "critical,CA:TRUE" : "CA:FALSE");
    if (made == NULL || constraints == NULL || !X509_set_version(made, X509_VERSION_3) ||
        !ASN1_INTEGER_set(X509_get_serialNumber(made), is_root ? 1 : 2) ||
        !set_name(made, X509_set_subject_name, is_root ? "root" : HOST) ||
        !set_name(made, X509_set_issuer_name, "root") ||
        X509_gmtime_adj(X509_getm_notBefore(made), -DAY) == NULL ||
        X509_gmtime_adj(X509_getm_notAfter(made), DAY) == NULL || !X509_set_pubkey(made, key) ||
        !X509_add_ext(made, constraints, -1) || X509_sign(made, root_key, NULL) <= 0) {
        X509_free(made);
        made = NULL;
    }
    X509_EXTENSION_free(constraints);
    return made;
}

static bool give_certificates(const endpoints *ends, OSSL_LIB_CTX *library) {
    const setup *s = ends->setup;
    EVP_PKEY *root_key = make_key(library, s->certificate);
    EVP_PKEY *key = root_key != NULL ? make_key(library, s->certificate) : NULL;
    X509 *root = key != NULL ? make_certificate(library, root_key, root_key) : NULL;
    X509 *leaf = root != NULL ? make_certificate(library, key, root_key) : NULL;
    const bool ok = leaf != NULL && SSL_CTX_use_certificate(ends->context[SERVER], leaf) == 1 &&
                    SSL_CTX_use_PrivateKey(ends->context[SERVER], key) == 1 &&
                    X509_STORE_add_cert(SSL_CTX_get_cert_store(ends->context[CLIENT]), root) == 1;
    X509_free(leaf);
    X509_free(root);
    EVP_PKEY_free(key);
    EVP_PKEY_free(root_key);
    return ok;
}

static bool endpoints_make(endpoints *ends, OSSL_LIB_CTX *library) {
    for (size_t side = 0; side < SIDES; side++) {
        SSL_CTX *context = SSL_CTX_new_ex(
            library, NULL, side == CLIENT ? TLS_client_method() : TLS_server_method());
        ends->context[side] = context;
        if (context == NULL || SSL_CTX_set_min_proto_version(context, TLS1_3_VERSION) != 1 ||
            SSL_CTX_ctrl(context, SSL_CTRL_SET_GROUPS_LIST, 0,
                         (void *)(uintptr_t)ends->setup->group) != 1) {
            return openssl_failed("set up TLS");
        }
    }
    SSL_CTX_set_verify(ends->context[CLIENT], SSL_VERIFY_PEER, NULL);
    return give_certificates(ends, library) || openssl_failed("make certificates");
}

/* The clock's last reading, so that all time goes to one side or to none. */
static void charge(uint64_t *spent, uint64_t *since) {
    const uint64_t now = app_running_ns();
    *spent += now - *since;
    *since = now;
}

static bool was_as_set_up(SSL *client, const setup *s) {
    const char *group = SSL_group_to_name(client, (int)SSL_get_negotiated_group(client));
    return group != NULL && strcasecmp(group, s->group) == 0 && !SSL_session_reused(client) &&
           SSL_get0_peer_certificate(client) != NULL && SSL_get_verify_result(client) == X509_V_OK;
}

static bool shake_hands(const endpoints *ends, uint64_t spent[SIDES]) {
    BIO *pipes[SIDES] = {NULL, NULL};
    SSL *end[SIDES] = {NULL, NULL};
    int state[SIDES] = {0, 0};
    bool ok = BIO_new_bio_pair(&pipes[CLIENT], PIPE_SIZE, &pipes[SERVER], PIPE_SIZE) == 1;
    uint64_t since = app_running_ns();
    for (size_t turn = 0; ok && turn < MOST_FLIGHTS; turn++) {
        const size_t side = turn % SIDES;
        if (end[side] == NULL && (end[side] = SSL_new(ends->context[side])) != NULL) {
            SSL_set_bio(end[side], pipes[side], pipes[side]);
            pipes[side] = NULL;
        }
        ok = end[side] != NULL;
        state[side] = ok ? (side == CLIENT ? SSL_connect : SSL_accept)(end[side]) : 0;
        charge(&spent[side], &since);
    }
    ok = ok && state[CLIENT] == 1 && state[SERVER] == 1 && was_as_set_up(end[CLIENT], ends->setup);
    since = app_running_ns();
    for (size_t side = 0; side < SIDES; side++) {
        SSL_free(end[side]);
        BIO_free(pipes[side]);
        charge(&spent[side], &since);
    }
    return ok || openssl_failed("shake hands");
}

static bool run(void *ends, uint64_t spent[SIDES], size_t round, size_t count) {
    (void)round;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = shake_hands(ends, spent);
    }
    return ok;
}

static json_t *row_of(const timed_work *all, size_t index) {
    static const double none[SIDES];
    const setup *s = ((const endpoints *)all[index].state)->setup;
    const bool follows_stock =
        s->on_wattle && ((const endpoints *)all[index - 1].state)->setup == s - 1;
    const double *stock = follows_stock ? all[index - 1].ns : none;
    const double *ns = all[index].ns;
    const json_field fields[] = {
        {"group", json_string(s->group)},
        {"certificate", json_string(s->certificate)},
        {"provider", json_string(s->on_wattle ? "wattle" : "default")},
        {"client_us", json_of_quotient(ns[CLIENT], 1000)},
        {"server_us", json_of_quotient(ns[SERVER], 1000)},
        {"client_gain", json_of_quotient(stock[CLIENT], ns[CLIENT])},
        {"server_gain", json_of_quotient(stock[SERVER], ns[SERVER])},
        {"server_over_classical", json_of_quotient(ns[SERVER], all[0].ns[SERVER])}};
    return JSON_OF_FIELDS(fields);
}

json_t *measure_handshakes(const libraries *with, size_t rounds) {
    endpoints ends[SETUPS] = {{0}};
    timed_work all[SETUPS];
    size_t count = 0;
    bool ok = true;
    for (const setup *s = setups; ok && s < setups + SETUPS; s++) {
        if (with->is_recent || s == setups || (s->on_wattle && is_classical(s->certificate))) {
            ends[count].setup = s;
            all[count] = (timed_work){.run = run, .state = &ends[count]};
            ok = endpoints_make(&ends[count++], s->on_wattle ? with->wattle : with->stock);
        }
    }
    json_t *rows =
        ok && take_turns(all, count, rounds, HANDSHAKES_IN_A_ROUND) ? json_array() : NULL;
    for (size_t i = 0; i < count; i++) {
        if (rows != NULL) {
            json_array_append_new(rows, row_of(all, i));
        }
        SSL_CTX_free(ends[i].context[CLIENT]);
        SSL_CTX_free(ends[i].context[SERVER]);
    }
    return rows;
}
