/* Verification. It links without the signer and without the registry. */
#ifndef WT_SCHEMES_SLHDSA_VERIFY_H
#define WT_SCHEMES_SLHDSA_VERIFY_H

#include "schemes/family.h"
#include "schemes/slhdsa/digest.h"

/* FIPS 205, Algorithm 20. */
wattle_status wt_slh_verify_internal(const wt_slh_params *params, const uint8_t *public_key,
                                     const uint8_t *signature, size_t signature_len,
                                     const wt_slh_message *message);

/* The same from H_msg on, for a signature of the right length. */
wattle_status wt_slh_verify_digest(const wt_slh_params *params, const uint8_t *public_key,
                                   const uint8_t *signature, const wt_slh_digest *digest);

/* Algorithms 24 and 25, as the hooks of wt_family. */
wattle_status wt_slh_verify(const wt_input *claim);
void wt_slh_verify_group(wattle_status *verdicts, const wt_input *claims, size_t count);

#endif
