/* A stand-in with liboqs's entry points, made of Wattle. It has ML-KEM-512 and ML-DSA-44, and the
 * operation named in $MOCK_FAULT goes wrong after its first few calls. */
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <wattle.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

static wattle_scheme_info kem;
static wattle_scheme_info signer;

static bool goes_wrong(const char *operation) {
    static int calls;
    const char *fault = getenv("MOCK_FAULT");
    return fault != NULL && strcmp(fault, operation) == 0 && ++calls == 3;
}

static int finish(wattle_status status, const char *operation, uint8_t *output) {
    output[0] ^= goes_wrong(operation);
    return status != WATTLE_OK;
}

/* Without this call all sizes are zero, and everything fails. */
void OQS_init(void) {
    if (wattle_scheme_describe(&kem, WATTLE_ML_KEM_512) != WATTLE_OK ||
        wattle_scheme_describe(&signer, WATTLE_ML_DSA_44) != WATTLE_OK) {
        abort();
    }
}

const char *OQS_version(void) {
    const char *version = getenv("MOCK_VERSION");
    return version != NULL ? version : "0.0-mock";
}

int OQS_KEM_alg_count(void) {
    return 2;
}

int OQS_SIG_alg_count(void) {
    return 1;
}

/* A real one also lists the schemes that it was built without. */
const char *OQS_KEM_alg_identifier(size_t index) {
    return index == 0 ? "ML-KEM-768" : "ML-KEM-512";
}

const char *OQS_SIG_alg_identifier(size_t index) {
    return index == 0 ? "ML-DSA-44" : NULL;
}

void *OQS_KEM_new(const char *name) {
    return strcmp(name, kem.name) == 0 ? malloc(1) : NULL;
}

void *OQS_SIG_new(const char *name) {
    return strcmp(name, OQS_SIG_alg_identifier(0)) == 0 ? malloc(1) : NULL;
}

void OQS_KEM_free(void *object) {
    free(object);
}

void OQS_SIG_free(void *object) {
    free(object);
}

int OQS_KEM_keypair(const void *object, uint8_t *public_key, uint8_t *secret_key) {
    (void)object;
    return finish(wattle_key_generate_raw(public_key, kem.public_key_size, secret_key,
                                          kem.secret_key_size, WATTLE_ML_KEM_512, NULL),
                  "keygen", public_key);
}

int OQS_KEM_encaps(const void *object, uint8_t *ciphertext, uint8_t *secret, const uint8_t *key) {
    (void)object;
    return finish(wattle_encap_raw(ciphertext, kem.ciphertext_size, secret, kem.shared_secret_size,
                                   WATTLE_ML_KEM_512, key, kem.public_key_size, NULL),
                  "encap", ciphertext);
}

/* Its fault is to do nothing, which would leave another library's result in place. */
int OQS_KEM_decaps(const void *object, uint8_t *secret, const uint8_t *ciphertext,
                   const uint8_t *key) {
    (void)object;
    return !goes_wrong("decap") &&
           wattle_decap_raw(secret, kem.shared_secret_size, WATTLE_ML_KEM_512, key,
                            kem.secret_key_size, ciphertext, kem.ciphertext_size,
                            NULL) != WATTLE_OK;
}

int OQS_SIG_keypair(const void *object, uint8_t *public_key, uint8_t *secret_key) {
    (void)object;
    return finish(wattle_key_generate_raw(public_key, signer.public_key_size, secret_key,
                                          signer.secret_key_size, WATTLE_ML_DSA_44, NULL),
                  "keygen", public_key);
}

int OQS_SIG_sign(const void *object, uint8_t *signature, size_t *signature_len,
                 const uint8_t *message, size_t message_len, const uint8_t *key) {
    (void)object;
    return finish(wattle_sign_raw(signature, signer.signature_size, signature_len, WATTLE_ML_DSA_44,
                                  key, signer.secret_key_size, message, message_len, NULL),
                  "sign", signature);
}

int OQS_SIG_verify(const void *object, const uint8_t *message, size_t message_len,
                   const uint8_t *signature, size_t signature_len, const uint8_t *key) {
    (void)object;
    return goes_wrong("verify") ||
           wattle_verify_raw(WATTLE_ML_DSA_44, key, signer.public_key_size, signature,
                             signature_len, message, message_len, NULL) != WATTLE_OK;
}
