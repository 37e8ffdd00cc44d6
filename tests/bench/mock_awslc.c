/* A stand-in with AWS-LC's entry points, made of Wattle. One kind of object is its key and both of
 * its contexts. Exactly one object must be freed for each that was made. */
#include <stdlib.h>
#include <wattle.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

typedef struct object {
    wattle_scheme scheme;
    wattle_key *key;
} object;

static long alive;

__attribute__((destructor)) static void check_that_all_were_freed(void) {
    if (alive != 0) {
        abort();
    }
}

static object *make(wattle_key *key) {
    object *made = malloc(sizeof *made);
    if (made == NULL) {
        abort();
    }
    *made = (object){.key = key};
    alive++;
    return made;
}

/* Of the numbers for ML-KEM-512 and ML-DSA-44; it has no other sets. */
static wattle_scheme scheme_of(int nid) {
    return nid == 988 ? WATTLE_ML_KEM_512 : nid == 994 ? WATTLE_ML_DSA_44 : 0;
}

static object *import(int nid, wattle_key_part part, const uint8_t *bytes, size_t len) {
    wattle_key *key = NULL;
    return wattle_key_import(&key, scheme_of(nid), part, bytes, len) == WATTLE_OK ? make(key)
                                                                                  : NULL;
}

int awslc_api_version_num(void) {
    return 1;
}

const char *OpenSSL_version(int which) {
    return which == 0 ? "AWS-LC 0.0-mock" : "";
}

object *EVP_PKEY_CTX_new_id(int id, void *engine) {
    return id != 0 && engine == NULL ? make(NULL) : NULL;
}

object *EVP_PKEY_CTX_new(object *key, void *engine) {
    return engine == NULL ? make(key->key) : NULL;
}

object *EVP_MD_CTX_new(void) {
    return make(NULL);
}

void EVP_PKEY_CTX_free(object *context) {
    alive -= context != NULL;
    free(context);
}

void EVP_PKEY_free(object *key) {
    wattle_key_free(key != NULL ? key->key : NULL);
    EVP_PKEY_CTX_free(key);
}

void EVP_MD_CTX_free(object *context) {
    EVP_PKEY_CTX_free(context);
}

int EVP_PKEY_CTX_kem_set_params(object *context, int nid) {
    context->scheme = scheme_of(nid);
    return context->scheme == WATTLE_ML_KEM_512;
}

int EVP_PKEY_CTX_pqdsa_set_params(object *context, int nid) {
    context->scheme = scheme_of(nid);
    return context->scheme == WATTLE_ML_DSA_44;
}

int EVP_PKEY_keygen_init(object *context) {
    return context->scheme != 0;
}

int EVP_PKEY_keygen(object *context, object **key) {
    *key = make(NULL);
    return wattle_key_generate(&(*key)->key, context->scheme, NULL) == WATTLE_OK;
}

int EVP_PKEY_get_raw_public_key(const object *key, uint8_t *bytes, size_t *len) {
    return wattle_key_export(bytes, *len, len, key->key, WATTLE_KEY_PUBLIC) == WATTLE_OK;
}

int EVP_PKEY_get_raw_private_key(const object *key, uint8_t *bytes, size_t *len) {
    return wattle_key_export(bytes, *len, len, key->key, WATTLE_KEY_SECRET) == WATTLE_OK;
}

#define KEY_READER(name, part)                                                                     \
    object *name(int nid, const uint8_t *bytes, size_t len) {                                      \
        return import(nid, part, bytes, len);                                                      \
    }
KEY_READER(EVP_PKEY_kem_new_raw_public_key, WATTLE_KEY_PUBLIC)
KEY_READER(EVP_PKEY_kem_new_raw_secret_key, WATTLE_KEY_SECRET)
KEY_READER(EVP_PKEY_pqdsa_new_raw_public_key, WATTLE_KEY_PUBLIC)
KEY_READER(EVP_PKEY_pqdsa_new_raw_private_key, WATTLE_KEY_SECRET)

int EVP_PKEY_encapsulate(object *context, uint8_t *ciphertext, const size_t *ciphertext_len,
                         uint8_t *secret, const size_t *secret_len) {
    return wattle_encap(ciphertext, *ciphertext_len, secret, *secret_len, context->key, NULL) ==
           WATTLE_OK;
}

int EVP_PKEY_decapsulate(object *context, uint8_t *secret, const size_t *secret_len,
                         const uint8_t *ciphertext, size_t ciphertext_len) {
    return wattle_decap(secret, *secret_len, context->key, ciphertext, ciphertext_len, NULL) ==
           WATTLE_OK;
}

int EVP_DigestSignInit(object *context, void **inner, const void *digest, void *engine,
                       object *key) {
    context->key = key->key;
    return inner == NULL && digest == NULL && engine == NULL;
}

int EVP_DigestVerifyInit(object *context, void **inner, const void *digest, void *engine,
                         object *key) {
    return EVP_DigestSignInit(context, inner, digest, engine, key);
}

int EVP_DigestSign(object *context, uint8_t *signature, size_t *len, const uint8_t *message,
                   size_t message_len) {
    return wattle_sign(signature, *len, len, context->key, message, message_len, NULL) == WATTLE_OK;
}

int EVP_DigestVerify(object *context, const uint8_t *signature, size_t len, const uint8_t *message,
                     size_t message_len) {
    return wattle_verify(context->key, signature, len, message, message_len, NULL) == WATTLE_OK;
}
