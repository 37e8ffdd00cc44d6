/* Hawk's entries in its wt_family. A stream is a SHAKE256 sponge over the message. */
#ifndef WT_SCHEMES_HAWK_CALLS_H
#define WT_SCHEMES_HAWK_CALLS_H

#include "schemes/family.h"

extern const wt_family wt_hawk_family;

wattle_status wt_hawk_keygen(uint8_t *public_key, uint8_t *secret_key, wattle_scheme scheme,
                             const uint8_t *seed);
wattle_status wt_hawk_check_secret(uint8_t *public_key, wattle_scheme scheme,
                                   const uint8_t *secret_key);

size_t wt_hawk_prepared_size(wattle_scheme scheme, bool secret);
void wt_hawk_prepare(void *memory, const wt_key *key);

wattle_status wt_hawk_sign(uint8_t *signature, size_t *signature_len, const wt_key *key,
                           const wt_message *message, const wt_randomness *randomness);
wattle_status wt_hawk_stream_sign(void *stream, uint8_t *signature, size_t *signature_len,
                                  const wt_input *claim, const wt_randomness *randomness);

wattle_status wt_hawk_verify(const wt_input *claim);
void wt_hawk_verify_group(wattle_status *verdicts, const wt_input *claims, size_t count);
wattle_status wt_hawk_stream_verify(void *stream, const wt_input *claim);

#endif
