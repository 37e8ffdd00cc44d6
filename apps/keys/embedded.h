/* A key amid other text: JSON, YAML, source code, a shell variable, or PEM with its own label. */
#ifndef KEYS_EMBEDDED_H
#define KEYS_EMBEDDED_H

#include "keys/load.h"

typedef enum key_finding { KEY_ABSENT, KEY_FOUND, KEY_REFUSED /* and reported */ } key_finding;

/* Looks in text from text_tidy() for hex, base64 or a list of bytes that spells a key: DER, or with
 * -s a raw key. Different keys are refused. */
key_finding key_from_embedded(loaded_key *loaded, const buffer *tidy, const key_query *query);

/* The bytes of a file that is one literal as Python prints it, b'\x00A'. False, silently, for any
 * other file. `bytes` is to be freed in any case. */
bool bytes_of_python(buffer *bytes, const buffer *contents);

#endif
