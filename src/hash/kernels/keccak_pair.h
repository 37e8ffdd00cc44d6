/* Keccak on AArch64, in two lanes. One state stays in the general registers, which hold all of it
 * and rotate for free; on most cores the SHA-3 instructions are no faster for one. */
#ifndef WT_HASH_KERNELS_KECCAK_PAIR_H
#define WT_HASH_KERNELS_KECCAK_PAIR_H

#include "hash/kernels/keccak_many.h"
#include "hash/kernels/keccak_mix.h"

static void permute(uint8_t *const *states, unsigned count) {
    if (count == 1) {
        wt_keccak_absorb_portable(states[0], NULL, 1, 0);
    } else {
        wt_keccak_permute_many(states, count);
    }
}

static void mix(uint8_t *state, const uint8_t *input, size_t len) {
    wt_keccak_mix(state, input, len);
}

#define WT_KECCAK_PAIR_KERNELS                                                                     \
    { WATTLE_BACKEND_NEON, 2, 2, wt_keccak_absorb_portable, permute, mix }

#endif
