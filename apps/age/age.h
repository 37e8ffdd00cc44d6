/* Files in the age format (c2sp.org/age), for its mlkem768x25519 recipients. */
#ifndef AGE_AGE_H
#define AGE_AGE_H

#include "age/ends.h"
#include "age/header.h"

/* From 1 to AGE_MOST_RECIPIENTS keys of X-Wing. */
typedef struct age_keys {
    wattle_key *keys[AGE_MOST_RECIPIENTS];
    size_t count;
} age_keys;

/* Both write the planned output, as outputs_write() does. */
bool age_encrypt(output *out, age_source *source, const age_keys *recipients, bool armored);
bool age_decrypt(output *out, age_source *source, const age_keys *identities);

#endif
