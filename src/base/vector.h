/* The widest integer vector of the instruction set that a kernel file is compiled for, AVX2 or
 * AVX-512. WT_VEC(add_epi16) names the intrinsic of that width. A "word" is 32 bits. */
#ifndef WT_BASE_VECTOR_H
#define WT_BASE_VECTOR_H

#include "base/compiler.h"

#include <immintrin.h>

#ifdef __AVX512F__
#define WT_VEC_BYTES 64
#define WT_VEC_REGISTERS 32
#define WT_VEC(name) _mm512_##name
#define WT_VEC_IOTA 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#define wt_vec_splat128 _mm512_broadcast_i32x4
typedef __m512i wt_vec;
typedef __m256i wt_vec_half;
#else
#define WT_VEC_BYTES 32
#define WT_VEC_REGISTERS 16
#define WT_VEC(name) _mm256_##name
#define WT_VEC_IOTA 0, 1, 2, 3, 4, 5, 6, 7
#define wt_vec_splat128 _mm256_broadcastsi128_si256
typedef __m256i wt_vec;
typedef __m128i wt_vec_half;
#endif

enum { WT_VEC_WORDS = WT_VEC_BYTES / 4, WT_VEC_HALVES = WT_VEC_BYTES / 2 };

/* For shuffle controls, which the compiler works out from ordinary arithmetic on these. */
typedef uint32_t wt_words __attribute__((vector_size(WT_VEC_BYTES)));
#define WT_WORD_INDEX ((wt_words){WT_VEC_IOTA})

WT_INLINE wt_vec wt_vec_load(const void *memory) {
    wt_vec value;
    wt_copy(&value, memory, sizeof value);
    return value;
}

WT_INLINE wt_vec_half wt_vec_load_half(const void *memory) {
    wt_vec_half value;
    wt_copy(&value, memory, sizeof value);
    return value;
}

WT_INLINE wt_vec_half wt_vec_half_of(wt_vec a, bool upper) {
#if WT_VEC_BYTES == 64
    return upper ? _mm512_extracti64x4_epi64(a, 1) : _mm512_castsi512_si256(a);
#else
    return upper ? _mm256_extracti128_si256(a, 1) : _mm256_castsi256_si128(a);
#endif
}

WT_INLINE void wt_vec_store(void *memory, wt_vec value) {
    wt_copy(memory, &value, sizeof value);
}

WT_INLINE wt_vec wt_vec_splat16(int value) {
    return WT_VEC(set1_epi16)((short)value);
}

WT_INLINE wt_vec wt_vec_splat32(int32_t value) {
    return WT_VEC(set1_epi32)(value);
}

/* Hides from gcc where a value came from. */
WT_INLINE wt_vec wt_vec_settle(wt_vec a) {
#ifndef __clang__
    __asm__("" : "+v"(a));
#endif
    return a;
}

/* A constant to multiply by, which gcc would otherwise trade for a slower run of shifts and
 * additions. */
WT_INLINE wt_vec wt_vec_factor32(int32_t value) {
    return wt_vec_settle(wt_vec_splat32(value));
}

WT_INLINE wt_vec wt_vec_factor16(int value) {
    return wt_vec_factor32((int32_t)((uint16_t)value * 0x10001U));
}

WT_INLINE wt_vec wt_vec_shift_left32(wt_vec a, unsigned bits) {
    return (wt_vec)((wt_words)a << bits);
}

WT_INLINE wt_vec wt_vec_shift_right32(wt_vec a, unsigned bits) {
    return (wt_vec)((wt_words)a >> bits);
}

/* The or of all words. */
WT_INLINE uint32_t wt_vec_fold_or(wt_vec a) {
#if WT_VEC_BYTES == 64
    const __m256i half = _mm512_castsi512_si256(a) | _mm512_extracti64x4_epi64(a, 1);
#else
    const __m256i half = a;
#endif
    const __m128i quarter = _mm256_castsi256_si128(half) | _mm256_extracti128_si256(half, 1);
    const uint64_t pair = (uint64_t)(quarter[0] | quarter[1]);
    return (uint32_t)(pair | pair >> 32);
}

/* Each word's top bit, the first word's lowest. */
WT_INLINE unsigned wt_vec_signs32(wt_vec a) {
#if WT_VEC_BYTES == 64
    return _mm512_movepi32_mask(a);
#else
    return (unsigned)_mm256_movemask_ps((__m256)a);
#endif
}

/* In each word, the sum of the products of the signed halves. */
WT_INLINE wt_vec wt_vec_multiply_pairs(wt_vec a, wt_vec b) {
#ifdef WT_TAINT_MSAN
    /* MemorySanitizer takes any secret operand of this one instruction for a leak. */
    const wt_vec low = WT_VEC(mullo_epi32)(WT_VEC(srai_epi32)(wt_vec_shift_left32(a, 16), 16),
                                           WT_VEC(srai_epi32)(wt_vec_shift_left32(b, 16), 16));
    return WT_VEC(add_epi32)(
        low, WT_VEC(mullo_epi32)(WT_VEC(srai_epi32)(a, 16), WT_VEC(srai_epi32)(b, 16)));
#else
    return WT_VEC(madd_epi16)(a, b);
#endif
}

/* Each word's low half from `low`, and its high half from `high`. */
WT_INLINE wt_vec wt_vec_join_halves(wt_vec low, wt_vec high) {
#if WT_VEC_BYTES == 64
    return _mm512_mask_blend_epi16(0xaaaaaaaa, low, high);
#else
    return _mm256_blend_epi16(low, high, 0xaa);
#endif
}

/* The words of `a` and then `b`, which must be below 2^16, as half words. */
WT_INLINE wt_vec wt_vec_narrow32(wt_vec a, wt_vec b) {
#if WT_VEC_BYTES == 64
    return _mm512_permutexvar_epi64((wt_vec){0, 2, 4, 6, 1, 3, 5, 7}, _mm512_packus_epi32(a, b));
#else
    return _mm256_permute4x64_epi64(_mm256_packus_epi32(a, b), 0xd8);
#endif
}

/* Adds the half words of `b` that the bits of the public `mask` select. */
WT_INLINE wt_vec wt_vec_add_where16(wt_vec a, wt_vec b, uint32_t mask) {
#if WT_VEC_BYTES == 64
    return _mm512_mask_add_epi16(a, mask, a, b);
#else
    const wt_vec bits = (wt_vec)(((wt_words){0} + 0x00020001) << 2 * WT_WORD_INDEX);
    return _mm256_add_epi16(a, b & _mm256_cmpeq_epi16(wt_vec_splat16((int)mask) & bits, bits));
#endif
}

/* The odd words, copied over the even ones. */
WT_INLINE wt_vec wt_vec_odd_words(wt_vec a) {
    return WT_VEC(shuffle_epi32)(a, 0xf5);
}

/* The high words of the 64-bit values in `even` and `odd`, in turn. */
WT_INLINE wt_vec wt_vec_high_words(wt_vec even, wt_vec odd) {
#if WT_VEC_BYTES == 64
    return _mm512_mask_shuffle_epi32(odd, 0x5555, even, 0xf5);
#else
    return _mm256_blend_epi32(wt_vec_odd_words(even), odd, 0xaa);
#endif
}

/* Swaps the odd runs of `run` words in `a` with the even ones in `b`. Its own inverse. */
WT_INLINE void wt_vec_exchange(wt_vec *a, wt_vec *b, unsigned run) {
    const wt_vec x = *a;
    const wt_vec y = *b;
    if (run == 2) {
        *a = WT_VEC(unpacklo_epi64)(x, y);
        *b = WT_VEC(unpackhi_epi64)(x, y);
        return;
    }
#if WT_VEC_BYTES == 64
    if (run == 1) {
        *a = _mm512_mask_shuffle_epi32(x, 0xaaaa, y, 0xa0);
        *b = wt_vec_high_words(x, y);
    } else if (run == 4) {
        *a = __builtin_shufflevector(x, y, 0, 1, 8, 9, 4, 5, 12, 13);
        *b = __builtin_shufflevector(x, y, 2, 3, 10, 11, 6, 7, 14, 15);
    } else {
        *a = _mm512_shuffle_i64x2(x, y, 0x44);
        *b = _mm512_shuffle_i64x2(x, y, 0xee);
    }
#else
    if (run == 1) {
        *a = _mm256_blend_epi32(x, _mm256_slli_epi64(y, 32), 0xaa);
        *b = _mm256_blend_epi32(_mm256_srli_epi64(x, 32), y, 0xaa);
    } else {
        *a = _mm256_permute2x128_si256(x, y, 0x20);
        *b = _mm256_permute2x128_si256(x, y, 0x31);
    }
#endif
}

/* Takes words from `a` and `b` in turn, filling `a` and then `b`. */
WT_INLINE void wt_vec_zip(wt_vec *a, wt_vec *b) {
    const wt_vec x = *a;
    const wt_vec y = *b;
#if WT_VEC_BYTES == 64
    const wt_words first = WT_WORD_INDEX >> 1 | (WT_WORD_INDEX & 1) << 4;
    *a = _mm512_permutex2var_epi32(x, (wt_vec)first, y);
    *b = _mm512_permutex2var_epi32(x, (wt_vec)(first + 8), y);
#else
    *a = _mm256_unpacklo_epi32(x, y);
    *b = _mm256_unpackhi_epi32(x, y);
    wt_vec_exchange(a, b, 4);
#endif
}

/* The inverse of wt_vec_zip: even words to `a`, odd ones to `b`. */
WT_INLINE void wt_vec_unzip(wt_vec *a, wt_vec *b) {
#if WT_VEC_BYTES == 64
    const wt_vec x = *a;
    *a = _mm512_permutex2var_epi32(x, (wt_vec)(WT_WORD_INDEX * 2), *b);
    *b = _mm512_permutex2var_epi32(x, (wt_vec)(WT_WORD_INDEX * 2 + 1), *b);
#else
    wt_vec_exchange(a, b, 4);
    const __m256 x = (__m256)*a;
    *a = (wt_vec)_mm256_shuffle_ps(x, (__m256)*b, 0x88);
    *b = (wt_vec)_mm256_shuffle_ps(x, (__m256)*b, 0xdd);
#endif
}

#if WT_VEC_BYTES == 32
/* Entry m lists the positions of the set bits of m, one in each byte. */
extern const uint64_t wt_set_bit_positions[256];
#endif

/* Moves the words that the public `mask` selects to the front. The rest are unspecified. */
WT_INLINE wt_vec wt_vec_keep_words(wt_vec a, unsigned mask) {
#if WT_VEC_BYTES == 32
    return _mm256_permutevar8x32_epi32(
        a, _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((long long)wt_set_bit_positions[mask])));
#elif defined(WT_TAINT_MSAN)
    /* MemorySanitizer takes secret data in a compression for a leak; the mask is still checked. */
    const wt_vec order = _mm512_maskz_compress_epi32((__mmask16)mask, (wt_vec)WT_WORD_INDEX);
    return _mm512_permutexvar_epi32(order, a);
#else
    /* Merging into the source avoids a false dependency of the zeroing form on AMD processors. */
    return _mm512_mask_compress_epi32(a, (__mmask16)mask, a);
#endif
}

#endif
