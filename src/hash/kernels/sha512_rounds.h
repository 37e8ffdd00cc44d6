/* The SHA-512 compression (FIPS 180-4, section 6.4.2) on WT_LANES64 blocks at once. Element i of an
 * array holds word i of every lane, as a number. All of it unrolls into the caller, where words
 * that are constant (padding, zeros) fold out of the schedule. Each use is some 10 to 15 kB of
 * code. */
#ifndef WT_HASH_KERNELS_SHA512_ROUNDS_H
#define WT_HASH_KERNELS_SHA512_ROUNDS_H

#include "base/lanes64.h"
#include "hash/kernels/sha2_constants.h"

/* To the right. Without intrinsics where there is a rotation to find, so that constants fold. */
WT_INLINE wt_lanes64 wt_sha512_rotate(wt_lanes64 a, unsigned bits) {
#if WT_LANES64_TERNARY
    return a >> bits | a << (64 - bits);
#else
    return wt_rotate64(a, 64 - bits);
#endif
}

/* As wt_settle32(). */
WT_INLINE wt_lanes64 wt_sha512_settle(wt_lanes64 a) {
#if WT_LANES64_TERNARY
    __asm__("" : "+v"(a));
#endif
    return a;
}

/* Replaces word t - 16 of the schedule by word t, for t from 16. */
WT_INLINE void wt_sha512_expand(wt_lanes64 words[16], unsigned t) {
    const wt_lanes64 early = words[(t + 1) % 16];
    const wt_lanes64 late = words[(t + 14) % 16];
    words[t % 16] += (wt_sha512_rotate(early, 1) ^ wt_sha512_rotate(early, 8) ^ early >> 7) +
                     words[(t + 9) % 16] +
                     (wt_sha512_rotate(late, 19) ^ wt_sha512_rotate(late, 61) ^ late >> 6);
}

/* `work` is a to h, and `addend` the round's constant plus its word of the schedule. */
WT_INLINE void wt_sha512_round(wt_lanes64 work[8], wt_lanes64 addend) {
    const wt_lanes64 a = work[0];
    const wt_lanes64 b = work[1];
    const wt_lanes64 c = work[2];
    const wt_lanes64 d = work[3];
    const wt_lanes64 e = work[4];
    const wt_lanes64 f = work[5];
    const wt_lanes64 g = work[6];
    const wt_lanes64 sigma0 =
        wt_sha512_rotate(a, 28) ^ wt_sha512_rotate(a, 34) ^ wt_sha512_rotate(a, 39);
    const wt_lanes64 sigma1 =
        wt_sha512_rotate(e, 14) ^ wt_sha512_rotate(e, 18) ^ wt_sha512_rotate(e, 41);
#if WT_LANES64_TERNARY
    /* One more addition leaves only three operations from each e or a to the next, instead of five.
     * With two-cycle vector latency, that chain would set the pace. */
    const wt_lanes64 early = wt_sha512_settle(wt_sha512_settle(work[7] + addend) + d);
    const wt_lanes64 new_e =
        wt_sha512_settle(wt_sha512_settle(early + wt_logic64(g, f, e, 0xd8)) + sigma1);
    const wt_lanes64 new_a = wt_sha512_settle(
        wt_sha512_settle(wt_sha512_settle(new_e - d) + wt_logic64(c, b, a, 0xe8)) + sigma0);
#else
    const wt_lanes64 sum = work[7] + addend + (g ^ (e & (f ^ g))) + sigma1;
    const wt_lanes64 new_e = d + sum;
    /* This round's a ^ b is the next one's b ^ c. */
    const wt_lanes64 new_a = sum + ((b ^ ((a ^ b) & (b ^ c))) + sigma0);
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
WT_INLINE void wt_sha512_rounds(wt_lanes64 work[8], wt_lanes64 words[16], unsigned first,
                                unsigned end) {
    const uint64_t *constants = wt_sha512_constants;
#if WT_LANES64_TERNARY
    /* Hidden, they are broadcast by the load unit and not through a general register. */
    __asm__ volatile("" : "+r"(constants));
#endif
    WT_UNROLL
    for (unsigned group = 0; group < 80; group += 16) {
        WT_UNROLL
        for (unsigned i = 0; i < 16; i++) {
            const unsigned t = group + i;
            if (t < first || t >= end) {
                continue;
            }
            if (t >= 16) {
                wt_sha512_expand(words, t);
            }
            wt_sha512_round(work, words[i] + constants[t]);
        }
    }
}

/* Overwrites `words`. */
WT_INLINE void wt_sha512_compress(wt_lanes64 state[8], wt_lanes64 words[16]) {
    wt_lanes64 work[8];
    WT_UNROLL
    for (unsigned i = 0; i < 8; i++) {
        work[i] = state[i];
    }
    wt_sha512_rounds(work, words, 0, 80);
    WT_UNROLL
    for (unsigned i = 0; i < 8; i++) {
        state[i] += work[i];
    }
}

#endif
