/* A signature's encoding: c, the low bytes of z1, two lengths, the coded high part of z1, the coded
 * hint, then zeros. */
#ifndef WT_SCHEMES_HAETAE_SIGNATURE_H
#define WT_SCHEMES_HAETAE_SIGNATURE_H

#include "schemes/haetae/params.h"

enum { WT_HAETAE_LOW_OFFSET = WT_HAETAE_BITMAP };

/* The parts that are coded. */
typedef struct wt_haetae_coded {
    WT_ALIGNED int16_t high[WT_HAETAE_MAX_L * WT_HAETAE_N];
    int16_t hint[WT_HAETAE_MAX_K * WT_HAETAE_N];
} wt_haetae_coded;

WT_INLINE size_t wt_haetae_lengths_offset(const wt_haetae_params *params) {
    return WT_HAETAE_LOW_OFFSET + (size_t)params->l * WT_HAETAE_N;
}

/* Writes all from the lengths on. False if the values have no encoding that fits. */
bool wt_haetae_encode_var(uint8_t *signature, const wt_haetae_coded *coded,
                          const wt_haetae_params *params);

/* False for anything that the encoder does not make. */
bool wt_haetae_decode_var(wt_haetae_coded *coded, const uint8_t *signature, size_t signature_len,
                          const wt_haetae_params *params);

#endif
