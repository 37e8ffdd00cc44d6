/* quad.h in one 256-bit register. */
#ifndef WT_SCHEMES_FALCON_KERNELS_QUAD_VECTOR_H
#define WT_SCHEMES_FALCON_KERNELS_QUAD_VECTOR_H

#include <immintrin.h>

typedef __m256d quad;
typedef uint64_t quad_bits __attribute__((vector_size(32)));

#include "schemes/falcon/kernels/quad.h"

WT_INLINE quad quad_sealed(quad result) {
    SEAL(result);
    return result;
}

WT_INLINE quad quad_splat(real a) {
    return _mm256_set1_pd(a);
}

WT_INLINE quad quad_load(const double *source) {
    return _mm256_loadu_pd(source);
}

WT_INLINE void quad_store(double *target, quad a) {
    _mm256_storeu_pd(target, a);
}

WT_INLINE quad quad_of(const real lanes[4]) {
    return _mm256_setr_pd(lanes[0], lanes[1], lanes[2], lanes[3]);
}

WT_INLINE quad quad_from_int8(const int8_t *source) {
    int32_t bytes;
    wt_copy(&bytes, source, sizeof bytes);
    return _mm256_cvtepi32_pd(_mm_cvtepi8_epi32(_mm_cvtsi32_si128(bytes)));
}

WT_INLINE quad quad_from_int16(const int16_t *source) {
    return _mm256_cvtepi32_pd(_mm_cvtepi16_epi32(_mm_loadl_epi64((const void *)source)));
}

WT_INLINE quad quad_from_int32(const int32_t *source) {
    return _mm256_cvtepi32_pd(_mm_loadu_si128((const void *)source));
}

/* Not the conversion instruction, whose input MemorySanitizer reports. */
WT_INLINE void quad_to_int16(int16_t *target, quad a) {
    const __m256i rounded = (__m256i)quad_add(a, QUAD(0x1.8p52));
    const __m256i low_words = _mm256_setr_epi32(0, 2, 4, 6, 0, 2, 4, 6);
    const __m128i words = _mm256_castsi256_si128(_mm256_permutevar8x32_epi32(rounded, low_words));
    _mm_storel_epi64((void *)target, _mm_packs_epi32(words, words));
}

WT_INLINE quad quad_add(quad a, quad b) {
    return quad_sealed(a + b);
}

WT_INLINE quad quad_sub(quad a, quad b) {
    return quad_sealed(a - b);
}

WT_INLINE quad quad_mul(quad a, quad b) {
    return quad_sealed(a * b);
}

WT_INLINE quad quad_invert(quad a) {
    return quad_sealed(QUAD(1) / a);
}

WT_INLINE uint32_t quad_less(quad a, quad b) {
#ifdef WT_TAINT_MSAN
    /* It would report the inputs of the intrinsics. */
    const quad_bits signs = (quad_bits)quad_sub(a, b) >> 63;
    return (uint32_t)(signs[0] | signs[1] << 1 | signs[2] << 2 | signs[3] << 3);
#else
    return (uint32_t)_mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_LT_OQ));
#endif
}

WT_INLINE void quad_transpose(quad rows[4]) {
    const quad even01 = _mm256_unpacklo_pd(rows[0], rows[1]);
    const quad odd01 = _mm256_unpackhi_pd(rows[0], rows[1]);
    const quad even23 = _mm256_unpacklo_pd(rows[2], rows[3]);
    const quad odd23 = _mm256_unpackhi_pd(rows[2], rows[3]);
    rows[0] = _mm256_permute2f128_pd(even01, even23, 0x20);
    rows[1] = _mm256_permute2f128_pd(odd01, odd23, 0x20);
    rows[2] = _mm256_permute2f128_pd(even01, even23, 0x31);
    rows[3] = _mm256_permute2f128_pd(odd01, odd23, 0x31);
}

WT_INLINE quad quad_significand(quad *exponent, quad a) {
    const quad_bits moved = (quad_bits)a + (ONE_BITS - ROOT_HALF_BITS);
    *exponent = quad_sub((quad)(moved >> 52 | (quad_bits)QUAD(0x1p52)), QUAD(0x1p52 + 1023));
    return (quad)((moved & WT_BINARY64_FRACTION) + ROOT_HALF_BITS);
}

WT_INLINE real real_fraction(real a) {
    real below = a;
#ifdef WT_TAINT_MSAN
    below = __builtin_floor(a);
#else
    /* Without optimisation the builtin calls libm, and the intrinsic lengthens the chain. */
    __asm__("vroundsd $9, %1, %1, %0" : "=x"(below) : "x"(a));
#endif
    return real_sub(a, below);
}

#endif
