/* ML-DSA's entries in the family table; schemes/family.h has their contracts. */
#ifndef WT_SCHEMES_MLDSA_DSA_H
#define WT_SCHEMES_MLDSA_DSA_H

#include "schemes/family.h"

wattle_status wt_mldsa_keygen(uint8_t *public_key, uint8_t *secret_key, wattle_scheme scheme,
                              const uint8_t *seed);
wattle_status wt_mldsa_check_secret(uint8_t *public_key, wattle_scheme scheme,
                                    const uint8_t *secret_key);
size_t wt_mldsa_prepared_size(wattle_scheme scheme, bool secret);
void wt_mldsa_prepare(void *memory, const wt_key *key);

wattle_status wt_mldsa_sign(uint8_t *signature, size_t *signature_len, const wt_key *key,
                            const wt_message *message, const wt_randomness *randomness);
wattle_status wt_mldsa_verify(const wt_input *claim);
void wt_mldsa_verify_group(wattle_status *verdicts, const wt_input *claims, size_t count);

/* A stream is a wt_sponge on its way to mu. */
void wt_mldsa_compute_mu(uint8_t *mu, const wt_key *key, const wt_message *message);
wattle_status wt_mldsa_stream_begin(void *stream, const wt_input *claim,
                                    const wt_randomness *randomness);
void wt_mldsa_stream_update(void *stream, const uint8_t *piece, size_t len);
wattle_status wt_mldsa_stream_sign(void *stream, uint8_t *signature, size_t *signature_len,
                                   const wt_input *claim, const wt_randomness *randomness);
wattle_status wt_mldsa_stream_verify(void *stream, const wt_input *claim);

#endif
