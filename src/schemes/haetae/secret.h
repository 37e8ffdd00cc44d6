/* The secret vector: sampling it, and its encoding. `s` is the stored polynomials of s1, then s2.
 */
#ifndef WT_SCHEMES_HAETAE_SECRET_H
#define WT_SCHEMES_HAETAE_SECRET_H

#include "schemes/haetae/params.h"
#include "schemes/haetae/signing.h"

/* Into a wt_haetae_small, from blocks of SHAKE256: coefficients of -1, 0 and 1. */
wt_sampler wt_haetae_sample_ternary;

void wt_haetae_pack_secret(uint8_t *secret_key, const wt_haetae_small *s,
                           const wt_haetae_params *params);

/* False if a coefficient is out of range. */
bool wt_haetae_unpack_secret(wt_haetae_small *s, const uint8_t *secret_key,
                             const wt_haetae_params *params);

/* The same for the signer, with the polynomial 1 in front. */
bool wt_haetae_expand_secret(wt_haetae_shifts *s, const uint8_t *secret_key,
                             const wt_haetae_params *params);

#endif
