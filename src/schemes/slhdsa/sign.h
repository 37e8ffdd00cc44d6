/* Signing. Every call gives WATTLE_ERR_KEY_PAIR if the hypertree does not end in the key's root. */
#ifndef WT_SCHEMES_SLHDSA_SIGN_H
#define WT_SCHEMES_SLHDSA_SIGN_H

#include "schemes/family.h"
#include "schemes/slhdsa/digest.h"

/* FIPS 205, Algorithm 19. */
wattle_status wt_slh_sign_internal(uint8_t *signature, const wt_key *key,
                                   const wt_slh_message *message, const wt_randomness *randomness);

/* The same from H_msg on. `randomizer` is R. */
wattle_status wt_slh_sign_digest(uint8_t *signature, const wt_key *key, const uint8_t *randomizer,
                                 const wt_slh_digest *digest);

/* Algorithms 22 and 23, as the hook of wt_family. */
wattle_status wt_slh_sign(uint8_t *signature, size_t *signature_len, const wt_key *key,
                          const wt_message *message, const wt_randomness *randomness);

#endif
