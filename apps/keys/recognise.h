/* Telling what a file is, without a word to the user. */
#ifndef KEYS_RECOGNISE_H
#define KEYS_RECOGNISE_H

#include "keys/single.h"

bool holds_pem(const buffer *text);

/* A SEQUENCE that opens with a version or another SEQUENCE, as keys and certificates do. */
bool begins_like_der(const buffer *bytes);

bool holds_pkcs12(const buffer *bytes);

/* Whether it got as far as a key, usable or not. */
bool attempt_found_key(const key_attempt *attempt);

/* A key, usable or not, or a certificate. */
bool is_der_key(const buffer *bytes);

/* A key or certificate in PEM or DER, also as hex or base64; or a JSON Web Key. */
bool holds_key_file(const buffer *contents);

#endif
