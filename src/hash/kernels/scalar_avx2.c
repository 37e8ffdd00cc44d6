/* One stream of each hash in general registers, with the and-not and the rotations of BMI. */
#include "hash/kernels/keccak_single.h"

#define WT_SHA2_BITS 256
#include "hash/kernels/sha2_blocks.h"
#define WT_SHA2_BITS 512
#include "hash/kernels/sha2_blocks.h"

#include <immintrin.h>

void wt_keccak_absorb_avx2(uint8_t *state, const uint8_t *input, size_t blocks, size_t rate) {
    wt_keccak_absorb_single(state, input, blocks, rate);
}

void wt_sha256_scalar_avx2(wt_sha2_state *state, const uint8_t *input, size_t blocks) {
    wt_sha256_scalar(state, input, blocks);
}

void wt_sha256_scheduled_avx2(uint32_t state[8], const uint32_t *addends, size_t stride) {
    wt_sha256_scheduled(state, addends, stride);
}

/* Two consecutive words of SHA-512's schedule, the most that do not depend on each other. */
typedef uint64_t pair __attribute__((vector_size(16)));

WT_INLINE pair load_pair(const void *memory) {
    return (pair)_mm_loadu_si128(memory);
}

WT_INLINE pair straddling(pair low, pair high) {
    return (pair)_mm_alignr_epi8((__m128i)high, (__m128i)low, 8);
}

/* Replaces pair i of the last sixteen words (FIPS 180-4, section 6.4.2). */
WT_INLINE void expand_pair(pair words[8], size_t i) {
    const pair early = straddling(words[i], words[(i + 1) % 8]);
    const pair late = words[(i + 7) % 8];
    const pair sigma0 = early >> 1 ^ early << 63 ^ early >> 8 ^ early << 56 ^ early >> 7;
    const pair sigma1 = late >> 19 ^ late << 45 ^ late >> 61 ^ late << 3 ^ late >> 6;
    words[i] += sigma0 + straddling(words[(i + 4) % 8], words[(i + 5) % 8]) + sigma1;
}

WT_INLINE void put_addends(uint64_t *addends, pair words, const uint64_t *constants) {
    _mm_storeu_si128((void *)addends, (__m128i)(words + load_pair(constants)));
    /* Through memory, which is cheaper than extracting each from the vector. */
    __asm__("" : "+m"(addends[0]), "+m"(addends[1]));
}

/* The vector unit works out the schedule sixteen rounds ahead, beside the rounds. */
static void sha512_compress(uint64_t state[8], uint64_t addends[16], const uint8_t *block) {
    const __m128i swap = _mm_set_epi64x(0x08090a0b0c0d0e0f, 0x0001020304050607);
    pair words[8];
    uint64_t work[8];
    WT_UNROLL
    for (size_t i = 0; i < 8; i++) {
        words[i] = (pair)_mm_shuffle_epi8((__m128i)load_pair(block + 16 * i), swap);
        put_addends(addends + 2 * i, words[i], wt_sha512_constants + 2 * i);
        work[i] = state[i];
    }
    for (const uint64_t *next = wt_sha512_constants + 16;
         next < wt_sha512_constants + WT_COUNT(wt_sha512_constants); next += 16) {
        WT_UNROLL
        for (size_t i = 0; i < 8; i++) {
            wt_sha512_round(work, addends[2 * i]);
            wt_sha512_round(work, addends[2 * i + 1]);
            expand_pair(words, i);
            put_addends(addends + 2 * i, words[i], next + 2 * i);
        }
    }
    WT_UNROLL
    for (size_t i = 0; i < 16; i++) {
        wt_sha512_round(work, addends[i]);
    }
    WT_UNROLL
    for (size_t i = 0; i < 8; i++) {
        state[i] += work[i];
    }
}

void wt_sha512_scalar_avx2(wt_sha2_state *state, const uint8_t *input, size_t blocks) {
    uint64_t addends[16];
    for (; blocks > 0; blocks--, input += WT_SHA2_MAX_BLOCK) {
        sha512_compress(state->wide, addends, input);
    }
    /* The schedule can be run backwards to the input. */
    wt_wipe(addends, sizeof addends);
}

void wt_sha512_scheduled_avx2(uint64_t state[8], const uint64_t *addends, size_t stride) {
    wt_sha512_scheduled(state, addends, stride);
}
