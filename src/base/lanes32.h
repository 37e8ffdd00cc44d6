/* A vector of WT_LANES32 32-bit words, for kernels that are written once and compiled per
 * instruction set. Define WT_LANES32 (1, 4, 8 or 16) first. ^, &, |, ~, + and shifts all work. */
#ifndef WT_BASE_LANES32_H
#define WT_BASE_LANES32_H

#include "base/compiler.h"

#ifndef WT_LANES32
#define WT_LANES32 1
#endif

#if WT_LANES32 == 1
typedef uint32_t wt_lanes32;
#else
#ifdef __aarch64__
#include <arm_neon.h>
#else
#include <immintrin.h>
#endif
typedef uint32_t wt_lanes32 __attribute__((vector_size(4 * WT_LANES32)));
#endif

#if WT_LANES32 == 4 && defined(__aarch64__)
#define WT_LANES32_NATIVE wt_lanes32
#elif WT_LANES32 == 16
#define WT_LANES32_NATIVE __m512i
#define WT_LANES32_CALL(name) _mm512_##name
#elif WT_LANES32 == 8
#define WT_LANES32_NATIVE __m256i
#define WT_LANES32_CALL(name) _mm256_##name
#elif WT_LANES32 == 4
#define WT_LANES32_NATIVE __m128i
#define WT_LANES32_CALL(name) _mm_##name
#endif

/* Three-input logic is a single instruction. MemorySanitizer cannot follow secrets through that
 * intrinsic, so it gets the plain forms. */
#if WT_LANES32 > 1 && defined(__AVX512VL__) && !defined(WT_TAINT_MSAN)
#define WT_LANES32_TERNARY 1
#define wt_logic32(a, b, c, table)                                                                 \
    ((wt_lanes32)WT_LANES32_CALL(ternarylogic_epi32)(                                              \
        (WT_LANES32_NATIVE)(a), (WT_LANES32_NATIVE)(b), (WT_LANES32_NATIVE)(c), table))
#else
#define WT_LANES32_TERNARY 0
#endif

WT_INLINE wt_lanes32 wt_splat32(uint32_t word) {
    return (wt_lanes32){0} + word;
}

/* Not an intrinsic: compilers find the rotation, and can still fold a constant. NEON has none, but
 * shifts and adds in one instruction. */
WT_INLINE wt_lanes32 wt_rotate_right32(wt_lanes32 a, unsigned bits) {
#if WT_LANES32 > 1 && defined(__aarch64__)
    return (a >> bits) + (a << (-bits & 31));
#else
    return a >> bits | a << (-bits & 31);
#endif
}

/* Reverses the bytes of each word. */
WT_INLINE wt_lanes32 wt_swap_bytes32(wt_lanes32 a) {
#if WT_LANES32 == 1
    return a << 24 | (a & 0xff00) << 8 | (a >> 8 & 0xff00) | a >> 24;
#elif defined(__aarch64__)
    return (wt_lanes32)vrev32q_u8((uint8x16_t)a);
#else
    wt_lanes32 order = {0};
    WT_UNROLL
    for (unsigned i = 0; i < WT_LANES32; i++) {
        order[i] = 0x00010203 + 0x04040404 * (i % 4);
    }
    return (wt_lanes32)WT_LANES32_CALL(shuffle_epi8)((WT_LANES32_NATIVE)a,
                                                     (WT_LANES32_NATIVE)order);
#endif
}

#endif
