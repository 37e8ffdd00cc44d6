/* Keys whose signatures have two forms, each a scheme of its own: Falcon's are padded or not, and
 * those of one level of LMS are bare or begin with HSS's count of levels. */
#ifndef KEYS_FORMS_H
#define KEYS_FORMS_H

#include "kit/buffer.h"

#include <wattle.h>

/* Falcon's; zero for any other scheme. */
wattle_scheme other_form(wattle_scheme scheme);

/* Whether the header, the length and the last byte are those of such a Falcon signature. */
bool has_signature_form(const buffer *signature, wattle_scheme scheme);

/* The same key under the other form's name; NULL if memory fails. */
wattle_key *key_in_other_form(const wattle_key *key);

/* The public key of one level of LMS, in the form that `key` lacks; NULL for any other key. */
wattle_key *lms_key_in_other_form(const wattle_key *key);

/* Whether it is such a key, and in the bare form. */
bool is_bare_lms(const wattle_key *key);

#endif
