/* Making and checking key pairs, as the hooks of wt_family. */
#ifndef WT_SCHEMES_SLHDSA_KEYS_H
#define WT_SCHEMES_SLHDSA_KEYS_H

#include "schemes/slhdsa/params.h"

/* FIPS 205, Algorithm 18. */
wattle_status wt_slh_keygen(uint8_t *public_key, uint8_t *secret_key, wattle_scheme scheme,
                            const uint8_t *seed);

wattle_status wt_slh_check_secret(uint8_t *public_key, wattle_scheme scheme,
                                  const uint8_t *secret_key);

/* Copies out the public half of a secret key. */
void wt_slh_extract_public(uint8_t *public_key, const wt_slh_params *params,
                           const uint8_t *secret_key);

#endif
