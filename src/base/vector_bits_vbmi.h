/* For base/vector_bits.h, where a byte can go anywhere in a vector in one step. */
#ifndef WT_BASE_VECTOR_BITS_VBMI_H
#define WT_BASE_VECTOR_BITS_VBMI_H

#include "base/vector.h"

typedef uint8_t wt_bytes __attribute__((vector_size(WT_VEC_BYTES)));
#define WT_BYTE_INDEX ((wt_bytes)(WT_WORD_INDEX * 0x04040404 + 0x03020100))

/* As wt_vec_keep_words. */
WT_INLINE wt_vec wt_vec_keep_bytes(wt_vec a, uint64_t mask) {
#ifdef WT_TAINT_MSAN
    return _mm512_permutexvar_epi8(_mm512_maskz_compress_epi8(mask, (wt_vec)WT_BYTE_INDEX), a);
#else
    return _mm512_mask_compress_epi8(a, mask, a);
#endif
}

WT_INLINE wt_vec wt_vec_unpack32(const uint8_t *bytes, unsigned bits) {
    const wt_words start = WT_WORD_INDEX * bits;
    wt_vec fields = _mm512_permutexvar_epi8((wt_vec)((start >> 3) * 0x01010101 + 0x03020100),
                                            _mm512_maskz_loadu_epi16((1U << bits) - 1, bytes));
    if (bits % 8 != 0) {
        fields = _mm512_srlv_epi32(fields, (wt_vec)(start & 7));
    }
    return (wt_vec)((wt_words)fields & ((1U << bits) - 1));
}

/* Each 8 bytes get the input that covers their four fields, which a multishift then picks out. */
WT_INLINE wt_vec wt_vec_unpack16(const uint8_t *bytes, unsigned bits) {
    const wt_words start = (WT_WORD_INDEX >> 1) * 4 * bits;
    const wt_words second = WT_WORD_INDEX & 1;
    const wt_vec windows =
        _mm512_permutexvar_epi8((wt_vec)(((start >> 3) + 4 * second) * 0x01010101 + 0x03020100),
                                _mm512_maskz_loadu_epi32((__mmask16)((1U << bits) - 1), bytes));
    const wt_words shifts =
        ((start & 7) + second * 2 * bits) * 0x01010101 + (bits * 0x01010000 + 0x08000800);
    return _mm512_multishift_epi64_epi8((wt_vec)shifts, windows) & wt_vec_splat16((1 << bits) - 1);
}

WT_INLINE void wt_vec_store_pairs(uint8_t *bytes, size_t room, wt_vec pairs, unsigned bits) {
    enum { ZERO_BYTE = 7 }; /* a pair has at most 56 bits */
    const uint8_t used = (uint8_t)(bits / 2);
    const uint8_t second = (uint8_t)(bits / 4);
    /* Each 16 bytes of `pairs` give `used` bytes. */
    const wt_bytes part =
        -((wt_bytes)(WT_BYTE_INDEX >= used) + (wt_bytes)(WT_BYTE_INDEX >= (uint8_t)(2 * used)) +
          (wt_bytes)(WT_BYTE_INDEX >= (uint8_t)(3 * used)));
    const wt_bytes offset = WT_BYTE_INDEX - part * used;
    const wt_bytes in_first = part * 16 + offset;
    const wt_bytes from = in_first + ((wt_bytes)(offset >= second) & (uint8_t)(8 - second));
    wt_vec packed = _mm512_permutexvar_epi8((wt_vec)from, pairs);
    if (bits % 4 != 0) {
        const wt_bytes shared = (wt_bytes)(offset == second);
        packed |=
            _mm512_permutexvar_epi8((wt_vec)((in_first & shared) | (ZERO_BYTE & ~shared)), pairs);
    }
    (void)room;
    _mm512_mask_storeu_epi16(bytes, (1U << bits) - 1, packed);
}

#endif
