/* Public keys: their encoding, and the transforms that verifying needs. */
#ifndef WT_SCHEMES_HAWK_PUBLIC_H
#define WT_SCHEMES_HAWK_PUBLIC_H

#include "schemes/hawk/params.h"

/* Algorithm 8. False if a coefficient is out of range or they do not fit. Spoils q00[0]. */
bool wt_hawk_encode_public(uint8_t *public_key, const wt_hawk_params *params, int32_t *q00,
                           const int32_t *q01);

/* Algorithm 9, which here also refuses padding that is not zero. */
bool wt_hawk_decode_public(int32_t *q00, int32_t *q01, const wt_hawk_params *params,
                           const uint8_t *public_key);

/* An expanded key is three sections of 3n / 2 words: the FFTs, then the NTTs modulo p1 and p2. Each
 * has half of q00's transform, then q01's. */
enum { WT_HAWK_SECTIONS = 3, WT_HAWK_MAX_EXPANDED = WT_HAWK_SECTIONS * 3 * WT_HAWK_MAX_N / 2 };

WT_INLINE size_t wt_hawk_section_offset(const wt_hawk_params *params, size_t section) {
    return section * 3 * wt_hawk_degree(params) / 2;
}

WT_INLINE wt_hawk_form wt_hawk_section(const int32_t *expanded, const wt_hawk_params *params,
                                       size_t section) {
    const int32_t *start = expanded + wt_hawk_section_offset(params, section);
    return (wt_hawk_form){start, start + wt_hawk_degree(params) / 2};
}

/* Values of so many bits enter the FFT with 29. */
WT_INLINE unsigned wt_hawk_fft_shift(unsigned bits) {
    return 29 - bits;
}

/* The first section alone. False if q00 is not positive, or too large for it. */
bool wt_hawk_expand_ffts(int32_t *expanded, const wt_hawk_params *params, int32_t *q00,
                         const int32_t *q01);

/* False if the key is malformed, or its q00 is not positive or has no inverse modulo a prime. */
bool wt_hawk_expand_public(int32_t *expanded, const wt_hawk_params *params,
                           const uint8_t *public_key);

bool wt_hawk_is_public_key(const wt_hawk_params *params, const uint8_t *public_key);

#endif
