/* EncryptedPrivateKeyInfo (RFC 5958, RFC 8018, RFC 7914), by libcrypto: the form of encrypted key
 * files, and of the sealed secret in a stateful key's file. */
#ifndef ENCRYPTED_ENCRYPTED_H
#define ENCRYPTED_ENCRYPTED_H

#include <openssl/types.h>
#include <stdbool.h>
#include <wattle/hash.h>

enum { ENCRYPTED_REASON_SIZE = 320 };

/* Zero it first, and end with encrypted_end() whether or not a call succeeded. */
typedef struct encrypted_job {
    OSSL_LIB_CTX *library; /* NULL for libcrypto's default */
    uint8_t *result;
    size_t result_len;
    char reason[ENCRYPTED_REASON_SIZE]; /* why a call returned false */
} encrypted_job;

/* Whether the DER is well formed, of a known kind and of bearable cost. For use before asking for a
 * passphrase; decrypting checks it again. */
bool encrypted_check(encrypted_job *job, wattle_bytes der);

/* From DER to PKCS#8 DER. */
bool encrypted_decrypt_key(encrypted_job *job, wattle_bytes der, wattle_bytes passphrase);

/* The same for contents that are not DER. One wrong passphrase in 256 goes unnoticed, so they need
 * a checksum of their own. */
bool encrypted_decrypt(encrypted_job *job, wattle_bytes der, wattle_bytes passphrase);

/* From any bytes to PBES2 with PBKDF2-HMAC-SHA256. A NULL cipher means AES-256-CBC. */
bool encrypted_encrypt(encrypted_job *job, wattle_bytes plain, wattle_bytes passphrase,
                       const EVP_CIPHER *cipher, bool as_pem);

/* Wipes and frees the result. */
void encrypted_end(encrypted_job *job);

#endif
