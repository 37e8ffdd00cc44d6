/* SHA-2 over byte blocks in vector lanes. See sha2_words.h for what to define first. */
#ifndef WT_HASH_KERNELS_SHA2_VECTOR_H
#define WT_HASH_KERNELS_SHA2_VECTOR_H

#include "base/secret.h"
#include "hash/kernels/sha2_words.h"

#if WT_SHA2_BITS == 512
#include "base/transpose64.h"
#define wt_sha512_swap_bytes wt_swap_bytes64
#else
#include "base/transpose32.h"
#define wt_sha256_swap_bytes wt_swap_bytes32
#endif

/* The block at `offset` of each input, into its lane. */
WT_INLINE void wt_sha2_load_blocks(wt_sha2_lanes words[16], const uint8_t *const *inputs,
                                   size_t offset) {
    WT_UNROLL
    for (size_t first = 0; first < 16; first += WT_SHA2_LANES) {
        WT_UNROLL
        for (size_t i = 0; i < WT_SHA2_LANES; i++) {
            wt_sha2_lanes row;
            wt_copy(&row, inputs[i] + offset + first * sizeof(wt_sha2_word), sizeof row);
            words[first + i] = WT_SHA2(swap_bytes)(row);
        }
        WT_SHA2_TRANSPOSE(words + first);
    }
}

WT_INLINE void wt_sha2_vector_many(wt_sha2_state *states, const uint8_t *const *inputs,
                                   unsigned count, size_t blocks) {
    /* A spare lane repeats the first one, and writes the same result. With 16 lanes a row takes in
     * the unused half of the union, and gives back zeros for it. */
    const uint8_t *input[WT_SHA2_LANES];
    uint8_t *home[WT_SHA2_LANES];
    WT_UNROLL
    for (unsigned i = 0; i < WT_SHA2_LANES; i++) {
        input[i] = inputs[i < count ? i : 0];
        home[i] = (uint8_t *)&states[i < count ? i : 0];
    }
    wt_sha2_lanes state[16];
    WT_UNROLL
    for (size_t first = 0; first < 8; first += WT_SHA2_LANES) {
        WT_UNROLL
        for (size_t i = 0; i < WT_SHA2_LANES; i++) {
            wt_copy(&state[first + i], home[i] + first * sizeof(wt_sha2_word), sizeof state[0]);
        }
        WT_SHA2_TRANSPOSE(state + first);
    }
    for (size_t block = 0; block < blocks; block++) {
        wt_sha2_lanes words[16];
        wt_sha2_load_blocks(words, input, block * WT_SHA2_BLOCK);
        WT_SHA2(compress)(state, words);
    }
    WT_UNROLL
    for (size_t i = 8; i < 16; i++) {
        state[i] = (wt_sha2_lanes){0};
    }
    WT_UNROLL
    for (size_t first = 0; first < 8; first += WT_SHA2_LANES) {
        WT_SHA2_TRANSPOSE(state + first);
        WT_UNROLL
        for (size_t i = 0; i < WT_SHA2_LANES; i++) {
            wt_copy(home[i] + first * sizeof(wt_sha2_word), &state[first + i], sizeof state[0]);
        }
    }
}

typedef wt_sha2_word wt_sha2_addends[WT_SHA2_ROUNDS][WT_SHA2_LANES];

/* The schedule does not depend on the state, so consecutive blocks get theirs side by side in the
 * lanes, and only the rounds are left for the general registers. A group is a block for each lane.
 */
static WT_NOINLINE void wt_sha2_groups(wt_sha2_state *state, const uint8_t *input, size_t groups) {
    WT_ALIGNED wt_sha2_addends addends;
    for (; groups > 0; groups--) {
        const uint8_t *inputs[WT_SHA2_LANES];
        WT_UNROLL
        for (size_t i = 0; i < WT_SHA2_LANES; i++, input += WT_SHA2_BLOCK) {
            inputs[i] = input;
        }
        wt_sha2_lanes words[16];
        wt_sha2_load_blocks(words, inputs, 0);
        for (unsigned first = 0; first < WT_SHA2_ROUNDS; first += 16) {
            WT_UNROLL
            for (unsigned i = 0; i < 16; i++) {
                if (first > 0) {
                    WT_SHA2(expand)(words, 16 + i);
                }
                const wt_sha2_lanes sum = words[i] + WT_SHA2(constants)[first + i];
                wt_copy(addends[first + i], &sum, sizeof sum);
            }
        }
        for (size_t i = 0; i < WT_SHA2_LANES; i++) {
            WT_SHA2(scheduled_avx2)
            (WT_SHA2_WORDS(state), (const wt_sha2_word *)addends + i, WT_SHA2_LANES);
        }
    }
}

/* That frame reaches past a caller's wt_wipe_stack(), so it goes here, with its spills. */
static WT_NOINLINE void wt_sha2_wipe_groups(void) {
    uint8_t frames[sizeof(wt_sha2_addends) + 2048];
    wt_wipe(frames, sizeof frames);
}

/* One stream. A short input never lies under the large frame. */
WT_INLINE void wt_sha2_vector_one(wt_sha2_state *state, const uint8_t *input, size_t blocks) {
    const size_t rest = blocks % WT_SHA2_LANES;
    if (blocks > rest) {
        wt_sha2_groups(state, input, blocks / WT_SHA2_LANES);
        wt_sha2_wipe_groups();
    }
    if (rest > 0) {
        WT_SHA2(scalar_avx2)(state, input + (blocks - rest) * WT_SHA2_BLOCK, rest);
    }
}

#endif
