/* HKDF-SHA-256, HMAC-SHA-256 and ChaCha20-Poly1305, by libcrypto's default context. */
#ifndef HYBRID_SYMMETRIC_H
#define HYBRID_SYMMETRIC_H

#include <openssl/types.h>
#include <stdbool.h>
#include <wattle/hash.h>

enum { SYMMETRIC_KEY_SIZE = 32, AEAD_NONCE_SIZE = 12, AEAD_TAG_SIZE = 16 };

/* Every call returns false after a failure. Keys, and a MAC, have SYMMETRIC_KEY_SIZE bytes. */
bool hkdf_extract(uint8_t *prk, wattle_bytes salt, wattle_bytes ikm);
bool hkdf_expand(uint8_t *okm, size_t okm_len, const uint8_t *prk, wattle_bytes info);
bool hmac(uint8_t *mac, const uint8_t *key, wattle_bytes message);

/* For one thread, until EVP_CIPHER_CTX_free(); NULL after a failure. */
EVP_CIPHER_CTX *aead_begin(const uint8_t *key);

/* The tag follows the ciphertext. What a failed aead_open() wrote is wiped. */
bool aead_seal(uint8_t *sealed, EVP_CIPHER_CTX *aead, const uint8_t *nonce, wattle_bytes aad,
               wattle_bytes plaintext);
bool aead_open(uint8_t *plaintext, EVP_CIPHER_CTX *aead, const uint8_t *nonce, wattle_bytes aad,
               wattle_bytes sealed);

#endif
