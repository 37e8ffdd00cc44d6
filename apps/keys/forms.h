/* Falcon's two forms of signature, padded and not: two schemes that share their keys. */
#ifndef KEYS_FORMS_H
#define KEYS_FORMS_H

#include "kit/buffer.h"

#include <wattle.h>

/* Zero for a scheme that has only one form. */
wattle_scheme other_form(wattle_scheme scheme);

/* Whether the header, the length and the last byte are those of such a signature. */
bool has_signature_form(const buffer *signature, wattle_scheme scheme);

/* The same key under the other form's name; NULL if memory fails. */
wattle_key *key_in_other_form(const wattle_key *key);

#endif
