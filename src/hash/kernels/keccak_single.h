/* One Keccak state, in general registers. */
#ifndef WT_HASH_KERNELS_KECCAK_SINGLE_H
#define WT_HASH_KERNELS_KECCAK_SINGLE_H

#include "base/bytes.h"
#include "hash/kernels/keccak_rounds.h"
#include "hash/kernels/keccak_small.h"

WT_INLINE void wt_keccak_absorb_single(uint8_t *state, const uint8_t *input, size_t blocks,
                                       size_t rate) {
    wt_lanes64 words[25];
    WT_UNROLL
    for (size_t i = 0; i < 25; i++) {
        words[i] = wt_load_le(state + 8 * i, 8);
    }
    for (size_t block = 0; block < blocks; block++) {
        WT_UNROLL
        for (size_t i = 0; i < 21; i++) {
            if (8 * i < rate) {
                words[i] ^= wt_load_le(input + block * rate + 8 * i, 8);
            }
        }
#if WT_FOR_SIZE
        wt_keccak_small_rounds(words);
#else
        wt_keccak_rounds(words);
#endif
    }
    WT_UNROLL
    for (size_t i = 0; i < 25; i++) {
        wt_store_le(state + 8 * i, words[i], 8);
    }
}

#endif
