/* Encrypted keys, with the asking for a passphrase and the messages. */
#ifndef KEYS_ENCRYPTED_H
#define KEYS_ENCRYPTED_H

#include "keys/passphrase.h"

/* From DER to PKCS#8 DER. Too high a cost is refused before the passphrase is asked for. */
bool encrypted_open(buffer *plain, const buffer *der, passphrase *phrase, const char *name);

/* The same for contents that are not DER. One wrong passphrase in 256 goes unnoticed, so they need
 * a checksum of their own. */
bool encrypted_open_bytes(buffer *plain, const buffer *der, passphrase *phrase, const char *name);

/* From any bytes to PBES2 with PBKDF2-HMAC-SHA256 and AES-256-CBC. */
bool encrypted_make(buffer *file, const buffer *plain, const buffer *phrase, bool as_pem);

#endif
