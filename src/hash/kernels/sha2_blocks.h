/* SHA-2 over blocks of bytes, written once for both word sizes: in general registers with one lane,
 * and otherwise in vectors. Include it once for each WT_SHA2_BITS, 256 or 512, which it removes. */
#include "base/bytes.h"
#include "base/secret.h"
#include "hash/kernels/sha2_rounds.h"
#include "hash/sha2.h"

#if defined(WT_SHA2_BITS) && WT_SHA2_BITS == 512
#define WT_SHA2(name) wt_sha512_##name
#define WT_SHA2_WORD uint64_t
#define WT_SHA2_VECTOR wt_lanes64
#define WT_SHA2_LANES WT_LANES64
#define WT_SHA2_ROUNDS 80
#define WT_SHA2_BLOCK 128
#define WT_SHA2_WORDS(state) ((state)->wide)
#define WT_SHA2_LOAD wt_load_be64
#define WT_SHA2_SWAP wt_swap_bytes64
#define WT_SHA2_TRANSPOSE wt_transpose64
#if WT_LANES64 > 1
#include "base/transpose64.h"
#endif
#else
#define WT_SHA2(name) wt_sha256_##name
#define WT_SHA2_WORD uint32_t
#define WT_SHA2_VECTOR wt_lanes32
#define WT_SHA2_LANES WT_LANES32
#define WT_SHA2_ROUNDS 64
#define WT_SHA2_BLOCK 64
#define WT_SHA2_WORDS(state) ((state)->narrow)
#define WT_SHA2_LOAD wt_load_be32
#define WT_SHA2_SWAP wt_swap_bytes32
#define WT_SHA2_TRANSPOSE wt_transpose32
#if WT_LANES32 > 1
#include "base/transpose32.h"
#endif
#endif

#if WT_SHA2_LANES == 1

/* Each word is loaded in the round that needs it. */
WT_INLINE void WT_SHA2(compress_in_sixteens)(WT_SHA2_WORD state[8], WT_SHA2_WORD words[16],
                                             const uint8_t *block) {
    const WT_SHA2_WORD *constants = WT_SHA2(constants);
    WT_SHA2_WORD work[8];
    WT_ALWAYS_UNROLL
    for (size_t i = 0; i < 8; i++) {
        work[i] = state[i];
    }
    WT_ALWAYS_UNROLL
    for (size_t i = 0; i < 16; i++) {
        words[i] = WT_SHA2_LOAD(block + i * sizeof words[0]);
        WT_SHA2(round)(work, words[i] + constants[i]);
    }
    WT_SHA2(later_rounds)(work, words);
    WT_ALWAYS_UNROLL
    for (size_t i = 0; i < 8; i++) {
        state[i] += work[i];
    }
}

WT_INLINE void WT_SHA2(scalar)(wt_sha2_state *state, const uint8_t *input, size_t blocks) {
    WT_SHA2_WORD words[16];
    for (; blocks > 0; blocks--, input += WT_SHA2_BLOCK) {
        if (WT_FOR_SIZE) {
            WT_UNROLL
            for (size_t i = 0; i < 16; i++) {
                words[i] = WT_SHA2_LOAD(input + i * sizeof words[0]);
            }
            WT_SHA2(compress)(WT_SHA2_WORDS(state), words);
        } else {
            WT_SHA2(compress_in_sixteens)(WT_SHA2_WORDS(state), words, input);
        }
    }
    /* The schedule can be run backwards to the input. */
    wt_wipe(words, sizeof words);
}

WT_INLINE void WT_SHA2(scheduled)(WT_SHA2_WORD state[8], const WT_SHA2_WORD *addends,
                                  size_t stride) {
    WT_SHA2_WORD work[8];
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

#else
/* The block at `offset` of each input, into its lane. */
WT_INLINE void WT_SHA2(load_blocks)(WT_SHA2_VECTOR words[16], const uint8_t *const *inputs,
                                    size_t offset) {
    WT_UNROLL
    for (size_t first = 0; first < 16; first += WT_SHA2_LANES) {
        WT_UNROLL
        for (size_t i = 0; i < WT_SHA2_LANES; i++) {
            WT_SHA2_VECTOR row;
            wt_copy(&row, inputs[i] + offset + first * sizeof(WT_SHA2_WORD), sizeof row);
            words[first + i] = WT_SHA2_SWAP(row);
        }
        WT_SHA2_TRANSPOSE(words + first);
    }
}

static void WT_SHA2(many)(wt_sha2_state *states, const uint8_t *const *inputs, unsigned count,
                          size_t blocks) {
    /* A spare lane repeats the first one, and writes the same result. With 16 lanes a row takes in
     * the unused half of the union, and gives back zeros for it. */
    const uint8_t *input[WT_SHA2_LANES];
    uint8_t *home[WT_SHA2_LANES];
    WT_UNROLL
    for (unsigned i = 0; i < WT_SHA2_LANES; i++) {
        input[i] = inputs[i < count ? i : 0];
        home[i] = (uint8_t *)&states[i < count ? i : 0];
    }
    WT_SHA2_VECTOR state[16];
    WT_UNROLL
    for (size_t first = 0; first < 8; first += WT_SHA2_LANES) {
        WT_UNROLL
        for (size_t i = 0; i < WT_SHA2_LANES; i++) {
            wt_copy(&state[first + i], home[i] + first * sizeof(WT_SHA2_WORD), sizeof state[0]);
        }
        WT_SHA2_TRANSPOSE(state + first);
    }
    for (size_t block = 0; block < blocks; block++) {
        WT_SHA2_VECTOR words[16];
        WT_SHA2(load_blocks)(words, input, block * WT_SHA2_BLOCK);
        WT_SHA2(compress)(state, words);
    }
    WT_UNROLL
    for (size_t i = 8; i < 16; i++) {
        state[i] = (WT_SHA2_VECTOR){0};
    }
    WT_UNROLL
    for (size_t first = 0; first < 8; first += WT_SHA2_LANES) {
        WT_SHA2_TRANSPOSE(state + first);
        WT_UNROLL
        for (size_t i = 0; i < WT_SHA2_LANES; i++) {
            wt_copy(home[i] + first * sizeof(WT_SHA2_WORD), &state[first + i], sizeof state[0]);
        }
    }
}

#ifndef __aarch64__
typedef WT_SHA2_WORD WT_SHA2(addends)[WT_SHA2_ROUNDS][WT_SHA2_LANES];

/* The schedule does not depend on the state, so consecutive blocks get theirs side by side in the
 * lanes, and only the rounds are left for the general registers. A group is a block for each lane.
 */
static WT_NOINLINE void WT_SHA2(groups)(wt_sha2_state *state, const uint8_t *input, size_t groups) {
    WT_ALIGNED WT_SHA2(addends) addends;
    for (; groups > 0; groups--) {
        const uint8_t *inputs[WT_SHA2_LANES];
        WT_UNROLL
        for (size_t i = 0; i < WT_SHA2_LANES; i++, input += WT_SHA2_BLOCK) {
            inputs[i] = input;
        }
        WT_SHA2_VECTOR words[16];
        WT_SHA2(load_blocks)(words, inputs, 0);
        for (unsigned first = 0; first < WT_SHA2_ROUNDS; first += 16) {
            WT_UNROLL
            for (unsigned i = 0; i < 16; i++) {
                if (first > 0) {
                    WT_SHA2(expand)(words, 16 + i);
                }
                const WT_SHA2_VECTOR sum = words[i] + WT_SHA2(constants)[first + i];
                wt_copy(addends[first + i], &sum, sizeof sum);
            }
        }
        for (size_t i = 0; i < WT_SHA2_LANES; i++) {
            WT_SHA2(scheduled_avx2)
            (WT_SHA2_WORDS(state), (const WT_SHA2_WORD *)addends + i, WT_SHA2_LANES);
        }
    }
}

/* That frame reaches past a caller's wt_wipe_stack(), so it goes here, with its spills. */
static WT_NOINLINE void WT_SHA2(wipe_groups)(void) {
    uint8_t frames[sizeof(WT_SHA2(addends)) + 2048];
    wt_wipe(frames, sizeof frames);
}

/* One stream. A short input never lies under the large frame. */
static void WT_SHA2(one)(wt_sha2_state *state, const uint8_t *input, size_t blocks) {
    const size_t rest = blocks % WT_SHA2_LANES;
    if (blocks > rest) {
        WT_SHA2(groups)(state, input, blocks / WT_SHA2_LANES);
        WT_SHA2(wipe_groups)();
    }
    if (rest > 0) {
        WT_SHA2(scalar_avx2)(state, input + (blocks - rest) * WT_SHA2_BLOCK, rest);
    }
}
#endif
#endif

#undef WT_SHA2
#undef WT_SHA2_WORD
#undef WT_SHA2_VECTOR
#undef WT_SHA2_LANES
#undef WT_SHA2_ROUNDS
#undef WT_SHA2_BLOCK
#undef WT_SHA2_WORDS
#undef WT_SHA2_LOAD
#undef WT_SHA2_SWAP
#undef WT_SHA2_TRANSPOSE
#undef WT_SHA2_BITS
