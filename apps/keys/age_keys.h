/* X-Wing keys as age writes them: recipients, and identities, which are secret. A file holds any
 * number, one on each line, and comments after #. */
#ifndef KEYS_AGE_KEYS_H
#define KEYS_AGE_KEYS_H

#include "keys/load.h"

/* Whether its first line but for comments is a key of age, of any type. */
bool holds_age_keys(const buffer *contents);

/* Adds them to the `*count` that are in `keys`, for the caller to free. No message quotes one. */
bool age_keys_read(wattle_key **keys, size_t *count, size_t most, const buffer *contents,
                   const char *name);

/* For the commands that take one key. */
bool key_from_age(loaded_key *loaded, const buffer *contents, const key_query *query);

bool key_encode_age(buffer *file, const wattle_key *key, bool is_secret);

/* For the end of a message about a key that age's post-quantum type cannot use. */
#define AGE_KEY_ADVICE "make one with 'wattle keygen -s MLKEM768-X25519' or 'age-keygen -pq'"

#endif
