/* The files of stateful keys, through the library's file store. */
#ifndef KEYS_STATEFUL_H
#define KEYS_STATEFUL_H

#include "keys/load.h"
#include "kit/progress.h"

/* Puts the store's callbacks in touch with the user. It must stay in place until the key that was
 * made with it is freed. */
typedef struct key_store {
    const char *name;
    passphrase *phrase;     /* opens the secret */
    passphrase *new_phrase; /* seals it; NULL for none */
    wattle_file_store_options file_options;
    wattle_state_options state_options;
    const char *activity; /* for the progress line */
    progress line;
    bool hides_warnings;
    bool explained; /* the failure has been reported */
    wattle_status last_failure;
    bool unsealed;
    bool told_of_cache;
} key_store;

void key_store_begin(key_store *store, const char *name, passphrase *phrase,
                     passphrase *new_phrase);

/* app_check() for a call that was given the store's options. */
bool key_store_check(key_store *store, wattle_status status);

bool holds_stateful_key(const buffer *contents);

/* The public key and the count, without the secret. */
bool key_from_store(loaded_key *loaded, const char *path, const key_query *query);

typedef struct count_text {
    char digits[WATTLE_COUNT_TEXT_SIZE];
} count_text;

count_text count_to_text(const wattle_count *count);

#endif
