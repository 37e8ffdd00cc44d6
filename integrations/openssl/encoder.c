/* Writing keys as SubjectPublicKeyInfo, as PKCS#8 with or without encryption, and as text. */
#include "encrypted/encrypted.h"
#include "operations.h"
#include "parameters.h"
#include "settings.h"

#include <openssl/asn1.h>
#include <openssl/evp.h>

typedef enum structure { TEXT, PUBLIC, SECRET, ENCRYPTED } structure;

typedef struct encoder {
    const provider *owner;
    structure structure;
    wattle_keyfile_format format;
    bool encrypts; /* even if the cipher was not found, so that no secret is then written bare */
    EVP_CIPHER *cipher;
} encoder;

/* OpenSSL goes by the highest part that is selected, and selecting none means any. */
int selects_public_file(void *owner, int selection) {
    (void)owner;
    return selection == 0 ||
           (selection & OSSL_KEYMGMT_SELECT_KEYPAIR) == OSSL_KEYMGMT_SELECT_PUBLIC_KEY;
}

int selects_secret_file(void *owner, int selection) {
    (void)owner;
    return selection == 0 || (selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) != 0;
}

static int selects_text(void *owner, int selection) {
    return selects_public_file(owner, selection) || selects_secret_file(owner, selection);
}

static void *new_context(const provider *owner, structure of, wattle_keyfile_format format) {
    encoder *self = allocate(owner, sizeof *self);
    if (self != NULL) {
        *self = (encoder){.owner = owner, .structure = of, .format = format};
    }
    return self;
}

static void free_context(void *context) {
    encoder *self = context;
    EVP_CIPHER_free(self->cipher);
    OPENSSL_free(self);
}

static int set_params(void *context, const OSSL_PARAM params[]) {
    encoder *self = context;
    const OSSL_PARAM *cipher = OSSL_PARAM_locate_const(params, OSSL_ENCODER_PARAM_CIPHER);
    const OSSL_PARAM *query = OSSL_PARAM_locate_const(params, OSSL_ENCODER_PARAM_PROPERTIES);
    const char *name = NULL;
    const char *properties = NULL;
    if (cipher == NULL) {
        return 1;
    }
    EVP_CIPHER_free(self->cipher);
    self->cipher = NULL;
    self->encrypts = cipher->data != NULL;
    if (self->encrypts && OSSL_PARAM_get_utf8_string_ptr(cipher, &name) &&
        (query == NULL || OSSL_PARAM_get_utf8_string_ptr(query, &properties))) {
        self->cipher = EVP_CIPHER_fetch(self->owner->library, name, properties);
    }
    return !self->encrypts || self->cipher != NULL;
}

static const OSSL_PARAM *settable_params(void *owner) {
    static const OSSL_PARAM known[] = {
        OSSL_PARAM_utf8_string(OSSL_ENCODER_PARAM_CIPHER, NULL, 0),
        OSSL_PARAM_utf8_string(OSSL_ENCODER_PARAM_PROPERTIES, NULL, 0), OSSL_PARAM_END};
    (void)owner;
    return known;
}

static bool print_part(BIO *out, const key *printed, wattle_key_part part, const char *label) {
    enum { INDENT = 4 };
    key_bytes bytes = {0};
    const bool ok = !key_has(printed, part) ||
                    (key_export(&bytes, printed, part) && BIO_printf(out, "%s:\n", label) > 0 &&
                     ASN1_buf_print(out, bytes.data, bytes.len, INDENT) > 0);
    key_bytes_free(&bytes);
    return ok;
}

/* With the labels of OpenSSL's own. A stateful key shows its set, and never its secret. */
static bool print(BIO *out, const key *printed, int selection) {
    const algorithm *of = printed->algorithm;
    const bool secret = selects_secret_file(NULL, selection) && key_has(printed, WATTLE_KEY_SECRET);
    const bool is_ml_kem = WATTLE_FAMILY_OF(of->scheme) == WATTLE_FAMILY_OF(WATTLE_ML_KEM_768);
    /* The seed of SLH-DSA is only the start of its secret key. */
    const bool shows_seed = !shares_standard(of, WATTLE_SLH_DSA_SHA2_128S);
    return BIO_printf(out, "%s %s-Key:\n", key_describe(printed).name,
                      secret ? "Private" : "Public") > 0 &&
           (!secret || ((!shows_seed || print_part(out, printed, WATTLE_KEY_SEED, "seed")) &&
                        print_part(out, printed, WATTLE_KEY_SECRET, is_ml_kem ? "dk" : "priv"))) &&
           print_part(out, printed, WATTLE_KEY_PUBLIC, is_ml_kem ? "ek" : "pub");
}

static bool write_all(BIO *out, const uint8_t *bytes, size_t len) {
    return BIO_write(out, bytes, (int)len) == (int)len;
}

static bool write_encrypted(BIO *out, const encoder *self, const key_bytes *der,
                            OSSL_PASSPHRASE_CALLBACK *ask, void *ask_argument) {
    char phrase[MAX_PASSPHRASE_SIZE];
    size_t len = 0;
    encrypted_job job = {.library = self->owner->library};
    const bool ok =
        (self->cipher != NULL || fail(self->owner, WATTLE_ERR_OPTION, "no cipher for the key")) &&
        ((ask != NULL && ask(phrase, sizeof phrase, &len, NULL, ask_argument)) ||
         fail(self->owner, WATTLE_ERR_KEYFILE_ENCRYPTED, "no passphrase was given")) &&
        (encrypted_encrypt(&job, (wattle_bytes){der->data, der->len}, (wattle_bytes){phrase, len},
                           self->cipher, self->format == WATTLE_FORMAT_PEM) ||
         fail(self->owner, HYBRID_ERR_LIBCRYPTO, "%s", job.reason)) &&
        write_all(out, job.result, job.result_len);
    wattle_wipe(phrase, sizeof phrase);
    encrypted_end(&job);
    return ok;
}

static bool make_file(key_bytes *file, const key *from, bool secret, wattle_keyfile_format format) {
    const algorithm *of = from->algorithm;
    wattle_keyfile_form form = WATTLE_FORM_PUBLIC;
    if (secret && from->store_state != NULL) {
        return fail(of->owner, WATTLE_ERR_STATEFUL,
                    "the secret of an %s key stays in its file; 'wattle key split' makes another",
                    of->info.name);
    }
    if (secret && !setting_output_form(&form, of, key_has(from, WATTLE_KEY_SEED))) {
        return false;
    }
    const size_t size = wattle_keyfile_write_size(from->own.plain, form, format);
    file->data = allocate(of->owner, size + 1);
    return file->data != NULL && check(of, wattle_keyfile_write(file->data, size, &file->len,
                                                                from->own.plain, form, format));
}

static bool write_file(BIO *out, const encoder *self, const key *from,
                       OSSL_PASSPHRASE_CALLBACK *ask, void *ask_argument) {
    const bool secret = self->structure != PUBLIC;
    const bool encrypts = secret && (self->encrypts || self->structure == ENCRYPTED);
    key_bytes file = {0};
    const bool ok = key_check_usable(from, secret) &&
                    make_file(&file, from, secret, encrypts ? WATTLE_FORMAT_DER : self->format) &&
                    (encrypts ? write_encrypted(out, self, &file, ask, ask_argument)
                              : write_all(out, file.data, file.len));
    key_bytes_free(&file);
    return ok;
}

static int encode(void *context, OSSL_CORE_BIO *sink, const void *keydata,
                  const OSSL_PARAM abstract[], int selection, OSSL_PASSPHRASE_CALLBACK *ask,
                  void *ask_argument) {
    const encoder *self = context;
    /* OpenSSL tries every encoder of a format when the caller names no structure. */
    if (keydata == NULL || abstract != NULL || (self->structure == ENCRYPTED && !self->encrypts)) {
        return 0;
    }
    BIO *out = BIO_new_from_core_bio(self->owner->library, sink);
    const bool ok =
        out != NULL && (self->structure == TEXT
                            ? key_check_usable(keydata, false) && print(out, keydata, selection)
                            : write_file(out, self, keydata, ask, ask_argument));
    BIO_free(out);
    return ok;
}

#define DEFINE_ENCODER(name, structure, format, selects)                                           \
    static void *new_##name(void *owner) {                                                         \
        return new_context(owner, structure, format);                                              \
    }                                                                                              \
    static const OSSL_DISPATCH name[] = {                                                          \
        CALL(OSSL_FUNC_ENCODER_NEWCTX, new_##name),                                                \
        CALL(OSSL_FUNC_ENCODER_FREECTX, free_context),                                             \
        CALL(OSSL_FUNC_ENCODER_SET_CTX_PARAMS, set_params),                                        \
        CALL(OSSL_FUNC_ENCODER_SETTABLE_CTX_PARAMS, settable_params),                              \
        CALL(OSSL_FUNC_ENCODER_DOES_SELECTION, selects),                                           \
        CALL(OSSL_FUNC_ENCODER_ENCODE, encode),                                                    \
        NO_MORE_CALLS}

DEFINE_ENCODER(text, TEXT, WATTLE_FORMAT_PEM, selects_text);
DEFINE_ENCODER(public_der, PUBLIC, WATTLE_FORMAT_DER, selects_public_file);
DEFINE_ENCODER(public_pem, PUBLIC, WATTLE_FORMAT_PEM, selects_public_file);
DEFINE_ENCODER(secret_der, SECRET, WATTLE_FORMAT_DER, selects_secret_file);
DEFINE_ENCODER(secret_pem, SECRET, WATTLE_FORMAT_PEM, selects_secret_file);
DEFINE_ENCODER(encrypted_der, ENCRYPTED, WATTLE_FORMAT_DER, selects_secret_file);
DEFINE_ENCODER(encrypted_pem, ENCRYPTED, WATTLE_FORMAT_PEM, selects_secret_file);

const encoder_kind encoder_kinds[ENCODER_KINDS] = {
    {OURS ",output=text", text},
    {OURS ",output=der,structure=EncryptedPrivateKeyInfo", encrypted_der},
    {OURS ",output=pem,structure=EncryptedPrivateKeyInfo", encrypted_pem},
    {OURS ",output=der,structure=PrivateKeyInfo", secret_der},
    {OURS ",output=pem,structure=PrivateKeyInfo", secret_pem},
    {OURS ",output=der,structure=SubjectPublicKeyInfo", public_der},
    {OURS ",output=pem,structure=SubjectPublicKeyInfo", public_pem}};
