/* One key from its binary encoding, and what to tell the user if that fails. */
#ifndef KEYS_SINGLE_H
#define KEYS_SINGLE_H

#include "keys/load.h"

typedef struct key_attempt {
    loaded_key loaded;
    wattle_status status;
    wattle_keyfile_info info;
} key_attempt;

/* A key, an encrypted key or a certificate. The verdict is in `attempt`, and not yet reported;
 * false means that decrypting failed. With `query` NULL an encrypted key stays closed. */
bool key_try_der(key_attempt *attempt, const buffer *der, const key_query *query);

/* Sets the key, form, status and info of an initialised attempt from the standard's bytes. */
void key_import(key_attempt *attempt, wattle_scheme scheme, wattle_key_part part,
                const uint8_t *bytes, size_t len);

/* A stateful public key answers to several names: its set's, its family's, and for one level both
 * LMS and HSS. A Falcon key answers to both forms. Gives the key the name `wanted`, if that is one
 * of them. */
void key_conform(key_attempt *attempt, wattle_scheme wanted);

/* HSS of two levels or more. */
bool has_several_levels(wattle_scheme scheme);

/* Reports a failed attempt, or a key that is not of the scheme asked for. */
bool key_accept(loaded_key *loaded, key_attempt *attempt, const key_query *query);

/* The one key that is meant, among several in a file. It starts zeroed. */
typedef struct key_choice {
    key_attempt best; /* the one to accept or to report */
    size_t count;
} key_choice;

/* Takes over the key of `next`. Different keys are an error unless -s leaves one. */
bool key_choice_offer(key_choice *choice, key_attempt *next, const key_query *query);

/* Accepts the best if `ok`, and otherwise frees it. */
bool key_choice_end(loaded_key *loaded, key_choice *choice, const key_query *query, bool ok);

/* The part of the scheme that has this length, or zero. */
wattle_key_part key_part_of_length(wattle_scheme scheme, size_t len);

/* Of some part of some stateless scheme. */
bool is_length_of_a_key(size_t len);

/* The standard's bytes, or another library's layout of them. False if they are neither; otherwise
 * the verdict is in `attempt`, and not yet reported. */
bool key_try_raw(key_attempt *attempt, const buffer *bytes, wattle_scheme scheme);

/* The same for the scheme that -s names, with a report. `written_as` is for messages: " as hex". */
bool key_from_raw(loaded_key *loaded, const buffer *bytes, const char *written_as,
                  const key_query *query);

#endif
