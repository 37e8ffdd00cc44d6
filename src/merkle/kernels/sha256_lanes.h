/* The three families on SHA-256 in WT_LANES32 lanes. Chains have compressions of their own, in
 * which the rounds over the fixed start of a block run once per call and the padding folds away. */
#ifndef WT_MERKLE_KERNELS_SHA256_LANES_H
#define WT_MERKLE_KERNELS_SHA256_LANES_H

#define WT_CORE 256
#include "merkle/kernels/families.h"

#define WT_SHA2_BITS 256
#include "hash/kernels/sha2_rounds.h"

WT_INLINE void copy_words(wt_lanes32 *to, const wt_lanes32 *from, size_t count) {
    WT_UNROLL
    for (size_t i = 0; i < count; i++) {
        to[i] = from[i];
    }
}

static WT_NOINLINE void wt_core_block(wt_words state[WT_STATE_WORDS], unsigned busy) {
    wt_lanes32 words[16];
    (void)busy;
    copy_words(words, state + WT_INPUT_AT, 16);
    wt_sha256_compress(state, words);
}

/* The value starts in word 5, whose first bytes end the prefix. */
WT_INLINE void chain_sized(wt_words *restrict value, const wt_words *restrict state, size_t length,
                           size_t n, unsigned steps) {
    const size_t count = n / 4;
    const wt_lanes32 later = wt_splat(8 * (length % 4));
    const wt_lanes32 earlier = 32 - later;
    wt_lanes32 counter = state[WT_INPUT_AT + 5];
    wt_lanes32 opening[8];
    wt_lanes32 words[16];
    copy_words(opening, state, 8);
    copy_words(words, state + WT_INPUT_AT, 5);
    wt_sha256_rounds(opening, words, 0, 5);
    do {
        wt_lanes32 work[8];
        copy_words(work, opening, 8);
        copy_words(words, state + WT_INPUT_AT, 5);
        WT_UNROLL
        for (size_t i = 0; i < 10; i++) {
            const wt_lanes32 zero = wt_splat(0);
            const wt_lanes32 high = i == 0 ? counter : i <= count ? value[i - 1] << earlier : zero;
            const wt_lanes32 low = i < count ? value[i] : i == count ? wt_splat(1U << 31) : zero;
            words[5 + i] = i <= count ? high | low >> later : zero;
        }
        words[15] = wt_splat((uint32_t)(8 * (length + n)));
        wt_sha256_rounds(work, words, 5, 64);
        WT_UNROLL
        for (size_t i = 0; i < count; i++) {
            value[i] = state[i] + work[i];
        }
        counter = wt_add_bytes(counter, wt_splat(1) << earlier);
    } while (--steps > 0);
}

/* Apart, or gcc puts all that the three share in front of the opening rounds, which then start
 * late. */
#define CHAIN_OF(n)                                                                                \
    static WT_NOINLINE void chain_##n(wt_words *value, const wt_words *state, size_t length,       \
                                      unsigned steps) {                                            \
        chain_sized(value, state, length, n, steps);                                               \
    }
CHAIN_OF(16)
CHAIN_OF(24)
CHAIN_OF(32)

static void wt_core_chain(wt_words *value, const wt_words *state, size_t length, size_t n,
                          unsigned steps, unsigned busy) {
    (void)busy;
    (n == 32 ? chain_32 : n == 24 ? chain_24 : chain_16)(value, state, length, steps);
}

/* Of the four compressions in a step, two are PRFs and one ends F: each hashes eight words after a
 * first block. They share this code, to spare the instruction cache. `opening` is the state after
 * `done` rounds, 0 or 7. */
static WT_NOINLINE void compress_half_block(wt_lanes32 *restrict digest, const wt_lanes32 *state,
                                            const wt_lanes32 *opening, const wt_lanes32 *half,
                                            unsigned done) {
    wt_lanes32 work[8];
    wt_lanes32 words[16];
    copy_words(work, opening, 8);
    copy_words(words, half, 8);
    WT_UNROLL
    for (size_t i = 8; i < 16; i++) {
        words[i] = wt_splat(i == 8 ? 1U << 31 : i == 15 ? 8 * 96 : 0);
    }
    if (done == 0) {
        wt_sha256_rounds(work, words, 0, 7);
    }
    wt_sha256_rounds(work, words, 7, 64);
    WT_UNROLL
    for (size_t i = 0; i < 8; i++) {
        digest[i] = state[i] + work[i];
    }
}

/* F's first block is eight words of zeros, then the key. */
WT_INLINE void run_zeros(wt_lanes32 *work) {
    wt_lanes32 words[16];
    WT_UNROLL
    for (size_t i = 0; i < 8; i++) {
        work[i] = wt_splat(wt_sha256_initial[i]);
        words[i] = wt_splat(0);
    }
    wt_sha256_rounds(work, words, 0, 8);
}

WT_INLINE void compress_key(wt_lanes32 *state, const wt_lanes32 *after_zeros,
                            const wt_lanes32 *key) {
    wt_lanes32 words[16];
    WT_UNROLL
    for (size_t i = 0; i < 8; i++) {
        state[i] = after_zeros[i];
        words[i] = wt_splat(0);
        words[8 + i] = key[i];
    }
    wt_sha256_rounds(state, words, 8, 64);
    WT_UNROLL
    for (size_t i = 0; i < 8; i++) {
        state[i] += wt_sha256_initial[i];
    }
}

static WT_NOINLINE void wt_core_xmss_chain(wt_words *value, const wt_words *midstate,
                                           const wt_merkle_jobs *jobs) {
    wt_lanes32 address[16];
    wt_lanes32 fixed[8];
    wt_lanes32 after_zeros[8];
    run_zeros(after_zeros);
    WT_UNROLL
    for (size_t i = 0; i < WT_ADDRESS_WORDS; i++) {
        address[i] = wt_address_word(jobs, i);
    }
    copy_words(fixed, midstate, 8);
    wt_sha256_rounds(fixed, address, 0, WT_ADDRESS_STEP);
    for (unsigned step = 0; step < jobs->steps; step++) {
        wt_lanes32 opening[8];
        wt_lanes32 key[8];
        wt_lanes32 masked[8];
        wt_lanes32 keyed[8];
        copy_words(opening, fixed, 8);
        wt_sha256_rounds(opening, address, WT_ADDRESS_STEP, WT_ADDRESS_WORDS);
        /* In this order no compression needs the one before it, so their ends overlap. */
        address[WT_ADDRESS_WORDS] = wt_splat(0);
        compress_half_block(key, midstate, opening, address, 7);
        address[WT_ADDRESS_WORDS] = wt_splat(1);
        compress_half_block(masked, midstate, opening, address, 7);
        compress_key(keyed, after_zeros, key);
        WT_UNROLL
        for (size_t i = 0; i < 8; i++) {
            masked[i] ^= value[i];
        }
        compress_half_block(value, keyed, keyed, masked, 0);
        address[WT_ADDRESS_STEP] += 1;
    }
}

#endif
