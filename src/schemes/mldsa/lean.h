/* ML-DSA in little memory, for bootloaders and WATTLE_LOW_MEMORY. No matrix is kept: each entry is
 * sampled when it is needed, one sponge at a time. The results are those of dsa.h. */
#ifndef WT_SCHEMES_MLDSA_LEAN_H
#define WT_SCHEMES_MLDSA_LEAN_H

#include "schemes/family.h"
#include "schemes/mldsa/challenge.h"

/* As their namesakes in dsa.h. They use only the encodings of a prepared key. */
wattle_status wt_mldsa_lean_keygen(uint8_t *public_key, uint8_t *secret_key, wattle_scheme scheme,
                                   const uint8_t *seed);
wattle_status wt_mldsa_lean_check_secret(uint8_t *public_key, wattle_scheme scheme,
                                         const uint8_t *secret_key);
wattle_status wt_mldsa_lean_sign(uint8_t *signature, size_t *signature_len, const wt_key *key,
                                 const wt_message *message, const wt_randomness *randomness);
wattle_status wt_mldsa_lean_verify(const wt_input *claim);

/* Algorithm 8 from mu on, for a signature of the right length. */
wattle_status wt_mldsa_lean_check(const wt_mldsa_params *params, const uint8_t *public_key,
                                  const uint8_t *signature, const uint8_t *mu);

void wt_mldsa_lean_tr(uint8_t *tr, const wt_mldsa_params *params, const uint8_t *public_key);
void wt_mldsa_lean_mu(uint8_t *mu, const wt_mldsa_params *params, const uint8_t *tr,
                      const wt_message *message);

/* Begins a sponge on a seed and a 16-bit number. */
void wt_mldsa_lean_stream(wt_sponge *sponge, wt_sponge_kind kind, const uint8_t *seed,
                          size_t seed_len, size_t number);

/* Ends the sponge's input, and fills a sink that has a sampler. */
void wt_mldsa_lean_sample(wt_sink sink, wt_sponge *sponge);

/* Algorithm 29. */
void wt_mldsa_lean_challenge(wt_mldsa_challenge *challenge, const wt_mldsa_params *params,
                             const uint8_t *commitment);

/* Adds a * b / 2^32 to a sum, which stays below q. Both are transforms; `a` is overwritten. */
void wt_mldsa_lean_accumulate(wt_mldsa_poly *sum, wt_mldsa_poly *a, const wt_mldsa_poly *b);

/* The same with entry (i, j) of the matrix, which `room` holds for the moment. */
void wt_mldsa_lean_add_entry(wt_mldsa_poly *sum, wt_mldsa_poly *room, const uint8_t *rho, size_t i,
                             size_t j, const wt_mldsa_poly *b);

#endif
