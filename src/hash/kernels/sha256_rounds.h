/* The SHA-256 compression (FIPS 180-4, section 6.2.2) on WT_LANES32 blocks at once. Element i of an
 * array holds word i of every lane, as a number. All of it unrolls into the caller, where words
 * that are constant (padding, zeros) fold out of the schedule. Each use is some 10 to 15 kB of
 * code. */
#ifndef WT_HASH_KERNELS_SHA256_ROUNDS_H
#define WT_HASH_KERNELS_SHA256_ROUNDS_H

#include "base/lanes32.h"
#include "hash/kernels/sha2_constants.h"

/* Replaces word t - 16 of the schedule by word t, for t from 16. */
WT_INLINE void wt_sha256_expand(wt_lanes32 words[16], unsigned t) {
    const wt_lanes32 early = words[(t + 1) % 16];
    const wt_lanes32 late = words[(t + 14) % 16];
    words[t % 16] += (wt_rotate_right32(early, 7) ^ wt_rotate_right32(early, 18) ^ early >> 3) +
                     words[(t + 9) % 16] +
                     (wt_rotate_right32(late, 17) ^ wt_rotate_right32(late, 19) ^ late >> 10);
}

/* `work` is a to h, and `addend` the round's constant plus its word of the schedule. */
WT_INLINE void wt_sha256_round(wt_lanes32 work[8], wt_lanes32 addend) {
    const wt_lanes32 a = work[0];
    const wt_lanes32 b = work[1];
    const wt_lanes32 c = work[2];
    const wt_lanes32 d = work[3];
    const wt_lanes32 e = work[4];
    const wt_lanes32 f = work[5];
    const wt_lanes32 g = work[6];
    const wt_lanes32 sigma0 =
        wt_rotate_right32(a, 2) ^ wt_rotate_right32(a, 13) ^ wt_rotate_right32(a, 22);
    const wt_lanes32 sigma1 =
        wt_rotate_right32(e, 6) ^ wt_rotate_right32(e, 11) ^ wt_rotate_right32(e, 25);
#if WT_LANES32_TERNARY
    /* One more addition leaves only three operations from each e or a to the next, instead of five.
     * With two-cycle vector latency, that chain would set the pace. */
    const wt_lanes32 early = wt_settle32(wt_settle32(work[7] + addend) + d);
    const wt_lanes32 new_e = wt_settle32(wt_settle32(early + wt_logic32(g, f, e, 0xd8)) + sigma1);
    const wt_lanes32 new_a =
        wt_settle32(wt_settle32(wt_settle32(new_e - d) + wt_logic32(c, b, a, 0xe8)) + sigma0);
#else
    const wt_lanes32 sum = work[7] + addend + (g ^ (e & (f ^ g))) + sigma1;
    const wt_lanes32 new_e = d + sum;
    /* This round's a ^ b is the next one's b ^ c. */
    const wt_lanes32 new_a = sum + ((b ^ ((a ^ b) & (b ^ c))) + sigma0);
#endif
    work[7] = g;
    work[6] = f;
    work[5] = e;
    work[4] = new_e;
    work[3] = c;
    work[2] = b;
    work[1] = a;
    work[0] = new_a;
}

/* Rounds `first` to `end` - 1, both constants. Round t below 16 reads only words[t], so the rounds
 * over a fixed start of the block can be run once and kept. Later rounds overwrite `words`. */
WT_INLINE void wt_sha256_rounds(wt_lanes32 work[8], wt_lanes32 words[16], unsigned first,
                                unsigned end) {
    const uint32_t *constants = wt_sha256_constants;
#if WT_LANES32_TERNARY
    /* Hidden, they are broadcast by the load unit and not through a general register. */
    __asm__ volatile("" : "+r"(constants));
#endif
    WT_UNROLL
    for (unsigned group = 0; group < 64; group += 16) {
        WT_UNROLL
        for (unsigned i = 0; i < 16; i++) {
            const unsigned t = group + i;
            if (t < first || t >= end) {
                continue;
            }
            if (t >= 16) {
                wt_sha256_expand(words, t);
            }
            wt_sha256_round(work, words[i] + constants[t]);
        }
    }
}

/* Overwrites `words`. */
WT_INLINE void wt_sha256_compress(wt_lanes32 state[8], wt_lanes32 words[16]) {
    wt_lanes32 work[8];
    WT_UNROLL
    for (unsigned i = 0; i < 8; i++) {
        work[i] = state[i];
    }
    wt_sha256_rounds(work, words, 0, 64);
    WT_UNROLL
    for (unsigned i = 0; i < 8; i++) {
        state[i] += work[i];
    }
}

#endif
