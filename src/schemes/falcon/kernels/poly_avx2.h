/* What the files of the AVX2 integer kernels share. */
#ifndef WT_FALCON_KERNELS_POLY_AVX2_H
#define WT_FALCON_KERNELS_POLY_AVX2_H

#include "base/vector.h"
#include "schemes/falcon/kernels/field.h"

void wt_falcon_ntt_avx2(int16_t *p, unsigned logn);
void wt_falcon_multiply_avx2(int16_t *product, const int16_t *a, const int16_t *b, unsigned logn);
void wt_falcon_inverse_ntt_avx2(int16_t *p, unsigned logn);
bool wt_falcon_decompress_avx2(int16_t *s2, const uint8_t *bytes, size_t bits, unsigned logn);

/* For shuffle controls and the like, which the compiler works out from arithmetic on these. */
typedef uint16_t wt_halves __attribute__((vector_size(32)));
#define WT_HALF_INDEX ((wt_halves){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})

WT_INLINE __m128i wt_load128(const void *memory) {
    __m128i value;
    wt_copy(&value, memory, sizeof value);
    return value;
}

WT_INLINE wt_vec wt_load_both128(const void *low, const void *high) {
    return _mm256_set_m128i(wt_load128(high), wt_load128(low));
}

/* The low half is written first. */
WT_INLINE void wt_store_both128(void *low, void *high, wt_vec value) {
    const __m128i first = _mm256_castsi256_si128(value);
    const __m128i second = _mm256_extracti128_si256(value, 1);
    wt_copy(low, &first, sizeof first);
    wt_copy(high, &second, sizeof second);
}

/* Within each 128 bits, lane i takes the value of lane index[i]. */
WT_INLINE wt_vec wt_pick_halves(wt_vec values, wt_halves index) {
    return _mm256_shuffle_epi8(values, (wt_vec)(index * 0x0202 + 0x0100));
}

/* Appends the values that the 8-bit masks select from the low and the high 128 bits, and returns
 * the new end. It may write 16 values in any case. */
WT_INLINE uint16_t *wt_append_halves(uint16_t *end, wt_vec values, unsigned low, unsigned high) {
    const wt_vec index = _mm256_cvtepu8_epi16(_mm_set_epi64x((long long)wt_set_bit_positions[high],
                                                             (long long)wt_set_bit_positions[low]));
    uint16_t *middle = end + __builtin_popcount(low);
    wt_store_both128(end, middle, wt_pick_halves(values, (wt_halves)index));
    return middle + __builtin_popcount(high);
}

WT_INLINE uint32_t wt_sum_words(wt_vec words) {
    __m128i sum = _mm_add_epi32(_mm256_castsi256_si128(words), _mm256_extracti128_si256(words, 1));
    sum = _mm_add_epi32(sum, _mm_shuffle_epi32(sum, 0x4e));
    return (uint32_t)_mm_cvtsi128_si32(_mm_add_epi32(sum, _mm_shuffle_epi32(sum, 0xb1)));
}

#endif
