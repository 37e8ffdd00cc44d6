/* The provider's keys. One starts empty and is filled once; after that it never changes, so
 * threads, operations and duplicates all share it. A call that fails has raised its error. */
#ifndef OPENSSL_WATTLE_KEY_H
#define OPENSSL_WATTLE_KEY_H

#include "instance.h"

#include <stdatomic.h>

/* The one that the algorithm calls for is set. */
typedef struct material {
    wattle_key *plain;
    hybrid_key *hybrid;
} material;

typedef struct key {
    const algorithm *algorithm;
    material own;
    void *store_state; /* only a stateful key that can sign has one; freed with it */
    material prepared;
    atomic_bool is_prepared;
    atomic_uint uses; /* counted only until it is clear who prepares */
    atomic_uint references;
} key;

/* Key bytes on the heap. */
typedef struct key_bytes {
    uint8_t *data;
    size_t len;
} key_bytes;

key *key_new(const algorithm *of);
key *key_share(key *shared);
void key_free(key *released);

/* The algorithm's description, or for a stateful key that of its own set. */
wattle_scheme_info key_describe(const key *asked);

bool key_is_empty(const key *asked);
/* Whether key_export() can give the part. */
bool key_has(const key *asked, wattle_key_part part);
/* Whether it can sign or decapsulate. */
bool key_is_secret(const key *asked);
/* For the start of an operation. */
bool key_check_usable(const key *asked, bool needs_secret);

/* A new key around `plain`, which it takes over even if it fails. `source` is the form in which
 * that came, which the settings for seeds ask about. */
key *key_adopt(const algorithm *of, wattle_key *plain, wattle_keyfile_form source);

/* These fill an empty key. */
bool key_generate(key *empty);
bool key_import(key *empty, wattle_key_part part, wattle_bytes bytes);
/* Applies those settings to a key that is not yet shared. */
bool key_settle_seed(key *filled, wattle_keyfile_form source);
/* Undoes the filling of such a key. */
void key_clear(key *filled);

/* Free `bytes` even after a failure. */
bool key_export(key_bytes *bytes, const key *from, wattle_key_part part);
void key_bytes_free(key_bytes *bytes);

/* What to do one operation with. The second caller prepares the key, and later ones get that. */
const material *key_use(key *used);

/* Gives a key to OpenSSL, from a decoder or a store, and takes it back in key management.
 * An empty one comes back as NULL. */
int key_announce(key *found, OSSL_CALLBACK *callback, void *argument);
key *key_at_reference(const void *reference, size_t reference_size);

#endif
