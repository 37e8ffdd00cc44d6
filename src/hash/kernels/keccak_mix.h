/* Xoring input into a state, in the widest pieces that the file is compiled for. */
#ifndef WT_HASH_KERNELS_KECCAK_MIX_H
#define WT_HASH_KERNELS_KECCAK_MIX_H

#include "base/bytes.h"
#include "base/lanes64.h"

WT_INLINE void wt_keccak_mix(uint8_t *state, const uint8_t *input, size_t len) {
    size_t at = 0;
    for (; !WT_FOR_SIZE && at + sizeof(wt_lanes64) <= len; at += sizeof(wt_lanes64)) {
        wt_lanes64 old;
        wt_lanes64 fresh;
        wt_copy(&old, state + at, sizeof old);
        wt_copy(&fresh, input + at, sizeof fresh);
        old ^= fresh;
        wt_copy(state + at, &old, sizeof old);
    }
    for (; !WT_FOR_SIZE && at + 8 <= len; at += 8) {
        wt_store_le(state + at, wt_load_le(state + at, 8) ^ wt_load_le(input + at, 8), 8);
    }
    for (; at < len; at++) {
        state[at] ^= input[at];
    }
}

#endif
