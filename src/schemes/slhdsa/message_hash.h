/* The hash under H_msg and PRF_msg (FIPS 205, section 11): SHAKE256, or SHA-256 in category 1 and
 * SHA-512 above it. */
#ifndef WT_SCHEMES_SLHDSA_MESSAGE_HASH_H
#define WT_SCHEMES_SLHDSA_MESSAGE_HASH_H

#include "hash/sha2.h"
#include "hash/sponge.h"
#include "schemes/message.h"
#include "schemes/slhdsa/params.h"

/* M', in two parts. */
typedef struct wt_slh_message {
    uint8_t prefix[WT_MAX_PREFIX_SIZE];
    size_t prefix_len;
    const uint8_t *body;
    size_t body_len;
} wt_slh_message;

/* Algorithms 22 to 25, up to the call of the internal function. */
WT_INLINE void wt_slh_frame(wt_slh_message *framed, const wt_message *message) {
    framed->prefix_len = wt_message_prefix(framed->prefix, message);
    framed->body = message->body;
    framed->body_len = message->body_len;
}

typedef struct wt_slh_hash {
    union {
        wt_sha2 sha2;
        wt_sponge sponge;
    } as;
    const wt_sha2_kind *kind; /* NULL for SHAKE256 */
} wt_slh_hash;

void wt_slh_hash_begin(wt_slh_hash *hash, const wt_slh_params *params);
void wt_slh_hash_update(wt_slh_hash *hash, const uint8_t *input, size_t len);

WT_INLINE void wt_slh_hash_message(wt_slh_hash *hash, const wt_slh_message *message) {
    wt_slh_hash_update(hash, message->prefix, message->prefix_len);
    wt_slh_hash_update(hash, message->body, message->body_len);
}

#endif
