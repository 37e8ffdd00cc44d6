#include "hybrid/hpke.h"

#include "hybrid/schemes.h"

#include <openssl/evp.h>
#include <string.h>
#include <wattle/kem.h>

enum { HASH_SIZE = SYMMETRIC_KEY_SIZE, SCHEDULE_SIZE = 1 + 2 * HASH_SIZE, LABELED_SIZE = 128 };

/* The version, then the suite_id: KEM 0x647a, KDF 1 and AEAD 3. */
static const char suite[] = "HPKE-v1HPKE\x64\x7a\x00\x01\x00\x03";

static size_t put_labeled(uint8_t *at, const char *label, wattle_bytes rest) {
    const size_t suite_len = sizeof suite - 1;
    const size_t label_len = strlen(label);
    memcpy(at, suite, suite_len);
    memcpy(at + suite_len, label, label_len + 1);
    if (rest.len > 0) {
        memcpy(at + suite_len + label_len, rest.data, rest.len);
    }
    return suite_len + label_len + rest.len;
}

static bool labeled_extract(uint8_t *prk, wattle_bytes salt, const char *label, wattle_bytes ikm) {
    uint8_t labeled[LABELED_SIZE];
    const size_t len = put_labeled(labeled, label, ikm);
    return hkdf_extract(prk, salt, (wattle_bytes){labeled, len});
}

static bool labeled_expand(uint8_t *okm, uint8_t len, const uint8_t *prk, const char *label,
                           const uint8_t *schedule) {
    uint8_t labeled[LABELED_SIZE] = {0, len};
    const size_t rest = put_labeled(labeled + 2, label, (wattle_bytes){schedule, SCHEDULE_SIZE});
    return hkdf_expand(okm, len, prk, (wattle_bytes){labeled, 2 + rest});
}

/* Section 5.1, with no pre-shared key. It wipes the shared secret. NULL after a failure. */
static EVP_CIPHER_CTX *key_schedule(uint8_t *base_nonce, uint8_t *shared_secret,
                                    wattle_bytes info) {
    const wattle_bytes none = {NULL, 0};
    uint8_t schedule[SCHEDULE_SIZE] = {0};
    uint8_t secret[HASH_SIZE];
    uint8_t key[SYMMETRIC_KEY_SIZE];
    const bool ok =
        labeled_extract(schedule + 1, none, "psk_id_hash", none) &&
        labeled_extract(schedule + 1 + HASH_SIZE, none, "info_hash", info) &&
        labeled_extract(secret, (wattle_bytes){shared_secret, HASH_SIZE}, "secret", none) &&
        labeled_expand(key, sizeof key, secret, "key", schedule) &&
        labeled_expand(base_nonce, AEAD_NONCE_SIZE, secret, "base_nonce", schedule);
    EVP_CIPHER_CTX *aead = ok ? aead_begin(key) : NULL;
    wattle_wipe(shared_secret, HASH_SIZE);
    wattle_wipe(secret, sizeof secret);
    wattle_wipe(key, sizeof key);
    return aead;
}

static bool is_supported(const wattle_key *key, const hpke_context *context) {
    return wattle_key_scheme(key) == HYBRID_X_WING && context->info.len <= HPKE_MOST_INFO_LEN;
}

hybrid_status hpke_seal(uint8_t *enc, uint8_t *sealed, const wattle_key *key,
                        const hpke_context *context, wattle_bytes plaintext,
                        const wattle_options *options) {
    uint8_t shared_secret[HASH_SIZE];
    uint8_t nonce[AEAD_NONCE_SIZE];
    const hybrid_status status =
        is_supported(key, context)
            ? wattle_encap(enc, HPKE_ENC_SIZE, shared_secret, HASH_SIZE, key, options)
            : WATTLE_ERR_ARGUMENT;
    if (status != WATTLE_OK) {
        return status;
    }
    EVP_CIPHER_CTX *aead = key_schedule(nonce, shared_secret, context->info);
    const bool ok = aead != NULL && aead_seal(sealed, aead, nonce, context->aad, plaintext);
    EVP_CIPHER_CTX_free(aead);
    return ok ? WATTLE_OK : HYBRID_ERR_LIBCRYPTO;
}

hybrid_status hpke_open(uint8_t *plaintext, const wattle_key *key, const hpke_context *context,
                        const uint8_t *enc, wattle_bytes sealed) {
    uint8_t shared_secret[HASH_SIZE];
    uint8_t nonce[AEAD_NONCE_SIZE];
    const hybrid_status status =
        is_supported(key, context)
            ? wattle_decap(shared_secret, HASH_SIZE, key, enc, HPKE_ENC_SIZE, NULL)
            : WATTLE_ERR_ARGUMENT;
    if (status != WATTLE_OK) {
        return status;
    }
    EVP_CIPHER_CTX *aead = key_schedule(nonce, shared_secret, context->info);
    if (aead == NULL) {
        return HYBRID_ERR_LIBCRYPTO;
    }
    const bool ok = aead_open(plaintext, aead, nonce, context->aad, sealed);
    EVP_CIPHER_CTX_free(aead);
    return ok ? WATTLE_OK : HYBRID_ERR_TAG;
}
