/* JSON Web Keys (RFC 7517) of the type AKP (RFC 9964). */
#ifndef KEYS_JWK_H
#define KEYS_JWK_H

#include "keys/load.h"

/* `tidy` is from text_tidy(). */
bool holds_jwk(const buffer *tidy);

/* One key, a set, or either inside other JSON. Different keys are an error unless -s leaves one. */
bool key_from_jwk(loaded_key *loaded, const buffer *contents, const key_query *query);

/* The public key, and unless `form` is WATTLE_FORM_PUBLIC the seed. */
bool key_encode_jwk(buffer *file, const wattle_key *key, wattle_keyfile_form form);

#endif
