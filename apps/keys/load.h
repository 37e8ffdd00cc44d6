/* Keys in whatever form people have them. */
#ifndef KEYS_LOAD_H
#define KEYS_LOAD_H

#include "keys/certificate.h"
#include "keys/passphrase.h"

#include <wattle.h>
#include <wattle/file_store.h>

typedef enum key_need { NEED_PUBLIC, NEED_SECRET, NEED_EITHER /* the secret, if there */ } key_need;

typedef struct key_query {
    const char *name;     /* the file, for messages */
    wattle_scheme scheme; /* from -s, or zero */
    key_need need;
    passphrase *phrase;
} key_query;

typedef struct loaded_key {
    wattle_key *key; /* for the caller to free */
    wattle_keyfile_form form;
    const char *format; /* "pem", "der", "jwk", "age", "raw", "hex", "base64", "text", "stateful" */
    bool is_bare;       /* the standard's bytes, whose part only their length tells */
    bool encrypted;
    bool from_certificate;
    certificate_dates dates;
    bool among_others; /* the file holds more, such as further PEM blocks of any label */
    /* The file is a stateful key's. `key` is then only its public key, until signing opens it. */
    bool in_store;
    wattle_file_store_info share;
} loaded_key;

/* For NEED_SECRET it may still give a public key, when the file has nothing else. */
bool key_parse(loaded_key *loaded, const buffer *contents, const key_query *query);

/* Reads a key of any kind and form. `ability` is WATTLE_CAN_SIGN, WATTLE_CAN_ENCAP or zero. The
 * caller frees `loaded->key`, after a failure too. */
bool key_load(loaded_key *loaded, const char *path, const key_query *query, uint32_t ability);

/* Before making a key or a signature: refuses a broken scheme without --allow-broken. */
bool scheme_is_permitted(const wattle_scheme_info *info, bool allow_broken);

#endif
