/* One Keccak state in 15 vectors of two words: row 0 alone, rows 1 and 2, and rows 3 and 4. Pi
 * takes both words of a new vector from one old row, so it costs one shuffle for each. A round is
 * 77 instructions, against 90 with a vector for each word. */
#define WT_LANES64 2
#include "base/bytes.h"
#include "hash/kernels/keccak_rounds.h"
#include "hash/sponge.h"

/* The vectors for each x. Between rounds, the second word of those for row 0 is zero. */
enum { ROW_0, ROWS_1_2, ROWS_3_4, GROUPS };
typedef wt_lanes64 folded[GROUPS][5];

/* FIPS 202, Table 2, at the place to which pi then moves each word. */
static const wt_lanes64 rho[GROUPS][5] = {{{0}, {44}, {43}, {21}, {14}},
                                          {{28, 1}, {20, 6}, {3, 25}, {45, 8}, {61, 18}},
                                          {{27, 62}, {36, 55}, {10, 39}, {15, 41}, {56, 2}}};

WT_ALWAYS_INLINE wt_lanes64 rotate_each(wt_lanes64 a, wt_lanes64 bits) {
#if WT_LANES64_TERNARY
    return (wt_lanes64)_mm_rolv_epi64((__m128i)a, (__m128i)bits);
#else
    return a << bits | a >> (-bits & 63);
#endif
}

WT_ALWAYS_INLINE wt_lanes64 chi_of_first(wt_lanes64 a, wt_lanes64 b, wt_lanes64 c) {
#if WT_LANES64_TERNARY
    return (wt_lanes64)_mm_maskz_ternarylogic_epi64(1, (__m128i)a, (__m128i)b, (__m128i)c, 0xd2);
#else
    return wt_xor_andnot64(a, b, c) & (wt_lanes64){UINT64_MAX, 0};
#endif
}

/* Words (first, y) and (second, y). */
WT_ALWAYS_INLINE wt_lanes64 from_row(folded state, int y, int first, int second) {
    const wt_lanes64 a = state[(y + 1) >> 1][first];
    const wt_lanes64 b = state[(y + 1) >> 1][second];
    return y == 2 || y == 4 ? __builtin_shufflevector(a, b, 1, 3)
                            : __builtin_shufflevector(a, b, 0, 2);
}

WT_ALWAYS_INLINE int plus(int x, int step) {
    return x + step < 5 ? x + step : x + step - 5;
}

/* Each column's parity, and so its effect, comes in two halves. */
WT_ALWAYS_INLINE void theta(folded state) {
    wt_lanes64 parity[5];
    WT_ALWAYS_UNROLL
    for (int x = 0; x < 5; x++) {
        parity[x] = wt_xor3_64(state[ROW_0][x], state[ROWS_1_2][x], state[ROWS_3_4][x]);
    }
    WT_ALWAYS_UNROLL
    for (int x = 0; x < 5; x++) {
        const wt_lanes64 effect = parity[plus(x, 4)] ^ wt_rotate64(parity[plus(x, 1)], 1);
        const wt_lanes64 swapped = __builtin_shufflevector(effect, effect, 1, 0);
        WT_ALWAYS_UNROLL
        for (int group = 0; group < GROUPS; group++) {
            state[group][x] = wt_xor3_64(state[group][x], effect, swapped);
        }
    }
}

WT_ALWAYS_INLINE void one_round(folded state, uint64_t constant) {
    folded moved;
    theta(state);
    /* Word (x, y) comes from (x + 3y, x). */
    WT_ALWAYS_UNROLL
    for (int x = 0; x < 5; x++) {
        const wt_lanes64 diagonal =
            x == 2 || x == 4 ? from_row(state, x, x, x) : state[(x + 1) >> 1][x];
        moved[ROW_0][x] = x == 0 ? diagonal : rotate_each(diagonal, rho[ROW_0][x]);
        moved[ROWS_1_2][x] =
            rotate_each(from_row(state, x, plus(x, 3), plus(x, 1)), rho[ROWS_1_2][x]);
        moved[ROWS_3_4][x] =
            rotate_each(from_row(state, x, plus(x, 4), plus(x, 2)), rho[ROWS_3_4][x]);
    }
    WT_ALWAYS_UNROLL
    for (int x = 0; x < 5; x++) {
        state[ROW_0][x] =
            chi_of_first(moved[ROW_0][x], moved[ROW_0][plus(x, 1)], moved[ROW_0][plus(x, 2)]);
    }
    state[ROW_0][0] ^= (wt_lanes64){constant, 0};
    WT_ALWAYS_UNROLL
    for (int group = ROWS_1_2; group < GROUPS; group++) {
        const wt_lanes64 *row = moved[group];
        wt_keccak_chi(state[group], row[0], row[1], row[2], row[3], row[4]);
    }
}

/* Zero from byte `len` on. */
WT_ALWAYS_INLINE uint64_t word_of(const uint8_t *bytes, size_t len, size_t index) {
    return 8 * index < len ? wt_load_le(bytes + 8 * index, 8) : 0;
}

WT_ALWAYS_INLINE void mix(folded state, const uint8_t *bytes, size_t len) {
    WT_ALWAYS_UNROLL
    for (size_t x = 0; x < 5; x++) {
        state[ROW_0][x] ^= (wt_lanes64){word_of(bytes, len, x), 0};
        state[ROWS_1_2][x] ^= (wt_lanes64){word_of(bytes, len, x + 5), word_of(bytes, len, x + 10)};
        state[ROWS_3_4][x] ^=
            (wt_lanes64){word_of(bytes, len, x + 15), word_of(bytes, len, x + 20)};
    }
}

void wt_keccak_absorb_avx512(uint8_t *state, const uint8_t *input, size_t blocks, size_t rate) {
    folded words = {{{0}}};
    mix(words, state, WT_KECCAK_BYTES);
    for (size_t block = 0; block < blocks; block++) {
        if (rate == WT_SHAKE256_RATE) {
            mix(words, input + block * rate, WT_SHAKE256_RATE);
        } else if (rate > 0) {
            mix(words, input + block * rate, rate);
        }
        for (int round = 0; round < 24; round += 2) {
            one_round(words, wt_keccak_constants[round]);
            one_round(words, wt_keccak_constants[round + 1]);
        }
    }
    WT_UNROLL
    for (int y = 0; y < 5; y++, state += 40) {
        _mm_storeu_si128((void *)state, (__m128i)from_row(words, y, 0, 1));
        _mm_storeu_si128((void *)(state + 16), (__m128i)from_row(words, y, 2, 3));
        _mm_storel_epi64((void *)(state + 32), (__m128i)from_row(words, y, 4, 4));
    }
}
