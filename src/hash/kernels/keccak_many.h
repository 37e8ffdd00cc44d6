/* Permuting up to WT_LANES64 (2, 4 or 8) separate states: transpose in, 24 rounds, transpose out.
 */
#ifndef WT_HASH_KERNELS_KECCAK_MANY_H
#define WT_HASH_KERNELS_KECCAK_MANY_H

#include "base/transpose64.h"
#include "hash/kernels/keccak_rounds.h"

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
    for (size_t first = 0; first < 24; first += WT_HALF64) {
        WT_UNROLL
        for (size_t i = 0; i < WT_HALF64; i++) {
            words[first + i] = wt_load_halves(lane[i] + 8 * first, lane[i + WT_HALF64] + 8 * first);
        }
        wt_transpose_halves(words + first);
    }
    wt_keccak_rounds(words);
    WT_UNROLL
    for (size_t first = 0; first < 24; first += WT_HALF64) {
        wt_transpose_halves(words + first);
        WT_UNROLL
        for (size_t i = 0; i < WT_HALF64; i++) {
            wt_store_halves(lane[i] + 8 * first, lane[i + WT_HALF64] + 8 * first, words[first + i]);
        }
    }
    last = words[24];
    WT_UNROLL
    for (size_t i = 0; i < WT_LANES64; i++) {
        wt_store_le(lane[i] + 192, last[i], 8);
    }
}

#if WT_LANES64 == 2
/* Keccak on AArch64, in two lanes. One state stays in the general registers, which hold all of it
 * and rotate for free; on most cores the SHA-3 instructions are no faster for one. */
static void keccak_permute(uint8_t *const *states, unsigned count) {
    if (count == 1) {
        wt_keccak_absorb_portable(states[0], NULL, 1, 0);
    } else {
        wt_keccak_permute_many(states, count);
    }
}

static void keccak_mix(uint8_t *state, const uint8_t *input, size_t len) {
    wt_keccak_mix(state, input, len);
}

#define WT_KECCAK_PAIR_KERNELS                                                                     \
    { WATTLE_BACKEND_NEON, 2, 2, wt_keccak_absorb_portable, keccak_permute, keccak_mix, NULL }
#endif

#endif
