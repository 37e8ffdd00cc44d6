/* One key serves both ways, so it is prepared in both. Signing is deterministic, so that both meet
 * the same rejections. */
#include "kit/clock.h"
#include "kit/report.h"
#include "measure/handshake/measures.h"

#include <openssl/evp.h>
#include <openssl/provider.h>
#include <string.h>
#include <wattle.h>

enum { CALLS_IN_A_ROUND = 32, MESSAGE_SIZE = 32, SECRET_SIZE = 32, MOST_OUTPUT = 8192 };

typedef enum operation { SIGN, VERIFY, ENCAP, DECAP } operation;
static const char *const operation_names[] = {"sign", "verify", "encap", "decap"};

typedef enum route { LIBRARY, KEPT_CONTEXT, NEW_CONTEXT, ROUTES } route;

typedef struct work {
    operation operation;
    wattle_scheme_info info;
    OSSL_LIB_CTX *library;
    wattle_key *key;
    EVP_PKEY *pkey;
    EVP_PKEY_CTX *kept;
    uint8_t input[MOST_OUTPUT]; /* the signature or ciphertext that is opened */
    size_t input_len;
    uint8_t secret[SECRET_SIZE]; /* in that ciphertext */
} work;

typedef struct attempt {
    work *work;
    route route;
} attempt;

typedef struct outcome {
    uint8_t message[MESSAGE_SIZE];
    uint8_t output[MOST_OUTPUT];
    size_t output_len;
    uint8_t secret[SECRET_SIZE];
} outcome;

static bool by_library(outcome *o, const work *w, operation which) {
    static const wattle_options deterministic = {.flags = WATTLE_DETERMINISTIC};
    o->output_len = w->info.ciphertext_size;
    switch (which) {
    case SIGN:
        return app_check(wattle_sign(o->output, MOST_OUTPUT, &o->output_len, w->key, o->message,
                                     MESSAGE_SIZE, &deterministic));
    case VERIFY:
        return app_check(
            wattle_verify(w->key, w->input, w->input_len, o->message, MESSAGE_SIZE, NULL));
    case ENCAP:
        return app_check(
            wattle_encap(o->output, MOST_OUTPUT, o->secret, SECRET_SIZE, w->key, NULL));
    default:
        return app_check(
            wattle_decap(o->secret, SECRET_SIZE, w->key, w->input, w->input_len, NULL));
    }
}

static EVP_PKEY_CTX *new_context(const work *w) {
    static int (*const begin[])(EVP_PKEY_CTX *, const OSSL_PARAM *) = {
        EVP_PKEY_sign_init_ex, EVP_PKEY_verify_init_ex, EVP_PKEY_encapsulate_init,
        EVP_PKEY_decapsulate_init};
    int yes = 1;
    const OSSL_PARAM deterministic[] = {OSSL_PARAM_int("deterministic", &yes), OSSL_PARAM_END};
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(w->library, w->pkey, NULL);
    if (context != NULL &&
        begin[w->operation](context, w->operation == SIGN ? deterministic : NULL) != 1) {
        EVP_PKEY_CTX_free(context);
        return NULL;
    }
    return context;
}

static bool by_context(outcome *o, const work *w, EVP_PKEY_CTX *context) {
    size_t secret_len = SECRET_SIZE;
    o->output_len = MOST_OUTPUT;
    switch (w->operation) {
    case SIGN:
        return EVP_PKEY_sign(context, o->output, &o->output_len, o->message, MESSAGE_SIZE) == 1;
    case VERIFY:
        return EVP_PKEY_verify(context, w->input, w->input_len, o->message, MESSAGE_SIZE) == 1;
    case ENCAP:
        return EVP_PKEY_encapsulate(context, o->output, &o->output_len, o->secret, &secret_len) ==
               1;
    default:
        return EVP_PKEY_decapsulate(context, o->secret, &secret_len, w->input, w->input_len) == 1;
    }
}

static bool call(outcome *o, const attempt *a) {
    if (a->route == LIBRARY) {
        return by_library(o, a->work, a->work->operation);
    }
    EVP_PKEY_CTX *context = a->route == KEPT_CONTEXT ? a->work->kept : new_context(a->work);
    const bool ok = context != NULL && by_context(o, a->work, context);
    if (a->route == NEW_CONTEXT) {
        EVP_PKEY_CTX_free(context);
    }
    return ok || openssl_failed(operation_names[a->work->operation]);
}

static bool is_right(const outcome *o, const work *w) {
    uint8_t secret[SECRET_SIZE];
    switch (w->operation) {
    case SIGN:
        return wattle_verify(w->key, o->output, o->output_len, o->message, MESSAGE_SIZE, NULL) ==
               WATTLE_OK;
    case ENCAP:
        return wattle_decap(secret, SECRET_SIZE, w->key, o->output, o->output_len, NULL) ==
                   WATTLE_OK &&
               memcmp(secret, o->secret, SECRET_SIZE) == 0;
    default:
        return w->operation == VERIFY || memcmp(w->secret, o->secret, SECRET_SIZE) == 0;
    }
}

static bool run(void *state, uint64_t spent[SIDES], size_t round, size_t count) {
    static outcome outcomes[CALLS_IN_A_ROUND];
    const attempt *a = state;
    for (size_t i = 0; i < count; i++) {
        const size_t number = a->work->operation == SIGN ? round * count + i : 0;
        outcomes[i] = (outcome){0};
        memcpy(outcomes[i].message, &number, sizeof number);
    }
    bool ok = true;
    const uint64_t start = app_running_ns();
    for (size_t i = 0; ok && i < count; i++) {
        ok = call(&outcomes[i], a);
    }
    spent[0] += app_running_ns() - start;
    for (size_t i = 0; ok && i < count; i++) {
        ok = is_right(&outcomes[i], a->work) ||
             app_fail("%s gave a wrong result", a->work->info.name);
    }
    return ok;
}

static bool make_keys(work *w, wattle_scheme scheme) {
    uint8_t secret[MOST_OUTPUT];
    size_t len = 0;
    wattle_key *plain = NULL;
    const bool ok =
        app_check(wattle_scheme_describe(&w->info, scheme)) &&
        app_check(wattle_key_generate(&plain, scheme, NULL)) &&
        app_check(wattle_key_prepare(&w->key, plain)) &&
        app_check(wattle_key_export(secret, sizeof secret, &len, plain, WATTLE_KEY_SECRET));
    wattle_key_free(plain);
    if (!ok) {
        return false;
    }
    w->pkey = EVP_PKEY_new_raw_private_key_ex(w->library, w->info.name, NULL, secret, len);
    w->kept = w->pkey != NULL ? new_context(w) : NULL;
    return (w->kept != NULL &&
            strcmp(OSSL_PROVIDER_get0_name(EVP_PKEY_CTX_get0_provider(w->kept)), "default") != 0) ||
           openssl_failed("hand the key to the provider");
}

static bool make_input(work *w) {
    outcome o = {0};
    const bool ok = by_library(&o, w, w->operation <= VERIFY ? SIGN : ENCAP);
    memcpy(w->input, o.output, sizeof w->input);
    w->input_len = o.output_len;
    memcpy(w->secret, o.secret, SECRET_SIZE);
    return ok;
}

static json_t *measure(const libraries *with, operation which, size_t rounds) {
    work w = {.operation = which, .library = with->wattle};
    attempt attempts[ROUTES];
    timed_work all[ROUTES];
    for (route r = LIBRARY; r < ROUTES; r++) {
        attempts[r] = (attempt){&w, r};
        all[r] = (timed_work){.run = run, .state = &attempts[r]};
    }
    const bool ok = make_keys(&w, which <= VERIFY ? WATTLE_ML_DSA_65 : WATTLE_ML_KEM_768) &&
                    make_input(&w) && take_turns(all, ROUTES, rounds, CALLS_IN_A_ROUND);
    EVP_PKEY_CTX_free(w.kept);
    EVP_PKEY_free(w.pkey);
    wattle_key_free(w.key);
    if (!ok) {
        return NULL;
    }
    const double library_ns = all[LIBRARY].ns[0];
    const json_field fields[] = {
        {"scheme", json_string(w.info.name)},
        {"operation", json_string(operation_names[which])},
        {"library_us", json_of_quotient(library_ns, 1000)},
        {"evp_us", json_of_quotient(all[KEPT_CONTEXT].ns[0], 1000)},
        {"evp_ratio", json_of_quotient(all[KEPT_CONTEXT].ns[0], library_ns)},
        {"new_context_us", json_of_quotient(all[NEW_CONTEXT].ns[0], 1000)},
        {"new_context_ratio", json_of_quotient(all[NEW_CONTEXT].ns[0], library_ns)}};
    return JSON_OF_FIELDS(fields);
}

json_t *measure_calls(const libraries *with, size_t rounds) {
    json_t *rows = json_array();
    for (operation which = SIGN; which <= DECAP; which++) {
        if (json_array_append_new(rows, measure(with, which, rounds)) != 0) {
            json_decref(rows);
            return NULL;
        }
    }
    return rows;
}
