/* Checking a caller's options against what a scheme can do. NULL options are the defaults. */
#ifndef WT_SCHEMES_OPTIONS_H
#define WT_SCHEMES_OPTIONS_H

#include "schemes/message.h"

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
