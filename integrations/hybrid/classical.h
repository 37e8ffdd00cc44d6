/* The classical halves of the composites, by libcrypto, in the encodings of the LAMPS draft. */
#ifndef HYBRID_CLASSICAL_H
#define HYBRID_CLASSICAL_H

#include "hybrid/curve.h"

#include <stdbool.h>

typedef enum classical_kind {
    CLASSICAL_RSA_PSS,
    CLASSICAL_RSA_PKCS1,
    CLASSICAL_ECDSA,
    CLASSICAL_EDDSA
} classical_kind;

typedef struct classical_scheme {
    classical_kind kind;
    const curve *on;    /* NULL for RSA, whose modulus is as long as its signature */
    const char *digest; /* NULL for EdDSA */
    size_t public_size;
    size_t secret_size;    /* for RSA, the longest */
    size_t signature_size; /* for ECDSA, the longest */
} classical_scheme;

extern const classical_scheme classical_rsa2048_pss, classical_rsa2048_pkcs1, classical_rsa3072_pss,
    classical_rsa3072_pkcs1, classical_rsa4096_pss, classical_rsa4096_pkcs1, classical_p256,
    classical_p384, classical_p521, classical_brainpool256, classical_brainpool384,
    classical_ed25519, classical_ed448;

static inline bool classical_is_deterministic(const classical_scheme *scheme) {
    return scheme->kind == CLASSICAL_RSA_PKCS1 || scheme->kind == CLASSICAL_EDDSA;
}

typedef struct classical_key {
    OSSL_LIB_CTX *library; /* set before the key is made; NULL for libcrypto's default */
    EVP_PKEY *key;
    /* Of a prepared key: operations that have begun, and are quicker to copy than to begin. */
    EVP_MD_CTX *signing, *verifying;
} classical_key;

hybrid_status classical_generate(classical_key *key, const classical_scheme *scheme);
hybrid_status classical_import_public(classical_key *key, const classical_scheme *scheme,
                                      const uint8_t *bytes);
hybrid_status classical_import_secret(classical_key *key, const classical_scheme *scheme,
                                      wattle_bytes bytes);
/* Of a secret key. The buffers have the scheme's sizes. */
hybrid_status classical_export(uint8_t *public_key, uint8_t *secret_key, size_t *secret_len,
                               const classical_key *key, const classical_scheme *scheme);

hybrid_status classical_key_share(classical_key *copy, const classical_key *key);
hybrid_status classical_key_prepare(classical_key *key, const classical_scheme *scheme,
                                    bool secret);
void classical_key_clear(classical_key *key);

hybrid_status classical_sign(uint8_t *signature, size_t *signature_len, const classical_key *key,
                             const classical_scheme *scheme, wattle_bytes message);
hybrid_status classical_verify(const classical_key *key, const classical_scheme *scheme,
                               wattle_bytes signature, wattle_bytes message);

#endif
