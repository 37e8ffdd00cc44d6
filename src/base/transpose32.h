/* Turning WT_LANES32 (4, 8 or 16) rows of words into lanes, and back. */
#ifndef WT_BASE_TRANSPOSE32_H
#define WT_BASE_TRANSPOSE32_H

#include "base/lanes32.h"

#ifdef __aarch64__
WT_INLINE void wt_transpose32(wt_lanes32 rows[WT_LANES32]) {
    const uint32x4x2_t even = vzipq_u32(rows[0], rows[2]);
    const uint32x4x2_t odd = vzipq_u32(rows[1], rows[3]);
    rows[0] = vzip1q_u32(even.val[0], odd.val[0]);
    rows[1] = vzip2q_u32(even.val[0], odd.val[0]);
    rows[2] = vzip1q_u32(even.val[1], odd.val[1]);
    rows[3] = vzip2q_u32(even.val[1], odd.val[1]);
}
#else
#define WT_PAIR32(name, a, b)                                                                      \
    ((wt_lanes32)WT_LANES32_CALL(name)((WT_LANES32_NATIVE)(a), (WT_LANES32_NATIVE)(b)))

WT_INLINE void wt_transpose32(wt_lanes32 rows[WT_LANES32]) {
    /* First each square of four by four words in itself, then the squares among each other. */
    WT_UNROLL
    for (int i = 0; i < WT_LANES32; i += 4) {
        const wt_lanes32 low01 = WT_PAIR32(unpacklo_epi32, rows[i], rows[i + 1]);
        const wt_lanes32 high01 = WT_PAIR32(unpackhi_epi32, rows[i], rows[i + 1]);
        const wt_lanes32 low23 = WT_PAIR32(unpacklo_epi32, rows[i + 2], rows[i + 3]);
        const wt_lanes32 high23 = WT_PAIR32(unpackhi_epi32, rows[i + 2], rows[i + 3]);
        rows[i] = WT_PAIR32(unpacklo_epi64, low01, low23);
        rows[i + 1] = WT_PAIR32(unpackhi_epi64, low01, low23);
        rows[i + 2] = WT_PAIR32(unpacklo_epi64, high01, high23);
        rows[i + 3] = WT_PAIR32(unpackhi_epi64, high01, high23);
    }
    WT_UNROLL
    for (int i = 0; i < 4; i++) {
        const WT_LANES32_NATIVE a = (WT_LANES32_NATIVE)rows[i];
        const WT_LANES32_NATIVE b = (WT_LANES32_NATIVE)rows[i + 4];
#if WT_LANES32 == 8
        rows[i] = (wt_lanes32)_mm256_permute2x128_si256(a, b, 0x20);
        rows[i + 4] = (wt_lanes32)_mm256_permute2x128_si256(a, b, 0x31);
#else
        const __m512i c = (__m512i)rows[i + 8];
        const __m512i d = (__m512i)rows[i + 12];
        const __m512i low_ab = _mm512_shuffle_i32x4(a, b, 0x44);
        const __m512i high_ab = _mm512_shuffle_i32x4(a, b, 0xee);
        const __m512i low_cd = _mm512_shuffle_i32x4(c, d, 0x44);
        const __m512i high_cd = _mm512_shuffle_i32x4(c, d, 0xee);
        rows[i] = (wt_lanes32)_mm512_shuffle_i32x4(low_ab, low_cd, 0x88);
        rows[i + 4] = (wt_lanes32)_mm512_shuffle_i32x4(low_ab, low_cd, 0xdd);
        rows[i + 8] = (wt_lanes32)_mm512_shuffle_i32x4(high_ab, high_cd, 0x88);
        rows[i + 12] = (wt_lanes32)_mm512_shuffle_i32x4(high_ab, high_cd, 0xdd);
#endif
    }
}
#endif

#endif
