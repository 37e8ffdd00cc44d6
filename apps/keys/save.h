/* The contents of the key files that we write. */
#ifndef KEYS_SAVE_H
#define KEYS_SAVE_H

#include "kit/buffer.h"

#include <wattle.h>

typedef enum key_format {
    FORMAT_PEM,
    FORMAT_DER,
    FORMAT_RAW,
    FORMAT_HEX,
    FORMAT_JWK,
    FORMAT_AGE,
    FORMAT_C
} key_format;

/* Each takes NULL for the default. */
bool key_format_find(key_format *format, const char *name);
bool key_form_find(wattle_keyfile_form *form, const char *name);
const char *key_form_name(wattle_keyfile_form form);

/* `phrase` is NULL for no encryption, which only PEM and DER have. */
bool key_encode(buffer *file, const wattle_key *key, wattle_keyfile_form form, key_format format,
                const buffer *phrase);

enum { MOST_C_NAME_LEN = 56 }; /* with "_scheme", the 63 characters that C tells apart */

/* The public key as the array `name`, and its scheme as `name`_scheme, for a bootloader. */
bool key_encode_c(buffer *file, const wattle_key *key, const char *name);

enum { FINGERPRINT_SIZE = 65 };

/* SHA-256 of the SubjectPublicKeyInfo in DER, as hex. Users keep these, so it never changes. */
bool key_fingerprint(char fingerprint[FINGERPRINT_SIZE], const wattle_key *key);

#endif
