/* w1 as it is hashed: 9 bits for each coefficient, or where 8 are enough, bytes and then zeros. */
#ifndef WT_SCHEMES_HAETAE_KERNELS_PACK_HIGH_H
#define WT_SCHEMES_HAETAE_KERNELS_PACK_HIGH_H

#include "base/bytes.h"
#include "schemes/haetae/poly.h"

WT_INLINE uint64_t join_four(const uint16_t *high) {
    const uint64_t apart =
        high[0] | (uint64_t)high[1] << 16 | (uint64_t)high[2] << 32 | (uint64_t)high[3] << 48;
    const uint64_t pairs = (apart & 0x000001ff000001ff) | (apart & 0x01ff000001ff0000) >> 7;
    return (pairs & 0x3ffff) | (pairs >> 32) << 18;
}

WT_INLINE void pack_high(uint8_t *restrict w1, const uint16_t *restrict high, unsigned low_bits) {
    if (low_bits == 9) {
        for (size_t n = 0; n < WT_HAETAE_N; n++) {
            w1[n] = (uint8_t)high[n];
        }
        wt_fill(w1 + WT_HAETAE_N, 0, WT_HAETAE_HIGH_BYTES - WT_HAETAE_N);
        return;
    }
    for (size_t n = 0; n < WT_HAETAE_N; n += 8, w1 += 9) {
        const uint64_t second = join_four(high + n + 4);
        wt_store_le(w1, join_four(high + n) | second << 36, 8);
        w1[8] = (uint8_t)(second >> 28);
    }
}

#endif
