/* Little-endian bit fields to and from vectors. `bits` must be a constant. No byte outside the
 * stated ones is touched, so these work directly on callers' buffers. */
#ifndef WT_BASE_VECTOR_BITS_H
#define WT_BASE_VECTOR_BITS_H

#include "base/bytes.h"
#include "base/vector.h"

/* wt_vec_unpack32: one field of at most 24 bits into each word, from WT_VEC_WORDS * bits / 8 bytes.
 * wt_vec_unpack16: one of at most 12 bits into each half word, from twice as many.
 * wt_vec_store_pairs: the last step of wt_vec_pack32. */
#ifdef __AVX512VBMI2__
#include "base/vector_bits_vbmi.h"
#else
WT_INLINE wt_vec wt_vec_unpack32(const uint8_t *bytes, unsigned bits) {
    /* Byte shuffles stay within 16 bytes, so each such part first gets a window on the input that
     * covers its four fields. `window` is where that starts. */
    const wt_words part = WT_WORD_INDEX >> 2;
#if WT_VEC_BYTES == 64
    const wt_words window = (part * bits >> 3) * 4;
    const wt_vec loaded = _mm512_maskz_loadu_epi16((__mmask32)((1U << bits) - 1), bytes);
    const wt_vec source =
        _mm512_permutexvar_epi32((wt_vec)((window >> 2) + (WT_WORD_INDEX & 3)), loaded);
#else
    wt_words window = {0};
    wt_vec source;
    if (bits >= 16) {
        window = part * (bits - 16);
        source = _mm256_loadu2_m128i((const void *)(bytes + bits - 16), (const void *)bytes);
    } else if (bits > 8) {
        window = part * (bits - 8);
        source = _mm256_blend_epi32(_mm256_set1_epi64x((long long)wt_load_le(bytes, 8)),
                                    _mm256_set1_epi64x((long long)wt_load_le(bytes + bits - 8, 8)),
                                    0xf0);
    } else {
        source = _mm256_set1_epi64x((long long)wt_load_le(bytes, bits));
    }
#endif
    const wt_words start = WT_WORD_INDEX * bits;
    const wt_words control = ((start >> 3) - window) * 0x01010101 + 0x03020100;
    wt_vec fields = WT_VEC(shuffle_epi8)(source, (wt_vec)control);
    if (bits % 8 != 0) {
        fields = WT_VEC(srlv_epi32)(fields, (wt_vec)(start & 7));
    }
    return (wt_vec)((wt_words)fields & ((1U << bits) - 1));
}

WT_INLINE wt_vec wt_vec_unpack16(const uint8_t *bytes, unsigned bits) {
    const wt_vec pairs = wt_vec_unpack32(bytes, 2 * bits);
    return wt_vec_join_halves(pairs, wt_vec_shift_left32(pairs, 16 - bits)) &
           wt_vec_splat16((1 << bits) - 1);
}

/* The control that moves `len` bytes from `from` to `to` in each 16, and zeroes the others. */
WT_INLINE wt_vec wt_vec_move_bytes(signed char to, signed char from, signed char len) {
    typedef signed char part __attribute__((vector_size(16)));
    const part index = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const part offset = index - to;
    return wt_vec_splat128((__m128i)((offset + from) | (offset < 0) | (offset >= len)));
}

WT_INLINE void wt_vec_store_pairs(uint8_t *bytes, size_t room, wt_vec pairs, unsigned bits) {
    const signed char second = (signed char)(bits / 4);
    const signed char pair_bytes = (signed char)((bits + 3) / 4);
    const wt_vec packed = WT_VEC(shuffle_epi8)(pairs, wt_vec_move_bytes(0, 0, pair_bytes)) |
                          WT_VEC(shuffle_epi8)(pairs, wt_vec_move_bytes(second, 8, pair_bytes));
#if WT_VEC_BYTES == 64
    if (bits % 4 == 0) {
        /* Each part holds whole half words, which one permutation closes up. */
        typedef uint16_t halves __attribute__((vector_size(64)));
        const halves index = (halves)(WT_WORD_INDEX * 0x00020002 + 0x00010000);
        const uint16_t used = (uint16_t)(bits / 4);
        const uint16_t gap = (uint16_t)(8 - used);
        const halves order = index + ((halves)(index >= used) & gap) +
                             ((halves)(index >= (uint16_t)(2 * used)) & gap) +
                             ((halves)(index >= (uint16_t)(3 * used)) & gap);
        _mm512_mask_storeu_epi16(bytes, (__mmask32)((1U << bits) - 1),
                                 _mm512_permutexvar_epi16((wt_vec)order, packed));
        return;
    }
    const __m128i parts[] = {_mm512_castsi512_si128(packed), _mm512_extracti32x4_epi32(packed, 1),
                             _mm512_extracti32x4_epi32(packed, 2),
                             _mm512_extracti32x4_epi32(packed, 3)};
#else
    const __m128i parts[] = {_mm256_castsi256_si128(packed), _mm256_extracti128_si256(packed, 1)};
#endif
    WT_UNROLL
    for (size_t i = 0; i < WT_COUNT(parts); i++) {
        const size_t at = i * bits / 2;
        if (at + 16 <= room) {
            wt_copy(bytes + at, &parts[i], 16);
        } else {
            wt_copy(bytes + at, &parts[i], bits / 2);
        }
    }
}
#endif

/* The reverse of wt_vec_unpack32, for an even number of bits up to 26. The words must be below
 * 2^bits. `room` bytes may be written, so an array has to be packed from front to back. */
WT_INLINE void wt_vec_pack32(uint8_t *bytes, size_t room, wt_vec fields, unsigned bits) {
    typedef uint64_t longs __attribute__((vector_size(WT_VEC_BYTES)));
    const longs both = (longs)fields;
    longs pairs = (both & 0xffffffff) | (both >> 32) << bits;
    /* The second pair of each 16 bytes may start in the middle of a byte. */
    if (bits % 4 != 0) {
        pairs <<= (longs)(WT_WORD_INDEX & 2) << 32 >> 31;
    }
    wt_vec_store_pairs(bytes, room, (wt_vec)pairs, bits);
}

/* The reverse of wt_vec_unpack16, on the same terms. */
WT_INLINE void wt_vec_pack16(uint8_t *bytes, size_t room, wt_vec fields, unsigned bits) {
    const wt_vec pairs = wt_vec_multiply_pairs(fields, wt_vec_splat32(1 | 1 << (16 + bits)));
    wt_vec_pack32(bytes, room, pairs, 2 * bits);
}

#endif
