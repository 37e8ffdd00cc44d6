/* Turning WT_LANES64 (2, 4 or 8) rows of words into lanes, and back. */
#ifndef WT_BASE_TRANSPOSE64_H
#define WT_BASE_TRANSPOSE64_H

#include "base/bytes.h"
#include "base/lanes64.h"

enum { WT_HALF64 = WT_LANES64 / 2 };

/* Transposes a square of words in each half of the vectors. */
WT_INLINE void wt_transpose_halves(wt_lanes64 rows[WT_HALF64]) {
#if WT_LANES64 == 4
    const wt_lanes64 a = rows[0];
    rows[0] = __builtin_shufflevector(a, rows[1], 0, 4, 2, 6);
    rows[1] = __builtin_shufflevector(a, rows[1], 1, 5, 3, 7);
#elif WT_LANES64 == 8
    wt_lanes64 pairs[4];
    WT_UNROLL
    for (int i = 0; i < 4; i += 2) {
        pairs[i] = __builtin_shufflevector(rows[i], rows[i + 1], 0, 8, 2, 10, 4, 12, 6, 14);
        pairs[i + 1] = __builtin_shufflevector(rows[i], rows[i + 1], 1, 9, 3, 11, 5, 13, 7, 15);
    }
    WT_UNROLL
    for (int i = 0; i < 2; i++) {
        rows[i] = __builtin_shufflevector(pairs[i], pairs[i + 2], 0, 1, 8, 9, 4, 5, 12, 13);
        rows[i + 2] = __builtin_shufflevector(pairs[i], pairs[i + 2], 2, 3, 10, 11, 6, 7, 14, 15);
    }
#else
    (void)rows;
#endif
}

WT_INLINE void wt_transpose64(wt_lanes64 rows[WT_LANES64]) {
    wt_transpose_halves(rows);
    wt_transpose_halves(rows + WT_HALF64);
    WT_UNROLL
    for (int i = 0; i < WT_HALF64; i++) {
        const wt_lanes64 a = rows[i];
        const wt_lanes64 b = rows[i + WT_HALF64];
#if WT_LANES64 == 8
        rows[i] = __builtin_shufflevector(a, b, 0, 1, 2, 3, 8, 9, 10, 11);
        rows[i + WT_HALF64] = __builtin_shufflevector(a, b, 4, 5, 6, 7, 12, 13, 14, 15);
#elif WT_LANES64 == 4
        rows[i] = __builtin_shufflevector(a, b, 0, 1, 4, 5);
        rows[i + WT_HALF64] = __builtin_shufflevector(a, b, 2, 3, 6, 7);
#else
        rows[i] = __builtin_shufflevector(a, b, 0, 2);
        rows[i + WT_HALF64] = __builtin_shufflevector(a, b, 1, 3);
#endif
    }
}

/* Rows that lie in memory can take that last step as they are loaded or stored, without a shuffle.
 */
WT_INLINE wt_lanes64 wt_load_halves(const uint8_t *low, const uint8_t *high) {
#if WT_LANES64 == 8
    return (wt_lanes64)_mm512_inserti64x4(
        _mm512_castsi256_si512(_mm256_loadu_si256((const void *)low)),
        _mm256_loadu_si256((const void *)high), 1);
#elif WT_LANES64 == 4
    return (wt_lanes64)_mm256_loadu2_m128i((const void *)high, (const void *)low);
#else
    return (wt_lanes64){wt_load_le(low, 8), wt_load_le(high, 8)};
#endif
}

WT_INLINE void wt_store_halves(uint8_t *low, uint8_t *high, wt_lanes64 both) {
#if WT_LANES64 == 8
    _mm256_storeu_si256((void *)low, _mm512_castsi512_si256((__m512i)both));
    _mm256_storeu_si256((void *)high, _mm512_extracti64x4_epi64((__m512i)both, 1));
#elif WT_LANES64 == 4
    _mm256_storeu2_m128i((void *)high, (void *)low, (__m256i)both);
#else
    wt_store_le(low, both[0], 8);
    wt_store_le(high, both[1], 8);
#endif
}

#endif
