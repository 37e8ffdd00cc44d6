#include "hash/kernels/aes_counter.h"

/* Each word becomes the xor of itself and the words before it. */
WT_INLINE __m128i running_xor(__m128i words) {
    words ^= _mm_slli_si128(words, 4);
    return words ^ _mm_slli_si128(words, 8);
}

/* With the same word in every column ShiftRows moves nothing, so the last round is SubWord and an
 * xor. That is quicker than the instruction made for this. */
void wt_aes_expand_aesni(wt_aes_key *expanded, const uint8_t *key) {
    __m128i older = _mm_loadu_si128((const void *)key);
    __m128i newer = _mm_loadu_si128((const void *)(key + WT_AES_BLOCK));
    _mm_store_si128((void *)expanded->bytes[0], older);
    _mm_store_si128((void *)expanded->bytes[1], newer);
    WT_UNROLL
    for (int round = 2; round <= WT_AES_ROUNDS; round++) {
        const bool rotates = (round & 1) == 0;
        const __m128i last_word =
            _mm_shuffle_epi8(newer, _mm_set1_epi32(rotates ? 0x0c0f0e0d : 0x0f0e0d0c));
        const __m128i constant = _mm_set1_epi32(rotates ? 1 << ((round >> 1) - 1) : 0);
        const __m128i next = _mm_aesenclast_si128(last_word, running_xor(older) ^ constant);
        _mm_store_si128((void *)expanded->bytes[round], next);
        older = newer;
        newer = next;
    }
}

static void stream(uint8_t *output, size_t groups, const wt_aes_key *expanded, uint32_t nonce,
                   uint32_t first) {
    wt_aes_stream(output, groups, expanded, nonce, first);
}

const wt_aes_kernels wt_aes_aesni = {wt_aes_expand_aesni, stream};
