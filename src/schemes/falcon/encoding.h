/* The encodings of section 3.11 that only a key's owner needs. The verifier reads its own. */
#ifndef WT_FALCON_ENCODING_H
#define WT_FALCON_ENCODING_H

#include "schemes/falcon/params.h"

typedef struct wt_falcon_secret {
    WT_ALIGNED int8_t f[WT_FALCON_MAX_N];
    int8_t g[WT_FALCON_MAX_N];
    int8_t big_f[WT_FALCON_MAX_N];
    int8_t big_g[WT_FALCON_MAX_N];
} wt_falcon_secret;

/* h is in [0, q). */
void wt_falcon_encode_public(uint8_t *public_key, const int16_t *h, unsigned logn);

/* Both take constant time, and leave out G. The caller wipes `secret` in any case. */
void wt_falcon_encode_secret(uint8_t *secret_key, const wt_falcon_secret *secret, unsigned logn);
wattle_status wt_falcon_decode_secret(wt_falcon_secret *secret, const uint8_t *secret_key,
                                      unsigned logn);

/* Whether s2 has an encoding in this set. Nothing else is revealed of an s2 that has none. */
bool wt_falcon_s2_fits(const wt_falcon_params *params, const int16_t *s2);

/* For an s2 that fits (Compress, Algorithm 17). Returns the length. */
size_t wt_falcon_encode_signature_var(uint8_t *signature, const wt_falcon_params *params,
                                      const uint8_t *salt, const int16_t *s2);

#endif
