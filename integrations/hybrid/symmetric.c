#include "hybrid/symmetric.h"

#include <limits.h>
#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <openssl/kdf.h>
#include <string.h>
#include <wattle/key.h>

/* A parameter's pointer is not const, though libcrypto only reads these. It refuses NULL. */
static OSSL_PARAM octets(const char *name, wattle_bytes bytes) {
    static uint8_t nothing;
    void *data = &nothing;
    if (bytes.len > 0) {
        memcpy((void *)&data, (const void *)&bytes.data, sizeof data);
    }
    return OSSL_PARAM_construct_octet_string(name, data, bytes.len);
}

static bool hkdf(uint8_t *output, size_t len, int mode, wattle_bytes key, OSSL_PARAM other) {
    char digest[] = "SHA2-256";
    const OSSL_PARAM params[] = {OSSL_PARAM_construct_utf8_string(OSSL_KDF_PARAM_DIGEST, digest, 0),
                                 OSSL_PARAM_construct_int(OSSL_KDF_PARAM_MODE, &mode),
                                 octets(OSSL_KDF_PARAM_KEY, key), other, OSSL_PARAM_END};
    EVP_KDF *kdf = EVP_KDF_fetch(NULL, "HKDF", NULL);
    EVP_KDF_CTX *context = EVP_KDF_CTX_new(kdf);
    const bool ok = context != NULL && EVP_KDF_derive(context, output, len, params) == 1;
    EVP_KDF_CTX_free(context);
    EVP_KDF_free(kdf);
    return ok;
}

bool hkdf_extract(uint8_t *prk, wattle_bytes salt, wattle_bytes ikm) {
    return hkdf(prk, SYMMETRIC_KEY_SIZE, EVP_KDF_HKDF_MODE_EXTRACT_ONLY, ikm,
                octets(OSSL_KDF_PARAM_SALT, salt));
}

bool hkdf_expand(uint8_t *okm, size_t okm_len, const uint8_t *prk, wattle_bytes info) {
    return hkdf(okm, okm_len, EVP_KDF_HKDF_MODE_EXPAND_ONLY,
                (wattle_bytes){prk, SYMMETRIC_KEY_SIZE}, octets(OSSL_KDF_PARAM_INFO, info));
}

bool hmac(uint8_t *mac, const uint8_t *key, wattle_bytes message) {
    return EVP_Q_mac(NULL, "HMAC", NULL, "SHA2-256", NULL, key, SYMMETRIC_KEY_SIZE, message.data,
                     message.len, mac, SYMMETRIC_KEY_SIZE, NULL) != NULL;
}

EVP_CIPHER_CTX *aead_begin(const uint8_t *key) {
    EVP_CIPHER *cipher = EVP_CIPHER_fetch(NULL, "ChaCha20-Poly1305", NULL);
    EVP_CIPHER_CTX *aead = cipher != NULL ? EVP_CIPHER_CTX_new() : NULL;
    if (aead != NULL && EVP_CipherInit_ex2(aead, cipher, key, NULL, 1, NULL) != 1) {
        EVP_CIPHER_CTX_free(aead);
        aead = NULL;
    }
    EVP_CIPHER_free(cipher);
    return aead;
}

static bool update(uint8_t *output, EVP_CIPHER_CTX *aead, wattle_bytes input) {
    int len = 0;
    return input.len == 0 ||
           (input.len <= INT_MAX &&
            EVP_CipherUpdate(aead, output, &len, input.data, (int)input.len) == 1);
}

bool aead_seal(uint8_t *sealed, EVP_CIPHER_CTX *aead, const uint8_t *nonce, wattle_bytes aad,
               wattle_bytes plaintext) {
    uint8_t *tag = sealed + plaintext.len;
    int len = 0;
    return EVP_CipherInit_ex2(aead, NULL, NULL, nonce, 1, NULL) == 1 && update(NULL, aead, aad) &&
           update(sealed, aead, plaintext) && EVP_CipherFinal_ex(aead, tag, &len) == 1 &&
           EVP_CIPHER_CTX_ctrl(aead, EVP_CTRL_AEAD_GET_TAG, AEAD_TAG_SIZE, tag) == 1;
}

bool aead_open(uint8_t *plaintext, EVP_CIPHER_CTX *aead, const uint8_t *nonce, wattle_bytes aad,
               wattle_bytes sealed) {
    if (sealed.len < AEAD_TAG_SIZE) {
        return false;
    }
    const wattle_bytes ciphertext = {sealed.data, sealed.len - AEAD_TAG_SIZE};
    uint8_t tag[AEAD_TAG_SIZE];
    int len = 0;
    memcpy(tag, (const uint8_t *)sealed.data + ciphertext.len, sizeof tag);
    const bool ok = EVP_CipherInit_ex2(aead, NULL, NULL, nonce, 0, NULL) == 1 &&
                    EVP_CIPHER_CTX_ctrl(aead, EVP_CTRL_AEAD_SET_TAG, sizeof tag, tag) == 1 &&
                    update(NULL, aead, aad) && update(plaintext, aead, ciphertext) &&
                    EVP_CipherFinal_ex(aead, tag, &len) == 1;
    if (!ok) {
        wattle_wipe(plaintext, ciphertext.len);
    }
    return ok;
}
