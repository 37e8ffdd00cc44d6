/* HAETAE's entries in its wt_family, which says what each one does. */
#ifndef WT_SCHEMES_HAETAE_CALLS_H
#define WT_SCHEMES_HAETAE_CALLS_H

#include "schemes/family.h"

wattle_status wt_haetae_keygen(uint8_t *public_key, uint8_t *secret_key, wattle_scheme scheme,
                               const uint8_t *seed);
wattle_status wt_haetae_check_secret(uint8_t *public_key, wattle_scheme scheme,
                                     const uint8_t *secret_key);
size_t wt_haetae_prepared_size(wattle_scheme scheme, bool secret);
void wt_haetae_prepare(void *memory, const wt_key *key);

wattle_status wt_haetae_sign(uint8_t *signature, size_t *signature_len, const wt_key *key,
                             const wt_message *message, const wt_randomness *randomness);
wattle_status wt_haetae_verify(const wt_input *claim);
void wt_haetae_verify_group(wattle_status *verdicts, const wt_input *claims, size_t count);

wattle_status wt_haetae_stream_begin(void *stream, const wt_input *claim,
                                     const wt_randomness *randomness);
void wt_haetae_stream_update(void *stream, const uint8_t *piece, size_t len);
wattle_status wt_haetae_stream_sign(void *stream, uint8_t *signature, size_t *signature_len,
                                    const wt_input *claim, const wt_randomness *randomness);
wattle_status wt_haetae_stream_verify(void *stream, const wt_input *claim);

#endif
