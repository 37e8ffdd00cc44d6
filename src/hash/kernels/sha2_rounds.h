/* The SHA-2 compression (FIPS 180-4, sections 6.2.2 and 6.4.2) on a block in each lane. Element i
 * of an array holds word i of every lane, as a number. rounds() unrolls into the caller, where
 * words that are constant (padding, zeros) fold out of the schedule. Each use of it is some 10 to
 * 15 kB of code.
 *
 * It may be included once for each WT_SHA2_BITS: 256 gives wt_sha256_compress() and its steps in
 * WT_LANES32 lanes, and 512 gives wt_sha512_compress() in WT_LANES64. */
#include "hash/kernels/sha2_constants.h"

#if defined(WT_SHA2_BITS) && WT_SHA2_BITS == 512
#include "base/lanes64.h"

/* To the right. Without intrinsics where there is a rotation to find, so that constants fold. */
WT_INLINE wt_lanes64 wt_sha512_rotate(wt_lanes64 a, unsigned bits) {
#if WT_LANES64_TERNARY
    return a >> bits | a << (64 - bits);
#else
    return wt_rotate64(a, 64 - bits);
#endif
}

#define WT_SHA(name) wt_sha512_##name
#define WT_SHA_WORD uint64_t
#define WT_SHA_LANES wt_lanes64
#define WT_SHA_ROUNDS 80
#define WT_SHA_TERNARY WT_LANES64_TERNARY
#define WT_SHA_LOGIC wt_logic64
#define WT_SIGMA0(x) (wt_sha512_rotate(x, 28) ^ wt_sha512_rotate(x, 34) ^ wt_sha512_rotate(x, 39))
#define WT_SIGMA1(x) (wt_sha512_rotate(x, 14) ^ wt_sha512_rotate(x, 18) ^ wt_sha512_rotate(x, 41))
#define WT_SMALL_SIGMA0(x) (wt_sha512_rotate(x, 1) ^ wt_sha512_rotate(x, 8) ^ (x) >> 7)
#define WT_SMALL_SIGMA1(x) (wt_sha512_rotate(x, 19) ^ wt_sha512_rotate(x, 61) ^ (x) >> 6)
#else
#include "base/lanes32.h"

#define WT_SHA(name) wt_sha256_##name
#define WT_SHA_WORD uint32_t
#define WT_SHA_LANES wt_lanes32
#define WT_SHA_ROUNDS 64
#define WT_SHA_TERNARY WT_LANES32_TERNARY
#define WT_SHA_LOGIC wt_logic32
#define WT_SIGMA0(x) (wt_rotate_right32(x, 2) ^ wt_rotate_right32(x, 13) ^ wt_rotate_right32(x, 22))
#define WT_SIGMA1(x) (wt_rotate_right32(x, 6) ^ wt_rotate_right32(x, 11) ^ wt_rotate_right32(x, 25))
#define WT_SMALL_SIGMA0(x) (wt_rotate_right32(x, 7) ^ wt_rotate_right32(x, 18) ^ (x) >> 3)
#define WT_SMALL_SIGMA1(x) (wt_rotate_right32(x, 17) ^ wt_rotate_right32(x, 19) ^ (x) >> 10)
#endif

/* Keeps a partial sum whole. Compilers regroup additions without knowing which operand is late. */
WT_INLINE WT_SHA_LANES WT_SHA(settle)(WT_SHA_LANES a) {
#if WT_SHA_TERNARY
    __asm__("" : "+v"(a));
#endif
    return a;
}

/* Replaces word t - 16 of the schedule by word t, for t from 16. */
WT_ALWAYS_INLINE void WT_SHA(expand)(WT_SHA_LANES words[16], unsigned t) {
    const WT_SHA_LANES early = words[(t + 1) % 16];
    const WT_SHA_LANES late = words[(t + 14) % 16];
    words[t % 16] += WT_SMALL_SIGMA0(early) + words[(t + 9) % 16] + WT_SMALL_SIGMA1(late);
}

/* `work` is a to h, and `addend` the round's constant plus its word of the schedule. */
WT_ALWAYS_INLINE void WT_SHA(round)(WT_SHA_LANES work[8], WT_SHA_LANES addend) {
    const WT_SHA_LANES a = work[0];
    const WT_SHA_LANES b = work[1];
    const WT_SHA_LANES c = work[2];
    const WT_SHA_LANES d = work[3];
    const WT_SHA_LANES e = work[4];
    const WT_SHA_LANES f = work[5];
    const WT_SHA_LANES g = work[6];
    const WT_SHA_LANES sigma0 = WT_SIGMA0(a);
    const WT_SHA_LANES sigma1 = WT_SIGMA1(e);
#if WT_SHA_TERNARY
    /* One more addition leaves only three operations from each e or a to the next, instead of five.
     * With two-cycle vector latency, that chain would set the pace. */
    const WT_SHA_LANES early = WT_SHA(settle)(WT_SHA(settle)(work[7] + addend) + d);
    const WT_SHA_LANES new_e =
        WT_SHA(settle)(WT_SHA(settle)(early + WT_SHA_LOGIC(g, f, e, 0xd8)) + sigma1);
    const WT_SHA_LANES new_a = WT_SHA(settle)(
        WT_SHA(settle)(WT_SHA(settle)(new_e - d) + WT_SHA_LOGIC(c, b, a, 0xe8)) + sigma0);
#else
    const WT_SHA_LANES sum = work[7] + addend + (g ^ (e & (f ^ g))) + sigma1;
    const WT_SHA_LANES new_e = d + sum;
    /* This round's a ^ b is the next one's b ^ c. */
    const WT_SHA_LANES new_a = sum + ((b ^ ((a ^ b) & (b ^ c))) + sigma0);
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

WT_ALWAYS_INLINE void WT_SHA(run_rounds)(WT_SHA_LANES work[8], WT_SHA_LANES words[16],
                                         unsigned first, unsigned end) {
    const WT_SHA_WORD *constants = WT_SHA(constants);
#if WT_SHA_TERNARY
    /* Hidden, they are broadcast by the load unit and not through a general register. */
    __asm__ volatile("" : "+r"(constants));
#endif
    WT_UNROLL
    for (unsigned group = 0; group < WT_SHA_ROUNDS; group += 16) {
        WT_ALWAYS_UNROLL
        for (unsigned i = 0; i < 16; i++) {
            const unsigned t = group + i;
            if (t < first || t >= end) {
                continue;
            }
            if (t >= 16) {
                WT_SHA(expand)(words, 16 + i);
            }
            WT_SHA(round)(work, words[i] + constants[t]);
        }
    }
}

/* Rounds `first` to `end` - 1, both constants. Round t below 16 reads only words[t], so the rounds
 * over a fixed start of the block can be run once and kept. Later rounds overwrite `words`. */
WT_INLINE void WT_SHA(rounds)(WT_SHA_LANES work[8], WT_SHA_LANES words[16], unsigned first,
                              unsigned end) {
#ifdef WT_ONE_COPY
    /* On copies, so that a sanitizer checks the caller's arrays once and not in every round. */
    WT_SHA_LANES own_work[8];
    WT_SHA_LANES own_words[16];
    wt_copy(own_work, work, sizeof own_work);
    wt_copy(own_words, words, sizeof own_words);
    WT_SHA(run_rounds)(own_work, own_words, first, end);
    wt_copy(work, own_work, sizeof own_work);
#else
    WT_SHA(run_rounds)(work, words, first, end);
#endif
}

/* The rounds from 16 on, where no word is constant. As a loop they fit the processor's cache of
 * decoded instructions. */
WT_ALWAYS_INLINE void WT_SHA(later_rounds)(WT_SHA_LANES work[8], WT_SHA_LANES words[16]) {
    const WT_SHA_WORD *constants = WT_SHA(constants);
    for (const WT_SHA_WORD *k = constants + 16; k < constants + WT_SHA_ROUNDS; k += 16) {
        WT_ALWAYS_UNROLL
        for (unsigned i = 0; i < 16; i++) {
            WT_SHA(expand)(words, 16 + i);
            WT_SHA(round)(work, words[i] + k[i]);
        }
    }
}

/* Overwrites `words`. */
WT_INLINE void WT_SHA(compress)(WT_SHA_LANES state[8], WT_SHA_LANES words[16]) {
    WT_SHA_LANES work[8];
    WT_UNROLL
    for (unsigned i = 0; i < 8; i++) {
        work[i] = state[i];
    }
    WT_SHA(rounds)(work, words, 0, WT_FOR_SIZE ? WT_SHA_ROUNDS : 16);
    if (!WT_FOR_SIZE) {
        WT_SHA(later_rounds)(work, words);
    }
    WT_UNROLL
    for (unsigned i = 0; i < 8; i++) {
        state[i] += work[i];
    }
}

#undef WT_SHA
#undef WT_SHA_WORD
#undef WT_SHA_LANES
#undef WT_SHA_ROUNDS
#undef WT_SHA_TERNARY
#undef WT_SHA_LOGIC
#undef WT_SIGMA0
#undef WT_SIGMA1
#undef WT_SMALL_SIGMA0
#undef WT_SMALL_SIGMA1
