/* One Keccak state, in general registers. */
#ifndef WT_HASH_KERNELS_KECCAK_SINGLE_H
#define WT_HASH_KERNELS_KECCAK_SINGLE_H

#include "hash/kernels/keccak_rounds.h"

/* By 1 to 63 bits. */
WT_INLINE uint64_t wt_keccak_rotate(uint64_t word, unsigned bits) {
    return word << bits | word >> (64 - bits);
}

/* The loops of FIPS 202, section 3.2, for builds that are optimised for size. On a 32-bit processor
 * they have a sixth of the code and half the stack of the unrolled rounds. */
WT_INLINE void wt_keccak_small_round(uint64_t state[25]) {
    /* The places x + 5y that Algorithm 2 visits after (1, 0). Pi moves each word to the next. */
    static const uint8_t tour[24] = {10, 7,  11, 17, 18, 3, 5,  16, 8,  21, 24, 4,
                                     15, 23, 19, 13, 12, 2, 20, 14, 22, 9,  6,  1};
    /* Five words and then the first two again, in place of indices modulo 5. */
    uint64_t row[7];
    for (size_t x = 0; x < 5; x++) {
        row[x + 1] = state[x] ^ state[x + 5] ^ state[x + 10] ^ state[x + 15] ^ state[x + 20];
    }
    row[0] = row[5];
    row[6] = row[1];
    for (size_t x = 0; x < 5; x++) {
        const uint64_t effect = row[x] ^ wt_keccak_rotate(row[x + 2], 1);
        for (size_t at = x; at < 25; at += 5) {
            state[at] ^= effect;
        }
    }
    uint64_t moving = state[1];
    for (unsigned t = 0, offset = 0; t < 24; t++) {
        const uint64_t displaced = state[tour[t]];
        offset = (offset + t + 1) % 64;
        state[tour[t]] = wt_keccak_rotate(moving, offset);
        moving = displaced;
    }
    for (uint64_t *plane = state; plane < state + 25; plane += 5) {
        const uint64_t first = plane[0];
        const uint64_t second = plane[1];
        for (size_t x = 0; x < 3; x++) {
            plane[x] ^= ~plane[x + 1] & plane[x + 2];
        }
        plane[3] ^= ~plane[4] & first;
        plane[4] ^= ~first & second;
    }
}

WT_INLINE void wt_keccak_small_rounds(uint64_t state[25]) {
    unsigned shift_register = 1; /* Algorithm 5 */
    for (unsigned round = 0; round < 24; round++) {
        wt_keccak_small_round(state);
        for (unsigned bit = 0; bit < 64; bit = 2 * bit + 1) {
            state[0] ^= (uint64_t)(shift_register & 1) << bit;
            shift_register = shift_register << 1 ^ (shift_register >> 7) * 0x171;
        }
    }
}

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
        if (WT_FOR_SIZE) {
            wt_keccak_small_rounds(words);
        } else {
            wt_keccak_rounds(words);
        }
    }
    WT_UNROLL
    for (size_t i = 0; i < 25; i++) {
        wt_store_le(state + 8 * i, words[i], 8);
    }
}

#endif
