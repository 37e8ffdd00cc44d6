/* Counter mode with the AES instructions, on one block in each vector or (with VAES) two. */
#ifndef WT_HASH_KERNELS_AES_COUNTER_H
#define WT_HASH_KERNELS_AES_COUNTER_H

#include "hash/aes.h"

#include <immintrin.h>

#ifdef __VAES__
typedef __m256i wt_aes_vec;
#define WT_AES_VEC(name) _mm256_##name
#define wt_aes_spread _mm256_broadcastsi128_si256
#define WT_AES_ROUND _mm256_aesenc_epi128
#define WT_AES_LAST_ROUND _mm256_aesenclast_epi128
#define WT_AES_LANE_NUMBERS _mm256_setr_epi32(0, 0, 0, 0, 0, 0, 0, 1)
#else
typedef __m128i wt_aes_vec;
#define WT_AES_VEC(name) _mm_##name
#define wt_aes_spread(block) (block)
#define WT_AES_ROUND _mm_aesenc_si128
#define WT_AES_LAST_ROUND _mm_aesenclast_si128
#define WT_AES_LANE_NUMBERS _mm_setzero_si128()
#endif

enum {
    WT_AES_VEC_BLOCKS = sizeof(wt_aes_vec) / WT_AES_BLOCK,
    WT_AES_GROUP_VECS = WT_AES_GROUP / sizeof(wt_aes_vec),
    /* Enough independent rounds to hide the instruction's latency. */
    WT_AES_WIDEST = 8
};

WT_INLINE wt_aes_vec wt_aes_round_key(const wt_aes_key *key, size_t round) {
    return wt_aes_spread(_mm_load_si128((const void *)key->bytes[round]));
}

/* `count` vectors, a constant. `next` has the counter as a number, and moves past them. */
WT_INLINE void wt_aes_encrypt_run(uint8_t *output, size_t count, const wt_aes_key *key,
                                  wt_aes_vec *next) {
    const wt_aes_vec order =
        wt_aes_spread(_mm_setr_epi32(0x03020100, 0x07060504, 0x0b0a0908, 0x0c0d0e0f));
    wt_aes_vec state[WT_AES_WIDEST];
    WT_UNROLL
    for (size_t i = 0; i < count; i++) {
        state[i] = WT_AES_VEC(shuffle_epi8)(*next, order) ^ wt_aes_round_key(key, 0);
        *next =
            WT_AES_VEC(add_epi32)(*next, wt_aes_spread(_mm_setr_epi32(0, 0, 0, WT_AES_VEC_BLOCKS)));
    }
    WT_UNROLL
    for (size_t round = 1; round < WT_AES_ROUNDS; round++) {
        const wt_aes_vec round_key = wt_aes_round_key(key, round);
        WT_UNROLL
        for (size_t i = 0; i < count; i++) {
            state[i] = WT_AES_ROUND(state[i], round_key);
        }
    }
    WT_UNROLL
    for (size_t i = 0; i < count; i++) {
        const wt_aes_vec last = WT_AES_LAST_ROUND(state[i], wt_aes_round_key(key, WT_AES_ROUNDS));
        wt_copy(output + i * sizeof last, &last, sizeof last);
    }
}

WT_INLINE void wt_aes_stream(uint8_t *output, size_t groups, const wt_aes_key *key, uint32_t nonce,
                             uint32_t first) {
    wt_aes_vec next = WT_AES_VEC(add_epi32)(
        wt_aes_spread(_mm_setr_epi32((int)nonce, 0, 0, (int)first)), WT_AES_LANE_NUMBERS);
    size_t left = groups * WT_AES_GROUP_VECS;
    for (; left >= WT_AES_WIDEST; left -= WT_AES_WIDEST) {
        wt_aes_encrypt_run(output, WT_AES_WIDEST, key, &next);
        output += WT_AES_WIDEST * sizeof next;
    }
    for (; left > 0; left -= WT_AES_GROUP_VECS) {
        wt_aes_encrypt_run(output, WT_AES_GROUP_VECS, key, &next);
        output += WT_AES_GROUP;
    }
}

#endif
