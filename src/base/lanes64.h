/* A vector of WT_LANES64 64-bit words, for kernels that are written once and compiled per
 * instruction set. Define WT_LANES64 (1, 2, 4 or 8) first. ^, &, |, ~, + and shifts all work. */
#ifndef WT_BASE_LANES64_H
#define WT_BASE_LANES64_H

#include "base/compiler.h"

#ifndef WT_LANES64
#define WT_LANES64 1
#endif

#if WT_LANES64 == 1
typedef uint64_t wt_lanes64;
#else
#ifdef __aarch64__
#include <arm_neon.h>
#else
#include <immintrin.h>
#endif
typedef uint64_t wt_lanes64 __attribute__((vector_size(8 * WT_LANES64)));
#endif

#if WT_LANES64 == 2 && defined(__aarch64__)
#define WT_LANES64_NATIVE wt_lanes64
#elif WT_LANES64 == 8
#define WT_LANES64_NATIVE __m512i
#define WT_LANES64_CALL(name) _mm512_##name
#elif WT_LANES64 == 4
#define WT_LANES64_NATIVE __m256i
#define WT_LANES64_CALL(name) _mm256_##name
#elif WT_LANES64 == 2
#define WT_LANES64_NATIVE __m128i
#define WT_LANES64_CALL(name) _mm_##name
#endif

/* Three-input logic and rotations are single instructions, and there are 32 registers.
 * MemorySanitizer cannot follow secrets through those intrinsics, so it gets the plain forms. */
#if WT_LANES64 > 1 && defined(__AVX512VL__) && !defined(WT_TAINT_MSAN)
#define WT_LANES64_TERNARY 1
#define wt_logic64(a, b, c, table)                                                                 \
    ((wt_lanes64)WT_LANES64_CALL(ternarylogic_epi64)(                                              \
        (WT_LANES64_NATIVE)(a), (WT_LANES64_NATIVE)(b), (WT_LANES64_NATIVE)(c), table))
#define wt_xor3_64(a, b, c) wt_logic64(a, b, c, 0x96)
#define wt_xor_andnot64(a, b, c) wt_logic64(a, b, c, 0xd2)
#define wt_rotate64(a, bits) ((wt_lanes64)WT_LANES64_CALL(rol_epi64)((WT_LANES64_NATIVE)(a), bits))
#elif WT_LANES64 > 1 && defined(__ARM_FEATURE_SHA3)
#define WT_LANES64_TERNARY 0
#define wt_xor3_64(a, b, c) veor3q_u64(a, b, c)
#define wt_xor_andnot64(a, b, c) vbcaxq_u64(a, c, b)
#define wt_xor_rotate64(a, b, bits) vxarq_u64(a, b, 64 - (bits))
#define wt_xor_rotated64(a, b) vrax1q_u64(a, b)
#else
#define WT_LANES64_TERNARY 0
#define wt_xor3_64(a, b, c) ((a) ^ (b) ^ (c))
#define wt_xor_andnot64(a, b, c) ((a) ^ (~(b) & (c)))
/* The rotation of a ^ b; and a ^ the rotation of b by one. */
#define wt_xor_rotate64(a, b, bits) wt_rotate64((a) ^ (b), bits)
#define wt_xor_rotated64(a, b) ((a) ^ wt_rotate64(b, 1))

/* To the left. */
WT_INLINE wt_lanes64 wt_rotate64(wt_lanes64 a, unsigned bits) {
#if WT_LANES64 == 4
    /* A whole number of bytes is one shuffle instead of two shifts and an or. */
    if (bits == 8 || bits == 56) {
        const uint64_t in_order = 0x0706050403020100;
        const uint64_t even = in_order << bits | in_order >> (64 - bits);
        const uint64_t odd = even + 0x0808080808080808;
        return (wt_lanes64)_mm256_shuffle_epi8((__m256i)a,
                                               (__m256i)(wt_lanes64){even, odd, even, odd});
    }
#endif
#if WT_LANES64 > 1 && defined(__aarch64__)
    /* NEON shifts and adds in one instruction. */
    return (a << bits) + (a >> (-bits & 63));
#else
    return a << bits | a >> (-bits & 63);
#endif
}
#endif

#if WT_LANES64 > 1
WT_INLINE wt_lanes64 wt_swap_bytes64(wt_lanes64 a) {
#ifdef __aarch64__
    return (wt_lanes64)vrev64q_u8((uint8x16_t)a);
#else
    wt_lanes64 order = {0};
    WT_UNROLL
    for (unsigned i = 0; i < WT_LANES64; i++) {
        order[i] = i % 2 == 0 ? 0x0001020304050607 : 0x08090a0b0c0d0e0f;
    }
    return (wt_lanes64)WT_LANES64_CALL(shuffle_epi8)((WT_LANES64_NATIVE)a,
                                                     (WT_LANES64_NATIVE)order);
#endif
}
#endif

#endif
