/* Keccak-f[1600] (FIPS 202, section 3) on WT_LANES64 states at once. Word (x, y) is at x + 5y. */
#ifndef WT_HASH_KERNELS_KECCAK_ROUNDS_H
#define WT_HASH_KERNELS_KECCAK_ROUNDS_H

#include "base/bytes.h"
#include "base/lanes64.h"
#include "hash/keccak.h"

WT_ALWAYS_INLINE void wt_keccak_chi(wt_lanes64 *row, wt_lanes64 b0, wt_lanes64 b1, wt_lanes64 b2,
                                    wt_lanes64 b3, wt_lanes64 b4) {
    row[2] = wt_xor_andnot64(b2, b3, b4);
    row[3] = wt_xor_andnot64(b3, b4, b0);
    row[4] = wt_xor_andnot64(b4, b0, b1);
    row[0] = wt_xor_andnot64(b0, b1, b2);
    row[1] = wt_xor_andnot64(b1, b2, b3);
}

/* Clobbers `from`. */
WT_ALWAYS_INLINE void wt_keccak_round(wt_lanes64 *to, wt_lanes64 *from, uint64_t constant) {
    wt_lanes64 parity[5];
    WT_ALWAYS_UNROLL
    for (int x = 0; x < 5; x++) {
        parity[x] =
            wt_xor3_64(wt_xor3_64(from[x], from[x + 5], from[x + 10]), from[x + 15], from[x + 20]);
    }
#if WT_LANES64_TERNARY
    /* The state fits the registers, so theta works in place, a column at a time. */
    WT_ALWAYS_UNROLL
    for (int x = 0; x < 5; x++) {
        const wt_lanes64 right = wt_rotate64(parity[x == 4 ? 0 : x + 1], 1);
        WT_ALWAYS_UNROLL
        for (int at = x; at < 25; at += 5) {
            from[at] = wt_xor3_64(from[at], parity[x == 0 ? 4 : x - 1], right);
        }
    }
#define WT_THETA(at) from[at]
#define WT_RHO(at, bits) wt_rotate64(from[at], bits)
#else
    /* The state is in memory, so theta is applied as each word is loaded. */
    wt_lanes64 effect[5];
    WT_ALWAYS_UNROLL
    for (int x = 0; x < 5; x++) {
        effect[x] = wt_xor_rotated64(parity[x == 0 ? 4 : x - 1], parity[x == 4 ? 0 : x + 1]);
    }
#define WT_THETA(at) (from[at] ^ effect[(at) % 5])
#define WT_RHO(at, bits) wt_xor_rotate64(from[at], effect[(at) % 5], bits)
#endif
    /* Pi chooses the five words of each new row, and rho rotates them. */
    wt_keccak_chi(to, WT_THETA(0), WT_RHO(6, 44), WT_RHO(12, 43), WT_RHO(18, 21), WT_RHO(24, 14));
    to[0] ^= constant;
    wt_keccak_chi(to + 5, WT_RHO(3, 28), WT_RHO(9, 20), WT_RHO(10, 3), WT_RHO(16, 45),
                  WT_RHO(22, 61));
    wt_keccak_chi(to + 10, WT_RHO(1, 1), WT_RHO(7, 6), WT_RHO(13, 25), WT_RHO(19, 8),
                  WT_RHO(20, 18));
    wt_keccak_chi(to + 15, WT_RHO(4, 27), WT_RHO(5, 36), WT_RHO(11, 10), WT_RHO(17, 15),
                  WT_RHO(23, 56));
    wt_keccak_chi(to + 20, WT_RHO(2, 62), WT_RHO(8, 55), WT_RHO(14, 39), WT_RHO(15, 41),
                  WT_RHO(21, 2));
#undef WT_RHO
#undef WT_THETA
}

WT_INLINE void wt_keccak_rounds(wt_lanes64 state[25]) {
    wt_lanes64 other[25];
    for (int round = 0; round < 24; round += 2) {
        wt_keccak_round(other, state, wt_keccak_constants[round]);
        wt_keccak_round(state, other, wt_keccak_constants[round + 1]);
    }
}

/* Xors input into a state, in the widest pieces that the file is compiled for. */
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
