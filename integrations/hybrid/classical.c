#include "hybrid/classical.h"

#include "hybrid/der_keys.h"

#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/rsa.h>

const classical_scheme
    classical_rsa2048_pss = {CLASSICAL_RSA_PSS, NULL, "SHA2-256", 270, 1194, 256},
    classical_rsa2048_pkcs1 = {CLASSICAL_RSA_PKCS1, NULL, "SHA2-256", 270, 1194, 256},
    classical_rsa3072_pss = {CLASSICAL_RSA_PSS, NULL, "SHA2-256", 398, 1770, 384},
    classical_rsa3072_pkcs1 = {CLASSICAL_RSA_PKCS1, NULL, "SHA2-256", 398, 1770, 384},
    classical_rsa4096_pss = {CLASSICAL_RSA_PSS, NULL, "SHA2-384", 526, 2351, 512},
    classical_rsa4096_pkcs1 = {CLASSICAL_RSA_PKCS1, NULL, "SHA2-384", 526, 2351, 512},
    classical_p256 = {CLASSICAL_ECDSA, &curve_p256, "SHA2-256", 65, 51, 72},
    classical_p384 = {CLASSICAL_ECDSA, &curve_p384, "SHA2-384", 97, 64, 104},
    classical_p521 = {CLASSICAL_ECDSA, &curve_p521, "SHA2-512", 133, 82, 139},
    classical_brainpool256 = {CLASSICAL_ECDSA, &curve_brainpool256, "SHA2-256", 65, 52, 72},
    classical_brainpool384 = {CLASSICAL_ECDSA, &curve_brainpool384, "SHA2-384", 97, 68, 104},
    classical_ed25519 = {CLASSICAL_EDDSA, &curve_ed25519, NULL, 32, 32, 64},
    classical_ed448 = {CLASSICAL_EDDSA, &curve_ed448, NULL, 57, 57, 114};

hybrid_status classical_generate(classical_key *key, const classical_scheme *scheme) {
    if (scheme->on != NULL) {
        return curve_generate(&key->key, key->library, scheme->on);
    }
    key->key = EVP_PKEY_Q_keygen(key->library, NULL, "RSA", 8 * scheme->signature_size);
    return key->key != NULL ? WATTLE_OK : HYBRID_ERR_LIBCRYPTO;
}

hybrid_status classical_import_public(classical_key *key, const classical_scheme *scheme,
                                      const uint8_t *bytes) {
    return scheme->on != NULL ? curve_import_point(&key->key, key->library, scheme->on, bytes)
                              : rsa_key_read_public(key, scheme, bytes);
}

hybrid_status classical_import_secret(classical_key *key, const classical_scheme *scheme,
                                      wattle_bytes bytes) {
    if (scheme->kind != CLASSICAL_EDDSA) {
        return (scheme->on != NULL ? ec_key_read : rsa_key_read)(key, scheme, bytes);
    }
    return bytes.len == scheme->secret_size
               ? curve_import_scalar(&key->key, key->library, scheme->on, bytes.data)
               : WATTLE_ERR_KEY_LENGTH;
}

hybrid_status classical_export(uint8_t *public_key, uint8_t *secret_key, size_t *secret_len,
                               const classical_key *key, const classical_scheme *scheme) {
    if (scheme->on == NULL) {
        return rsa_key_write(public_key, secret_key, secret_len, key, scheme);
    }
    *secret_len = scheme->secret_size;
    const hybrid_status status = scheme->kind == CLASSICAL_EDDSA
                                     ? curve_export_scalar(secret_key, scheme->on, key->key)
                                     : ec_key_write(secret_key, key, scheme);
    return status == WATTLE_OK ? curve_export_point(public_key, scheme->on, key->key) : status;
}

hybrid_status classical_key_share(classical_key *copy, const classical_key *key) {
    copy->key = EVP_PKEY_up_ref(key->key) == 1 ? key->key : NULL;
    return copy->key != NULL ? WATTLE_OK : HYBRID_ERR_LIBCRYPTO;
}

void classical_key_clear(classical_key *key) {
    EVP_MD_CTX_free(key->signing);
    EVP_MD_CTX_free(key->verifying);
    EVP_PKEY_free(key->key);
}

/* PSS masks with the message's hash, and its salt is as long as that. */
static bool set_up(EVP_MD_CTX *operation, const classical_key *key, const classical_scheme *scheme,
                   bool signing) {
    EVP_PKEY_CTX *settings = NULL;
    return (signing ? EVP_DigestSignInit_ex : EVP_DigestVerifyInit_ex)(
               operation, &settings, scheme->digest, key->library, NULL, key->key, NULL) == 1 &&
           (scheme->kind != CLASSICAL_RSA_PSS ||
            (EVP_PKEY_CTX_set_rsa_padding(settings, RSA_PKCS1_PSS_PADDING) == 1 &&
             EVP_PKEY_CTX_set_rsa_pss_saltlen(settings, RSA_PSS_SALTLEN_DIGEST) == 1));
}

/* NULL after a failure. */
static EVP_MD_CTX *begin(const classical_key *key, const classical_scheme *scheme, bool signing) {
    const EVP_MD_CTX *begun = signing ? key->signing : key->verifying;
    EVP_MD_CTX *operation = EVP_MD_CTX_new();
    if (operation == NULL || !(begun != NULL ? EVP_MD_CTX_copy_ex(operation, begun) == 1
                                             : set_up(operation, key, scheme, signing))) {
        EVP_MD_CTX_free(operation);
        return NULL;
    }
    /* Or libcrypto would copy it once more, for a caller who goes on afterwards. */
    EVP_MD_CTX_set_flags(operation, EVP_MD_CTX_FLAG_FINALISE);
    return operation;
}

hybrid_status classical_key_prepare(classical_key *key, const classical_scheme *scheme,
                                    bool secret) {
    key->verifying = begin(key, scheme, false);
    key->signing = secret ? begin(key, scheme, true) : NULL;
    return key->verifying != NULL && (key->signing != NULL || !secret) ? WATTLE_OK
                                                                       : HYBRID_ERR_LIBCRYPTO;
}

hybrid_status classical_sign(uint8_t *signature, size_t *signature_len, const classical_key *key,
                             const classical_scheme *scheme, wattle_bytes message) {
    EVP_MD_CTX *operation = begin(key, scheme, true);
    *signature_len = scheme->signature_size;
    const bool ok = operation != NULL && EVP_DigestSign(operation, signature, signature_len,
                                                        message.data, message.len) == 1;
    EVP_MD_CTX_free(operation);
    return ok ? WATTLE_OK : HYBRID_ERR_LIBCRYPTO;
}

hybrid_status classical_verify(const classical_key *key, const classical_scheme *scheme,
                               wattle_bytes signature, wattle_bytes message) {
    /* libcrypto would take a PSS signature without its leading zeros. */
    if (signature.len > scheme->signature_size ||
        (signature.len < scheme->signature_size && scheme->kind != CLASSICAL_ECDSA)) {
        return WATTLE_ERR_SIGNATURE;
    }
    EVP_MD_CTX *operation = begin(key, scheme, false);
    if (operation == NULL) {
        return HYBRID_ERR_LIBCRYPTO;
    }
    /* A verdict is no error, and so leaves nothing in libcrypto's queue. */
    ERR_set_mark();
    const bool valid =
        EVP_DigestVerify(operation, signature.data, signature.len, message.data, message.len) == 1;
    ERR_pop_to_mark();
    EVP_MD_CTX_free(operation);
    return valid ? WATTLE_OK : WATTLE_ERR_SIGNATURE;
}
