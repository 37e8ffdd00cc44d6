/* Permuting up to WT_LANES64 (2, 4 or 8) separate states: transpose in, 24 rounds, transpose out.
 */
#ifndef WT_HASH_KERNELS_KECCAK_MANY_H
#define WT_HASH_KERNELS_KECCAK_MANY_H

#include "base/bytes.h"
#include "hash/kernels/keccak_rounds.h"

/* Transposes a square of words, by swapping ever larger off-diagonal blocks. */
WT_INLINE void wt_transpose64(wt_lanes64 rows[WT_LANES64]) {
    WT_UNROLL
    for (int step = 1; step < WT_LANES64; step *= 2) {
        WT_UNROLL
        for (int i = 0; i < WT_LANES64; i++) {
            if ((i & step) != 0) {
                continue;
            }
            const wt_lanes64 a = rows[i];
            const wt_lanes64 b = rows[i + step];
#if WT_LANES64 == 2
            rows[i] = __builtin_shufflevector(a, b, 0, 2);
            rows[i + step] = __builtin_shufflevector(a, b, 1, 3);
#elif WT_LANES64 == 4
            rows[i] = step == 1 ? __builtin_shufflevector(a, b, 0, 4, 2, 6)
                                : __builtin_shufflevector(a, b, 0, 1, 4, 5);
            rows[i + step] = step == 1 ? __builtin_shufflevector(a, b, 1, 5, 3, 7)
                                       : __builtin_shufflevector(a, b, 2, 3, 6, 7);
#else
            if (step == 1) {
                rows[i] = __builtin_shufflevector(a, b, 0, 8, 2, 10, 4, 12, 6, 14);
                rows[i + step] = __builtin_shufflevector(a, b, 1, 9, 3, 11, 5, 13, 7, 15);
            } else if (step == 2) {
                rows[i] = __builtin_shufflevector(a, b, 0, 1, 8, 9, 4, 5, 12, 13);
                rows[i + step] = __builtin_shufflevector(a, b, 2, 3, 10, 11, 6, 7, 14, 15);
            } else {
                rows[i] = __builtin_shufflevector(a, b, 0, 1, 2, 3, 8, 9, 10, 11);
                rows[i + step] = __builtin_shufflevector(a, b, 4, 5, 6, 7, 12, 13, 14, 15);
            }
#endif
        }
    }
}

WT_INLINE void wt_keccak_permute_many(uint8_t *const *states, unsigned count) {
    /* A spare lane repeats the first state, and writes the same result to it. */
    uint8_t *lane[WT_LANES64];
    wt_lanes64 words[25];
    wt_lanes64 last = {0};
    WT_UNROLL
    for (unsigned i = 0; i < WT_LANES64; i++) {
        lane[i] = states[i < count ? i : 0];
        last[i] = wt_load_le(lane[i] + 192, 8);
    }
    words[24] = last;
    WT_UNROLL
    for (size_t first = 0; first < 24; first += WT_LANES64) {
        WT_UNROLL
        for (size_t i = 0; i < WT_LANES64; i++) {
            wt_copy(&words[first + i], lane[i] + 8 * first, sizeof(wt_lanes64));
        }
        wt_transpose64(words + first);
    }
    wt_keccak_rounds(words);
    WT_UNROLL
    for (size_t first = 0; first < 24; first += WT_LANES64) {
        wt_transpose64(words + first);
        WT_UNROLL
        for (size_t i = 0; i < WT_LANES64; i++) {
            wt_copy(lane[i] + 8 * first, &words[first + i], sizeof(wt_lanes64));
        }
    }
    last = words[24];
    WT_UNROLL
    for (size_t i = 0; i < WT_LANES64; i++) {
        wt_store_le(lane[i] + 192, last[i], 8);
    }
}

#endif
