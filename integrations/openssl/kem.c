/* Encapsulation and decapsulation. */
#include "operations.h"
#include "parameters.h"

#include <openssl/crypto.h>

#define TEST_RANDOMNESS "ikme"

typedef struct kem {
    const provider *owner;
    key *key;
    test_entropy entropy;
} kem;

static void *new_context(void *owner) {
    kem *self = allocate(owner, sizeof *self);
    if (self != NULL) {
        self->owner = owner;
    }
    return self;
}

static void *duplicate(void *context) {
    const kem *self = context;
    kem *copy = allocate(self->owner, sizeof *copy);
    if (copy != NULL) {
        *copy = *self;
        key_share(copy->key);
    }
    return copy;
}

static void free_context(void *context) {
    kem *self = context;
    key_free(self->key);
    OPENSSL_clear_free(self, sizeof *self);
}

static int set_params(void *context, const OSSL_PARAM params[]) {
    kem *self = context;
    const OSSL_PARAM *param = OSSL_PARAM_locate_const(params, TEST_RANDOMNESS);
    if (param == NULL) {
        return 1;
    }
    const algorithm *of = self->key->algorithm;
    if (of->hybrid != NULL) {
        return fail(self->owner, WATTLE_ERR_OPTION, "%s takes no %s", of->name, TEST_RANDOMNESS);
    }
    self->entropy.is_set = true;
    return param_short_bytes(&self->entropy.bytes, of, param);
}

static const OSSL_PARAM *settable_params(void *context, void *owner) {
    static const OSSL_PARAM known[] = {OSSL_PARAM_octet_string(TEST_RANDOMNESS, NULL, 0),
                                       OSSL_PARAM_END};
    (void)context;
    (void)owner;
    return known;
}

static int begin(kem *self, key *with, bool needs_secret, const OSSL_PARAM params[]) {
    if (with == NULL || !key_check_usable(with, needs_secret)) {
        return 0;
    }
    key_share(with);
    key_free(self->key);
    self->key = with;
    return set_params(self, params);
}

static int encapsulate_init(void *context, void *keydata, const OSSL_PARAM params[]) {
    return begin(context, keydata, false, params);
}

static int decapsulate_init(void *context, void *keydata, const OSSL_PARAM params[]) {
    return begin(context, keydata, true, params);
}

/* OpenSSL's lengths say how much room there is, and then how much was written. */
static bool has_room(const algorithm *of, const char *what, const uint8_t *buffer,
                     const size_t *room, size_t needed) {
    return (buffer != NULL && room != NULL && *room >= needed) ||
           fail(of->owner, WATTLE_ERR_BUFFER, "the %s of %s has %zu bytes", what, of->name, needed);
}

static void tell_length(size_t *len, size_t value) {
    if (len != NULL) {
        *len = value;
    }
}

static bool encapsulate_into(kem *self, uint8_t *ciphertext, uint8_t *secret) {
    const algorithm *of = self->key->algorithm;
    const material *with = key_use(self->key);
    wattle_options options = {0};
    use_test_entropy(&options, &self->entropy);
    const hybrid_status status =
        of->hybrid != NULL ? hybrid_encap(ciphertext, secret, with->hybrid)
                           : wattle_encap(ciphertext, of->info.ciphertext_size, secret,
                                          of->info.shared_secret_size, with->plain, &options);
    if (!check_with_entropy(of, &self->entropy, status)) {
        return false;
    }
    /* As in OpenSSL, it serves once, so that no secret is made twice by mistake. */
    self->entropy.is_set = false;
    report_work(of, "encap");
    return true;
}

static int encapsulate(void *context, uint8_t *ciphertext, size_t *ciphertext_len, uint8_t *secret,
                       size_t *secret_len) {
    kem *self = context;
    const algorithm *of = self->key->algorithm;
    if (ciphertext != NULL &&
        !(has_room(of, "ciphertext", ciphertext, ciphertext_len, of->info.ciphertext_size) &&
          has_room(of, "secret", secret, secret_len, of->info.shared_secret_size) &&
          encapsulate_into(self, ciphertext, secret))) {
        return 0;
    }
    tell_length(ciphertext_len, of->info.ciphertext_size);
    tell_length(secret_len, of->info.shared_secret_size);
    return 1;
}

static bool decapsulate_into(const kem *self, uint8_t *secret, wattle_bytes ciphertext) {
    const algorithm *of = self->key->algorithm;
    const material *with = key_use(self->key);
    const hybrid_status status =
        of->hybrid != NULL ? hybrid_decap(secret, with->hybrid, ciphertext.data, ciphertext.len)
                           : wattle_decap(secret, of->info.shared_secret_size, with->plain,
                                          ciphertext.data, ciphertext.len, NULL);
    if (status != WATTLE_OK) {
        return fail(self->owner, status, "%s ciphertext of %zu bytes", of->name, ciphertext.len);
    }
    report_work(of, "decap");
    return true;
}

static int decapsulate(void *context, uint8_t *secret, size_t *secret_len,
                       const uint8_t *ciphertext, size_t ciphertext_len) {
    const kem *self = context;
    const algorithm *of = self->key->algorithm;
    const size_t size = of->info.shared_secret_size;
    /* OpenSSL's own ML-KEM lets a caller leave out the length here. */
    if (secret != NULL &&
        !(has_room(of, "secret", secret, secret_len != NULL ? secret_len : &size, size) &&
          decapsulate_into(self, secret, (wattle_bytes){ciphertext, ciphertext_len}))) {
        return 0;
    }
    tell_length(secret_len, size);
    return 1;
}

const OSSL_DISPATCH kem_calls[] = {CALL(OSSL_FUNC_KEM_NEWCTX, new_context),
                                   CALL(OSSL_FUNC_KEM_DUPCTX, duplicate),
                                   CALL(OSSL_FUNC_KEM_FREECTX, free_context),
                                   CALL(OSSL_FUNC_KEM_SET_CTX_PARAMS, set_params),
                                   CALL(OSSL_FUNC_KEM_SETTABLE_CTX_PARAMS, settable_params),
                                   CALL(OSSL_FUNC_KEM_ENCAPSULATE_INIT, encapsulate_init),
                                   CALL(OSSL_FUNC_KEM_ENCAPSULATE, encapsulate),
                                   CALL(OSSL_FUNC_KEM_DECAPSULATE_INIT, decapsulate_init),
                                   CALL(OSSL_FUNC_KEM_DECAPSULATE, decapsulate),
                                   NO_MORE_CALLS};
