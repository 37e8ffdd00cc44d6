/* The inputs of an operation besides its key: the message and the randomness. */
#ifndef WT_SCHEMES_MESSAGE_H
#define WT_SCHEMES_MESSAGE_H

#include "base/compiler.h"

#include <wattle/options.h>

typedef struct wt_message {
    const uint8_t *body; /* the digest if `prehash` is set, or mu if `is_mu` */
    size_t body_len;
    const uint8_t *context;
    size_t context_len;
    wattle_hash_id prehash;
    bool is_mu;
    bool is_encoded; /* the body is all of M' */
} wt_message;

enum { WT_MAX_PREFIX_SIZE = 2 + WATTLE_MAX_CONTEXT_SIZE + 11 };

/* What FIPS 204 (Algorithms 2 and 4) and FIPS 205 put before the body to form M'. Returns its
 * length. */
size_t wt_message_prefix(uint8_t prefix[WT_MAX_PREFIX_SIZE], const wt_message *message);

typedef struct wt_randomness {
    bool deterministic;
    wattle_random_fn *source; /* NULL for the system's */
    void *state;
} wt_randomness;

/* Fresh secret bytes, whatever `deterministic` says; zeros after a failure. */
wattle_status wt_random_bytes(uint8_t *output, size_t len, const wt_randomness *randomness);

#endif
