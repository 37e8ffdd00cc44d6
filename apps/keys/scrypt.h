/* PBES2 with scrypt (RFC 7914). libcrypto's own PBES2 counts a few working blocks against its
 * 32 MiB, and so refuses a table of exactly that size. */
#ifndef KEYS_SCRYPT_H
#define KEYS_SCRYPT_H

#include "kit/buffer.h"

#include <openssl/x509.h>

/* Whether the costs are within the limits. */
bool scrypt_check(const SCRYPT_PARAMS *scrypt, const char *name);

/* For parameters that passed the check. `plain` has room for `sealed` and one more block. False,
 * silently, if the passphrase or the parameters are wrong. */
bool scrypt_decrypt(buffer *plain, const PBE2PARAM *pbes2, const ASN1_OCTET_STRING *sealed,
                    const buffer *phrase);

#endif
