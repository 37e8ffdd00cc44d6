/* Sums of shifted copies of a row of bytes, in ordinary registers: how the portable kernels
 * multiply by a sparse challenge. gcc leaves the obvious loops a byte at a time. */
#ifndef WT_BASE_WINDOW_SUM_H
#define WT_BASE_WINDOW_SUM_H

#include "base/bytes.h"

/* sums[n] is the sum of bytes[offsets[i] + n] modulo 256, for every `step`th i below `count`.
 * `size` is a multiple of 32, and there are at most 256 terms. */
WT_INLINE void wt_sum_windows(int8_t *sums, size_t size, const int8_t *bytes,
                              const uint16_t *offsets, size_t count, size_t step) {
    enum { WORDS = 4 };
    const uint64_t even_bytes = UINT64_C(0x00ff00ff00ff00ff);
    for (size_t start = 0; start < size; start += (size_t)8 * WORDS) {
        /* Summed apart, each even byte has room for its carries. Taking those sums from the whole
         * leaves the odd bytes with the same room. */
        uint64_t whole[WORDS] = {0};
        uint64_t even[WORDS] = {0};
        for (size_t i = 0; i < count; i += step) {
            WT_UNROLL
            for (size_t n = 0; n < WORDS; n++) {
                const uint64_t word =
                    wt_load_le((const uint8_t *)bytes + offsets[i] + start + 8 * n, 8);
                whole[n] += word;
                even[n] += word & even_bytes;
            }
        }
        WT_UNROLL
        for (size_t n = 0; n < WORDS; n++) {
            wt_store_le((uint8_t *)sums + start + 8 * n,
                        (even[n] & even_bytes) | ((whole[n] - even[n]) & ~even_bytes), 8);
        }
    }
}

#endif
