/* The inputs of an operation besides its key: the message, the randomness and the options. */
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

/* ---- Checking a caller's options against what a scheme can do. NULL gives the defaults. ---- */

/* `abilities` are the scheme's for signing and verifying, and zero for every other operation. */
wattle_status wt_options_check(const wattle_options *options, uint32_t abilities);

/* Adds the pre-hash that a key implies, if any, by pointing `options` to a copy in `room`. */
wattle_status wt_options_imply(const wattle_options **options, wattle_options *room,
                               wattle_hash_id implied);

/* For generating keys and signing: refuses a broken scheme unless the options allow it. */
wattle_status wt_options_permit(const wattle_options *options, uint32_t abilities);

/* The following take checked options. */
wt_randomness wt_options_randomness(const wattle_options *options);

/* The message's frame, without a body. */
wt_message wt_options_frame(const wattle_options *options);

/* The length that the caller's message must have if it is a digest or mu, and otherwise zero. */
size_t wt_options_fixed_length(const wattle_options *options);

/* Checks the options and frames a whole message. A pre-hash goes to `digest`. */
wattle_status wt_options_message(wt_message *message, uint8_t digest[WATTLE_MAX_DIGEST_SIZE],
                                 const void *body, size_t body_len, const wattle_options *options,
                                 uint32_t abilities, wattle_hash_id implied);

#endif
