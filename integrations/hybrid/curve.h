/* Keys and Diffie-Hellman on a curve, by libcrypto, with points and scalars as TLS encodes them. */
#ifndef HYBRID_CURVE_H
#define HYBRID_CURVE_H

#include "hybrid/status.h"

#include <openssl/types.h>

enum { CURVE_MAX_POINT_SIZE = 133, CURVE_MAX_SCALAR_SIZE = 66 };

typedef struct curve {
    const char *key_type; /* libcrypto's names */
    const char *group;    /* NULL for a curve that is a key type of its own */
    size_t point_size;
    size_t scalar_size; /* also that of a shared secret */
} curve;

extern const curve curve_x25519, curve_p256, curve_p384, curve_p521, curve_brainpool256,
    curve_brainpool384, curve_ed25519, curve_ed448;

/* libcrypto's NID, for a curve with a group. */
int curve_number(const curve *on);

/* `library` may be NULL, for libcrypto's default. */
hybrid_status curve_generate(EVP_PKEY **key, OSSL_LIB_CTX *library, const curve *on);
hybrid_status curve_import_point(EVP_PKEY **key, OSSL_LIB_CTX *library, const curve *on,
                                 const uint8_t *point);
hybrid_status curve_import_scalar(EVP_PKEY **key, OSSL_LIB_CTX *library, const curve *on,
                                  const uint8_t *scalar);

hybrid_status curve_export_point(uint8_t *point, const curve *on, const EVP_PKEY *key);
hybrid_status curve_export_scalar(uint8_t *scalar, const curve *on, const EVP_PKEY *key);

hybrid_status curve_agree(uint8_t *secret, OSSL_LIB_CTX *library, const curve *on, EVP_PKEY *own,
                          EVP_PKEY *peer);

#endif
