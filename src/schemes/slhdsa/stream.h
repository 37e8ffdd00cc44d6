/* Pure messages in pieces, as the hooks of wt_family.
 *
 * H_msg starts with R, which depends on the whole message, so signing takes two passes. The second
 * one computes R again, and must get the same: whoever could change the message after R was fixed
 * could search for a digest that picks FORS leaves of their choice. */
#ifndef WT_SCHEMES_SLHDSA_STREAM_H
#define WT_SCHEMES_SLHDSA_STREAM_H

#include "schemes/family.h"
#include "schemes/slhdsa/message_hash.h"

typedef struct wt_slh_stream {
    wt_slh_hash for_randomizer; /* in both passes of signing */
    wt_slh_hash for_digest; /* in the second, and in verifying a signature of the right length */
    bool randomizing;
    bool digesting;
    uint8_t hedge[WT_SLH_MAX_N];
    uint8_t randomizer[WT_SLH_MAX_N];
} wt_slh_stream;

wattle_status wt_slh_stream_begin(void *memory, const wt_input *claim,
                                  const wt_randomness *randomness);
void wt_slh_stream_update(void *memory, const uint8_t *piece, size_t len);
void wt_slh_stream_rewind(void *memory, const wt_input *claim);
wattle_status wt_slh_stream_sign(void *memory, uint8_t *signature, size_t *signature_len,
                                 const wt_input *claim, const wt_randomness *randomness);
wattle_status wt_slh_stream_verify(void *memory, const wt_input *claim);

#endif
