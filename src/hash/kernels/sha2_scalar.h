/* SHA-2 over byte blocks in general registers. See sha2_words.h for what to define first. */
#ifndef WT_HASH_KERNELS_SHA2_SCALAR_H
#define WT_HASH_KERNELS_SHA2_SCALAR_H

#include "base/bytes.h"
#include "base/secret.h"
#include "hash/kernels/sha2_words.h"

WT_INLINE void wt_sha2_scalar(wt_sha2_state *state, const uint8_t *input, size_t blocks) {
    wt_sha2_word words[16];
    for (; blocks > 0; blocks--, input += WT_SHA2_BLOCK) {
        WT_UNROLL
        for (size_t i = 0; i < 16; i++) {
            words[i] = WT_SHA2_LOAD(input + i * sizeof words[0]);
        }
        WT_SHA2(compress)(WT_SHA2_WORDS(state), words);
    }
    /* The schedule can be run backwards to the input. */
    wt_wipe(words, sizeof words);
}

WT_INLINE void wt_sha2_scheduled(wt_sha2_word state[8], const wt_sha2_word *addends,
                                 size_t stride) {
    wt_sha2_word work[8];
    WT_UNROLL
    for (size_t i = 0; i < 8; i++) {
        work[i] = state[i];
    }
    for (unsigned t = 0; t < WT_SHA2_ROUNDS; t += 16) {
        WT_UNROLL
        for (size_t i = 0; i < 16; i++, addends += stride) {
            WT_SHA2(round)(work, *addends);
        }
    }
    WT_UNROLL
    for (size_t i = 0; i < 8; i++) {
        state[i] += work[i];
    }
}

#endif
