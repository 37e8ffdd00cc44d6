/* ChaCha20 with a 64-bit block counter and a zero nonce, a block in each lane. */
#ifndef WT_SCHEMES_FALCON_KERNELS_CHACHA_H
#define WT_SCHEMES_FALCON_KERNELS_CHACHA_H

#include "base/lanes32.h"
#include "schemes/falcon/signing.h"

WT_INLINE wt_lanes32 load_words(const uint32_t *source) {
    wt_lanes32 words;
    wt_copy(&words, source, sizeof words);
    return words;
}

WT_INLINE wt_lanes32 rotate_left(wt_lanes32 a, unsigned bits) {
#if WT_LANES32 == 8
    if (bits % 8 == 0) {
        const wt_lanes32 in_place = {0x03020100, 0x07060504, 0x0b0a0908, 0x0f0e0d0c,
                                     0x03020100, 0x07060504, 0x0b0a0908, 0x0f0e0d0c};
        const wt_lanes32 order = wt_rotate_right32(in_place, 32 - bits);
        return (wt_lanes32)_mm256_shuffle_epi8((__m256i)a, (__m256i)order);
    }
#endif
    return wt_rotate_right32(a, 32 - bits);
}

WT_INLINE void quarter_round(wt_lanes32 x[16], size_t a, size_t b, size_t c, size_t d) {
    x[a] += x[b];
    x[d] = rotate_left(x[d] ^ x[a], 16);
    x[c] += x[d];
    x[b] = rotate_left(x[b] ^ x[c], 12);
    x[a] += x[b];
    x[d] = rotate_left(x[d] ^ x[a], 8);
    x[c] += x[d];
    x[b] = rotate_left(x[b] ^ x[c], 7);
}

/* Blocks `first` + lane and up go to that column of the rows; `first` is a multiple of 8. */
WT_INLINE void chacha_blocks(uint32_t rows[16][8], const uint32_t key[8], uint64_t first,
                             size_t lane) {
    static const uint32_t expand_32_byte_k[4] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};
    static const uint32_t lane_numbers[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    wt_lanes32 start[16];
    wt_lanes32 x[16];
    WT_UNROLL
    for (size_t i = 0; i < 12; i++) {
        start[i] = wt_splat32(i < 4 ? expand_32_byte_k[i] : key[i - 4]);
    }
    start[12] = load_words(lane_numbers + lane) + (uint32_t)first;
    start[13] = wt_splat32((uint32_t)(first >> 32));
    start[14] = start[15] = wt_splat32(0);
    WT_UNROLL
    for (size_t i = 0; i < 16; i++) {
        x[i] = start[i];
    }
    for (unsigned round = 0; round < 20; round += 2) {
        WT_UNROLL
        for (size_t i = 0; i < 4; i++) {
            quarter_round(x, i, 4 + i, 8 + i, 12 + i);
        }
        WT_UNROLL
        for (size_t i = 0; i < 4; i++) {
            quarter_round(x, i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4);
        }
    }
    WT_UNROLL
    for (size_t i = 0; i < 16; i++) {
        const wt_lanes32 sum = x[i] + start[i];
        wt_copy(&rows[i][lane], &sum, sizeof sum);
    }
}

static WT_NOINLINE void draw_bits(wt_falcon_bits *bits, wt_falcon_sampler *sampler) {
    for (size_t row = 0; row < WT_COUNT(bits->rows); row += 16, sampler->block += 8) {
        for (size_t lane = 0; lane < 8; lane += WT_LANES32) {
            chacha_blocks(bits->rows + row, sampler->key, sampler->block, lane);
        }
    }
}

#endif
