/* Signing and verifying. All of OpenSSL's three sets of calls take the message itself. */
#include "message.h"
#include "operations.h"
#include "parameters.h"

#include <openssl/asn1.h>
#include <openssl/crypto.h>

/* From OpenSSL 3.4 and 3.5. Spelt out, so that a module built for 3.0 serves those in full. */
enum {
    SIGN_MESSAGE_INIT = 27,
    SIGN_MESSAGE_UPDATE,
    SIGN_MESSAGE_FINAL,
    VERIFY_MESSAGE_INIT,
    VERIFY_MESSAGE_UPDATE,
    VERIFY_MESSAGE_FINAL
};
#define CONTEXT "context-string"
#define DETERMINISTIC "deterministic"
#define ENCODING "message-encoding"
#define ENTROPY "test-entropy"
#define MU "mu"
#define SIGNATURE "signature"

typedef struct choices {
    bool deterministic, is_mu, is_encoded;
    short_bytes context;
    test_entropy entropy;
} choices;

typedef struct operation {
    const provider *owner;
    key *key;
    bool signing;
    message message;
    uint8_t *signature; /* for verify_message_final() */
    size_t signature_len;
    choices chosen;
} operation;

static void *new_context(void *owner, const char *properties) {
    (void)properties;
    operation *self = allocate(owner, sizeof *self);
    if (self != NULL) {
        self->owner = owner;
    }
    return self;
}

static void free_context(void *context) {
    operation *self = context;
    message_clear(&self->message);
    OPENSSL_free(self->signature);
    key_free(self->key);
    wattle_wipe(self->chosen.entropy.bytes.data, self->chosen.entropy.bytes.len);
    OPENSSL_free(self);
}

static bool keep_signature(operation *self, wattle_bytes signature) {
    OPENSSL_free(self->signature);
    self->signature = signature.len > 0 ? OPENSSL_memdup(signature.data, signature.len) : NULL;
    self->signature_len = self->signature != NULL ? signature.len : 0;
    return self->signature_len == signature.len || check(self->key->algorithm, WATTLE_ERR_MEMORY);
}

static void *duplicate(void *context) {
    const operation *self = context;
    operation *copy = new_context(only_read(self->owner), NULL);
    if (copy == NULL || self->key == NULL) {
        return copy;
    }
    copy->key = key_share(self->key);
    copy->signing = self->signing;
    copy->chosen = self->chosen;
    if (!message_copy(&copy->message, &self->message, self->key->algorithm) ||
        !keep_signature(copy, (wattle_bytes){self->signature, self->signature_len})) {
        free_context(copy);
        return NULL;
    }
    return copy;
}

static bool refuse_digest(const algorithm *of) {
    return fail(of->owner, WATTLE_ERR_OPTION, "%s signs whole messages, and takes no digest",
                of->info.name);
}

static bool is_choice(const OSSL_PARAM *param) {
    return param_is(param, CONTEXT) || param_is(param, DETERMINISTIC) || param_is(param, MU) ||
           param_is(param, ENCODING) || param_is(param, ENTROPY);
}

static bool choose(choices *chosen, const algorithm *of, const OSSL_PARAM *param) {
    if (param_is(param, CONTEXT)) {
        return param_short_bytes(&chosen->context, of, param);
    }
    if (param_is(param, ENTROPY)) {
        chosen->entropy.is_set = true;
        return param_short_bytes(&chosen->entropy.bytes, of, param);
    }
    bool flag = false;
    if (!param_flag(&flag, of, param)) {
        return false;
    }
    if (param_is(param, ENCODING)) {
        chosen->is_encoded = !flag;
    } else {
        *(param_is(param, MU) ? &chosen->is_mu : &chosen->deterministic) = flag;
    }
    return true;
}

static bool set_param(operation *self, const OSSL_PARAM *param) {
    const algorithm *of = self->key->algorithm;
    wattle_bytes bytes;
    if (param_is(param, SIGNATURE)) {
        return param_bytes(&bytes, of, param) && keep_signature(self, bytes);
    }
    /* A caller who names one is about to pass off a digest as the message. */
    if (param_is(param, OSSL_SIGNATURE_PARAM_DIGEST)) {
        return param->data == NULL || param->data_size == 0 || refuse_digest(of);
    }
    if (!is_choice(param)) {
        return true;
    }
    return self->message.stream == NULL
               ? choose(&self->chosen, of, param)
               : fail(self->owner, WATTLE_ERR_STREAM, "set %s before the message", param->key);
}

static int set_params(void *context, const OSSL_PARAM params[]) {
    operation *self = context;
    bool ok = self->key != NULL;
    FOR_EACH_PARAM(param, params) {
        ok = ok && set_param(self, param);
    }
    return ok;
}

static const OSSL_PARAM *settable_params(void *context, void *owner) {
    static const OSSL_PARAM known[] = {OSSL_PARAM_octet_string(CONTEXT, NULL, 0),
                                       OSSL_PARAM_int(DETERMINISTIC, NULL),
                                       OSSL_PARAM_int(MU, NULL),
                                       OSSL_PARAM_int(ENCODING, NULL),
                                       OSSL_PARAM_octet_string(ENTROPY, NULL, 0),
                                       OSSL_PARAM_octet_string(SIGNATURE, NULL, 0),
                                       OSSL_PARAM_END};
    (void)context;
    (void)owner;
    return known;
}

/* The AlgorithmIdentifier of certificates and CMS: the key's OID, with no parameters. */
static int get_params(void *context, OSSL_PARAM params[]) {
    const operation *self = context;
    OSSL_PARAM *asked = OSSL_PARAM_locate(params, OSSL_SIGNATURE_PARAM_ALGORITHM_ID);
    if (asked == NULL || self->key == NULL) {
        return asked == NULL;
    }
    const wattle_scheme_info *info = &self->key->algorithm->info;
    uint8_t der[4 + WATTLE_MAX_OID_SIZE] = {V_ASN1_CONSTRUCTED | V_ASN1_SEQUENCE,
                                            (uint8_t)(2 + info->oid_len), V_ASN1_OBJECT,
                                            (uint8_t)info->oid_len};
    memcpy(der + 4, info->oid, info->oid_len);
    return OSSL_PARAM_set_octet_string(asked, der, 4 + info->oid_len);
}

static const OSSL_PARAM *gettable_params(void *context, void *owner) {
    static const OSSL_PARAM known[] = {
        OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_ALGORITHM_ID, NULL, 0), OSSL_PARAM_END};
    (void)context;
    (void)owner;
    return known;
}

/* Without a key it starts again with the last one, and the choices made for that. */
static int begin(operation *self, key *with, bool signing, const OSSL_PARAM params[]) {
    message_clear(&self->message);
    with = key_share(with != NULL ? with : self->key);
    key_free(self->key);
    self->key = with;
    self->signing = signing;
    if (with == NULL) {
        return fail(self->owner, WATTLE_ERR_ARGUMENT, "no key");
    }
    return key_check_usable(with, signing) && keep_signature(self, (wattle_bytes){0}) &&
           set_params(self, params);
}

static int sign_init(void *context, void *keydata, const OSSL_PARAM params[]) {
    return begin(context, keydata, true, params);
}

static int verify_init(void *context, void *keydata, const OSSL_PARAM params[]) {
    return begin(context, keydata, false, params);
}

static int digest_sign_init(void *context, const char *digest, void *keydata,
                            const OSSL_PARAM params[]) {
    const operation *self = context;
    return sign_init(context, keydata, params) &&
           (digest == NULL || digest[0] == '\0' || refuse_digest(self->key->algorithm));
}

/* Before 3.5, CMS names the content's digest here, although it passes the attributes whole. */
static int digest_verify_init(void *context, const char *digest, void *keydata,
                              const OSSL_PARAM params[]) {
    const operation *self = context;
    const bool is_old = OPENSSL_version_major() == 3 && OPENSSL_version_minor() < 5;
    return verify_init(context, keydata, params) &&
           (digest == NULL || digest[0] == '\0' || is_old || refuse_digest(self->key->algorithm));
}

static message_use use_of(operation *self) {
    choices *chosen = &self->chosen;
    message_use use = {.key = self->key,
                       .signing = self->signing,
                       .options = {.context = chosen->context.data,
                                   .context_len = chosen->context.len,
                                   .message_name = "(through OpenSSL)"}};
    /* As in OpenSSL, test entropy overrides "deterministic", and "mu" the encoding. */
    use_test_entropy(&use.options, &chosen->entropy);
    if (chosen->deterministic && !chosen->entropy.is_set) {
        use.options.flags |= WATTLE_DETERMINISTIC;
    }
    if (chosen->is_mu || chosen->is_encoded) {
        use.options.flags |= chosen->is_mu ? WATTLE_MESSAGE_IS_MU : WATTLE_MESSAGE_IS_ENCODED;
    }
    /* A broken scheme is offered only where the settings ask for it. */
    if (self->key->algorithm->info.abilities & WATTLE_IS_BROKEN) {
        use.options.flags |= WATTLE_ALLOW_BROKEN;
    }
    return use;
}

static int update(void *context, const uint8_t *piece, size_t piece_len) {
    operation *self = context;
    const message_use use = use_of(self);
    return message_add(&self->message, &use, (wattle_bytes){piece, piece_len});
}

static bool conclude(const operation *self, hybrid_status status) {
    const bool ok = check_with_entropy(self->key->algorithm, &self->chosen.entropy, status);
    if (ok) {
        report_work(self->key->algorithm, self->signing ? "sign" : "verify");
    }
    return ok;
}

static bool has_pieces(const operation *self) {
    return self->message.stream != NULL || self->message.held != NULL || self->message.spoilt;
}

/* A size query, or too small a buffer, leaves the message as it is and takes no leaf. */
static int sign_final(void *context, uint8_t *signature, size_t *signature_len,
                      size_t signature_size) {
    operation *self = context;
    const size_t needed = wattle_signature_size(self->key->own.plain);
    if (signature == NULL) {
        *signature_len = needed;
        return 1;
    }
    const message_use use = use_of(self);
    return conclude(
        self, signature_size < needed
                  ? WATTLE_ERR_BUFFER
                  : message_sign(signature, signature_size, signature_len, &self->message, &use));
}

/* After earlier pieces, the message given here is the last of them. */
static int sign(void *context, uint8_t *signature, size_t *signature_len, size_t signature_size,
                const uint8_t *data, size_t data_len) {
    operation *self = context;
    if (signature == NULL || signature_size < wattle_signature_size(self->key->own.plain)) {
        return sign_final(self, signature, signature_len, signature_size);
    }
    if (has_pieces(self)) {
        return update(self, data, data_len) &&
               sign_final(self, signature, signature_len, signature_size);
    }
    const message_use use = use_of(self);
    return conclude(self, wattle_sign(signature, signature_size, signature_len,
                                      key_use(self->key)->plain, data, data_len, &use.options));
}

static int verify_final(void *context, const uint8_t *signature, size_t signature_len) {
    operation *self = context;
    const message_use use = use_of(self);
    return conclude(self,
                    message_verify(&self->message, &use, (wattle_bytes){signature, signature_len}));
}

static int verify_message_final(void *context) {
    const operation *self = context;
    return self->signature != NULL
               ? verify_final(context, self->signature, self->signature_len)
               : fail(self->owner, WATTLE_ERR_ARGUMENT, "no signature was set to be verified");
}

static int verify(void *context, const uint8_t *signature, size_t signature_len,
                  const uint8_t *data, size_t data_len) {
    operation *self = context;
    if (has_pieces(self)) {
        return update(self, data, data_len) && verify_final(self, signature, signature_len);
    }
    const message_use use = use_of(self);
    return conclude(self, wattle_verify(key_use(self->key)->plain, signature, signature_len, data,
                                        data_len, &use.options));
}

const OSSL_DISPATCH signature_calls[] = {
    CALL(OSSL_FUNC_SIGNATURE_NEWCTX, new_context),
    CALL(OSSL_FUNC_SIGNATURE_DUPCTX, duplicate),
    CALL(OSSL_FUNC_SIGNATURE_FREECTX, free_context),
    CALL(OSSL_FUNC_SIGNATURE_SET_CTX_PARAMS, set_params),
    CALL(OSSL_FUNC_SIGNATURE_SETTABLE_CTX_PARAMS, settable_params),
    CALL(OSSL_FUNC_SIGNATURE_GET_CTX_PARAMS, get_params),
    CALL(OSSL_FUNC_SIGNATURE_GETTABLE_CTX_PARAMS, gettable_params),
    CALL(OSSL_FUNC_SIGNATURE_SIGN_INIT, sign_init),
    CALL(OSSL_FUNC_SIGNATURE_SIGN, sign),
    CALL(OSSL_FUNC_SIGNATURE_VERIFY_INIT, verify_init),
    CALL(OSSL_FUNC_SIGNATURE_VERIFY, verify),
    CALL(SIGN_MESSAGE_INIT, sign_init),
    CALL(SIGN_MESSAGE_UPDATE, update),
    CALL(SIGN_MESSAGE_FINAL, sign_final),
    CALL(VERIFY_MESSAGE_INIT, verify_init),
    CALL(VERIFY_MESSAGE_UPDATE, update),
    CALL(VERIFY_MESSAGE_FINAL, verify_message_final),
    CALL(OSSL_FUNC_SIGNATURE_DIGEST_SIGN_INIT, digest_sign_init),
    CALL(OSSL_FUNC_SIGNATURE_DIGEST_SIGN_UPDATE, update),
    CALL(OSSL_FUNC_SIGNATURE_DIGEST_SIGN_FINAL, sign_final),
    CALL(OSSL_FUNC_SIGNATURE_DIGEST_SIGN, sign),
    CALL(OSSL_FUNC_SIGNATURE_DIGEST_VERIFY_INIT, digest_verify_init),
    CALL(OSSL_FUNC_SIGNATURE_DIGEST_VERIFY_UPDATE, update),
    CALL(OSSL_FUNC_SIGNATURE_DIGEST_VERIFY_FINAL, verify_final),
    CALL(OSSL_FUNC_SIGNATURE_DIGEST_VERIFY, verify),
    NO_MORE_CALLS};
