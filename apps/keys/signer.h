/* The programs' one way to sign: with a stateless key, a stateful one, or one bound to a counter.
 *
 *     signer_load()      reads the key's file, and touches no state
 *     signer_open()      for a stateful key, unseals the secret and opens its store
 *     signer_reserve()   gets ready for a number of signatures
 *     signer_sign()      or any signing call of the library on `loaded.key`, through signer_check()
 *     signer_close()
 *
 * A call that returns false has told the user why. */
#ifndef KEYS_SIGNER_H
#define KEYS_SIGNER_H

#include "keys/stateful.h"

typedef struct signer signer;

/* Opens a bound key as `loaded.key`, which is NULL on entry, with the options of `store`. */
typedef bool signer_open_bound_fn(signer *self, const void *settings);

typedef struct signer_options {
    const char *path;
    wattle_scheme scheme; /* from -s, or zero */
    passphrase *phrase;   /* the caller's, and declared; it must outlive the signer */
    bool allow_broken;
    bool is_adopting; /* otherwise signer_open() refuses a file that the record does not know */
    /* Without it, signer_open() refuses a bound key. */
    signer_open_bound_fn *open_bound;
    const void *bound_settings;
} signer_options;

/* It must stay in place until it is closed. A zeroed one may be closed. */
struct signer {
    signer_options options;
    const char *name; /* for messages */
    loaded_key loaded;
    wattle_scheme_info info;
    key_store store;
};

/* Refuses a broken scheme unless it is allowed. Of a stateful key, `loaded.key` is only the public
 * key until it is opened. signer_close() follows either way. */
bool signer_load(signer *self, const signer_options *options);

static inline bool signer_is_stateful(const signer *self) {
    return self->loaded.in_store;
}

static inline bool signer_is_bound(const signer *self) {
    return self->loaded.in_store && self->loaded.share.binding_len > 0;
}

/* May ask for a passphrase. Reserves nothing, and does nothing to a stateless key. */
bool signer_open(signer *self);

/* How many more signatures the key can make; UINT64_MAX stands for that many or more. */
bool signer_remaining(signer *self, uint64_t *remaining);

/* Makes many signatures with a stateless key faster. Does nothing to a stateful one. */
bool signer_prepare(signer *self);

/* A stateful key spends `count` leaves now, or none. A stateless one is prepared if that pays. */
bool signer_reserve(signer *self, uint64_t count);

/* Makes `signature` if it is still zeroed; the caller frees it. `options` may be NULL. */
bool signer_sign(signer *self, buffer *signature, const void *message, size_t message_len,
                 const wattle_options *options);

/* Durably, for a leaf that was seen in a signature. It only ever moves forward, and does nothing to
 * a stateless key, or for a leaf of another share. */
bool signer_move_past(signer *self, const wattle_count *leaf);

/* app_check() for a call of the library that used `loaded.key`. */
bool signer_check(signer *self, wattle_status status);

/* At the end: tells of leaves that were reserved and not used, `pooled` of them in a pool. */
void signer_report_lost(signer *self, uint64_t pooled);

/* Warns, with the advice, in a stateful key's last tenth or when at most `few` leaves remain. */
void signer_warn_near_end(signer *self, uint64_t few, const char *advice);

void signer_close(signer *self);

#endif
