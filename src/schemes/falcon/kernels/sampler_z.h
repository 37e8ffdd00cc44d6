/* SamplerZ (Algorithm 15): random bits, the trials that they make, and the samples of a leaf. */
#ifndef WT_SCHEMES_FALCON_KERNELS_SAMPLER_Z_H
#define WT_SCHEMES_FALCON_KERNELS_SAMPLER_Z_H

#include "base/lanes32.h"
#include "base/secret.h"
#include "schemes/falcon/kernels/signing.h"

/* ---- ChaCha20 with a 64-bit block counter and a zero nonce, a block in each lane ---- */

WT_INLINE wt_lanes32 load_words(const uint32_t *source) {
    wt_lanes32 words;
    wt_copy(&words, source, sizeof words);
    return words;
}

/* A row has eight columns. Lanes beyond those belong to the row that is `apart` rows further on. */
WT_INLINE wt_lanes32 load_columns(const wt_falcon_bits *bits, size_t row, size_t column,
                                  size_t apart) {
#if WT_LANES32 == 16
    const __m256i first = _mm256_loadu_si256((const void *)&bits->rows[row][column]);
    const __m256i second = _mm256_loadu_si256((const void *)&bits->rows[row + apart][column]);
    return (wt_lanes32)_mm512_inserti64x4(_mm512_castsi256_si512(first), second, 1);
#else
    (void)apart;
    return load_words(&bits->rows[row][column]);
#endif
}

WT_INLINE void store_columns(wt_falcon_bits *bits, size_t row, size_t column, size_t apart,
                             wt_lanes32 words) {
#if WT_LANES32 == 16
    _mm256_storeu_si256((void *)&bits->rows[row][column], _mm512_castsi512_si256((__m512i)words));
    _mm256_storeu_si256((void *)&bits->rows[row + apart][column],
                        _mm512_extracti64x4_epi64((__m512i)words, 1));
#else
    (void)apart;
    wt_copy(&bits->rows[row][column], &words, sizeof words);
#endif
}

static const uint32_t lane_numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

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

/* Of the 16 blocks from `first`, which is a multiple of 16, those from `lane` on. */
WT_INLINE void chacha_blocks(wt_falcon_bits *bits, const uint32_t key[8], uint64_t first,
                             size_t lane) {
    static const uint32_t expand_32_byte_k[4] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};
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
        store_columns(bits, lane / 8 * 16 + i, lane % 8, 16, x[i] + start[i]);
    }
}

static WT_NOINLINE void draw_bits(wt_falcon_bits *bits, wt_falcon_sampler *sampler) {
    for (size_t lane = 0; lane < 16; lane += WT_LANES32) {
        chacha_blocks(bits, sampler->key, sampler->block, lane);
    }
    sampler->block += 16;
}

/* ---- The natural logarithm, without a division or a table look-up ---- */

/* From the constant term up, the polynomial that equals ln(1 + t) / t at the 20 Chebyshev nodes of
 * [sqrt(1/2) - 1, sqrt(2) - 1]. Times t, it is within 2^-54 of ln(1 + t) there. */
/* clang-format off */
static const double logarithm_terms[5][4] = {
    {0x1.0000000000000p+0, -0x1.ffffffffffff2p-2, 0x1.555555555501cp-2, -0x1.00000000017a4p-2},
    {0x1.9999999a4e877p-3, -0x1.555555543e0a4p-3, 0x1.249248d8cd789p-3, -0x1.fffffffdcf830p-4},
    {0x1.c71c917ffdd56p-4, -0x1.9999bbf58edd3p-4, 0x1.74596b236b83fp-4, -0x1.554e2a4105229p-4},
    {0x1.3b50d6b02c5fap-4, -0x1.253ec870a7b88p-4, 0x1.0f0764ea8b136p-4, -0x1.ef336ae4a379bp-5},
    {0x1.ebb6aaf6d71fbp-5, -0x1.1642da3cc5f51p-4, 0x1.fffaa361b60c3p-5, -0x1.c3db5c12260c7p-6}};
/* clang-format on */

#define LN_2 0x1.62e42fefa39efp-1

/* Of a positive normal `a`, within 2^-51 max(1, |ln a|). */
WT_INLINE quad quad_logarithm(quad a) {
    quad exponent;
    const quad t = quad_sub(quad_significand(&exponent, a), QUAD(1));
    const quad t2 = quad_mul(t, t);
    const quad t4 = quad_mul(t2, t2);
    /* Four short chains in t^4 instead of a long one in t. */
    quad sums[4];
    WT_UNROLL
    for (size_t i = 0; i < 4; i++) {
        sums[i] = quad_splat(real_load(&logarithm_terms[4][i]));
        WT_UNROLL
        for (size_t row = 4; row > 0; row--) {
            sums[i] = quad_add(quad_mul(sums[i], t4),
                               quad_splat(real_load(&logarithm_terms[row - 1][i])));
        }
    }
    const quad low = quad_add(sums[0], quad_mul(sums[1], t));
    const quad high = quad_add(sums[2], quad_mul(sums[3], t));
    return quad_add(quad_mul(quad_add(low, quad_mul(high, t2)), t), quad_mul(exponent, QUAD(LN_2)));
}

/* ---- Trials ---- */

/* Turns random bits into the trials of wt_falcon_sampler.
 *
 * Trial 8k + i takes column i of rows 4k to 4k + 3, and half k mod 2 of row 28 + k/2:
 *   the 72 bits of BaseSampler, from the top: bits 0 to 9 of that half, and the upper 31 bits of
 *     each of the first two rows;
 *   the sign b: bit 10 of that half;
 *   the 64 bits of BerExp: the other two rows, each with its top bit flipped. */

#define OVER_TWICE_MAX_VARIANCE 0x1.34f8bc183bbc2p-3 /* 1 / (2 * 1.8205^2) */

/* RCDT of Table 3.1, in limbs of 10, 31 and 31 bits. */
enum { THREE_LIMBS_END = 6, TWO_LIMBS_END = 13, TAILS = 18 };
typedef struct limbs {
    uint32_t top;
    uint32_t middle;
    uint32_t low;
} limbs;

static const limbs tails[TAILS] = {
    {0x28f, 0x6fe85da7, 0x2c391802}, {0x153, 0x2656303e, 0x3f7ddb82},
    {0x089, 0x7b9ba126, 0x4829c1ff}, {0x02b, 0x22ea86ef, 0x47994ae4},
    {0x00a, 0x2b08d95d, 0x733f1f6f}, {0x001, 0x6e958ea9, 0x6d74bd5f},
    {0x000, 0x2049baa8, 0x2b776ae4}, {0x000, 0x0343ffb8, 0x65ad63da},
    {0x000, 0x003f01b1, 0x0a7b6428}, {0x000, 0x000387fb, 0x32040c69},
    {0x000, 0x0000259e, 0x24d031fb}, {0x000, 0x00000129, 0x1f8b091f},
    {0x000, 0x00000006, 0x665da998}, {0x000, 0x00000000, 0x0ebf6ebb},
    {0x000, 0x00000000, 0x002f5d7e}, {0x000, 0x00000000, 0x00007098},
    {0x000, 0x00000000, 0x000000c6}, {0x000, 0x00000000, 0x00000001}};

/* All ones where a < b, for `a` from -1 and both below 2^31. */
WT_INLINE wt_lanes32 words_below(wt_lanes32 a, uint32_t b) {
#if WT_LANES32 == 8
    return (wt_lanes32)_mm256_cmpgt_epi32(_mm256_set1_epi32((int32_t)b), (__m256i)a);
#else
    return 0 - ((a - b) >> 31);
#endif
}

/* Algorithm 12. A comparison's all-ones result is the borrow from the next limb. `zero` is from
 * wt_opaque(), outside the caller's loop so that compilers can still vectorise it. */
WT_INLINE wt_lanes32 base_sample(wt_lanes32 top, wt_lanes32 middle, wt_lanes32 low, uint32_t zero) {
    /* Hidden from the compiler, the entries are broadcast from memory, which is fastest. */
    const limbs *table = tails + (WT_LANES32 > 1 ? zero : 0);
    wt_lanes32 counts[3] = {wt_splat32(0), wt_splat32(0), wt_splat32(0)};
    WT_UNROLL
    for (size_t i = 0; i < TAILS; i++) {
        wt_lanes32 below = words_below(low, table[i].low);
        if (i < TWO_LIMBS_END) {
            below = words_below(middle + below, table[i].middle);
        }
        if (i < THREE_LIMBS_END) {
            below = words_below(top + below, table[i].top);
        }
        counts[(i >= THREE_LIMBS_END) + (i >= TWO_LIMBS_END)] -= below;
    }
    /* The shorter entries count only if the limbs above them are zero. A compiler that knew these
     * for masks could branch on them. */
    const wt_lanes32 no_top = words_below(top, 1) ^ zero;
    const wt_lanes32 no_middle = words_below(middle, 1) ^ zero;
    return counts[0] + (no_top & (counts[1] + (no_middle & counts[2])));
}

/* Fills the queue behind its first WT_FALCON_WINDOW places. */
static WT_NOINLINE void make_trials(wt_falcon_sampler *sampler, const wt_falcon_bits *bits) {
    /* Sixteen lanes go past the end of the batch. */
    WT_ALIGNED int32_t candidates[WT_FALCON_BATCH + 8];
    WT_ALIGNED int32_t bases[WT_FALCON_BATCH + 8];
    const uint32_t zero = wt_opaque(0);
    for (size_t i = 0; i < WT_FALCON_BATCH; i += WT_LANES32) {
        const size_t k = i / 8;
        wt_lanes32 half = load_columns(bits, 28 + k / 2, i % 8, 0) >> (16 * (k % 2));
        if (WT_LANES32 == 16) {
            half >>= (load_words(lane_numbers) & 8) * 2;
        }
        const wt_lanes32 z0 = base_sample(half & 0x3ff, load_columns(bits, 4 * k, i % 8, 4) >> 1,
                                          load_columns(bits, 4 * k + 1, i % 8, 4) >> 1, zero);
        /* z0 + 1 if b is set, and otherwise -z0. */
        const wt_lanes32 z = (z0 ^ ((half >> 10 & 1) - 1)) + 1;
        wt_copy(candidates + i, &z, sizeof z);
        wt_copy(bases + i, &z0, sizeof z0);
    }
    double *limits = sampler->limits + WT_FALCON_WINDOW;
    for (size_t i = 0; i < WT_FALCON_BATCH; i += 4) {
        /* BerExp accepts its 64 bits if they are below an integer, so u is their successor. */
        const quad high = quad_from_int32((const int32_t *)&bits->rows[i / 8 * 4 + 2][i % 8]);
        const quad low = quad_from_int32((const int32_t *)&bits->rows[i / 8 * 4 + 3][i % 8]);
        quad_store(limits + i, quad_add(quad_mul(quad_add(high, QUAD(0x1p31)), QUAD(0x1p-32)),
                                        quad_mul(quad_add(low, QUAD(0x1p31 + 1)), QUAD(0x1p-64))));
        quad_store(sampler->candidates + WT_FALCON_WINDOW + i, quad_from_int32(candidates + i));
    }
    for (size_t i = 0; i < WT_FALCON_BATCH; i += 4) {
        const quad z0 = quad_from_int32(bases + i);
        quad_store(limits + i, quad_sub(quad_mul(quad_mul(z0, z0), QUAD(OVER_TWICE_MAX_VARIANCE)),
                                        quad_logarithm(quad_load(limits + i))));
    }
}

/* For when less than a window of trials is left. None is dropped. */
static WT_NOINLINE void refill_trials(wt_falcon_sampler *sampler) {
    wt_falcon_bits bits;
    const size_t size = WT_FALCON_WINDOW * sizeof(double);
    wt_copy(sampler->candidates, sampler->candidates + WT_FALCON_BATCH, size);
    wt_copy(sampler->limits, sampler->limits + WT_FALCON_BATCH, size);
    sampler->next -= WT_FALCON_BATCH;
    draw_bits(&bits, sampler);
    make_trials(sampler, &bits);
}

/* ---- Leaves ---- */

/* The two samples of a leaf (Algorithm 11, lines 3 and 4), from the queue of trials.
 *
 * Timing shows which trials were accepted. That reveals nothing: the factor ccs makes the chance of
 * acceptance the same for every center and every leaf (section 3.9.3). */

/* One complex value. At a leaf, its parts are two coefficients. */
typedef struct pair {
    real re;
    real im;
} pair;

/* Algorithm 15 for the center r in [0, 1]. Returns r - z. */
static real sample_one(wt_falcon_sampler *sampler, real r, real width, real offset) {
    for (;;) {
        if (sampler->next > WT_FALCON_BATCH) {
            refill_trials(sampler);
        }
        const size_t trial = sampler->next++;
        const real distance = real_sub(r, real_load(sampler->candidates + trial));
        const real reach = real_mul(real_add(real_load(sampler->limits + trial), offset), width);
        if (wt_reveal(real_less(real_mul(distance, distance), reach))) {
            return distance;
        }
    }
}

static WT_NOINLINE pair sample_in_turn(wt_falcon_sampler *sampler, pair center, const double *width,
                                       const double *offset) {
    if (sampler->substitute != NULL) {
        double parts[2];
        real_store(parts, center.re);
        real_store(parts + 1, center.im);
        sampler->substitute(sampler->substitute_state, parts, width);
        return (pair){real_load(parts), real_load(parts + 1)};
    }
    const real re =
        sample_one(sampler, real_fraction(center.re), real_load(width), real_load(offset));
    return (pair){
        re, sample_one(sampler, real_fraction(center.im), real_load(width), real_load(offset))};
}

/* Bit i says whether the center r accepts trial i of the window. */
WT_INLINE uint32_t verdicts(real r, const double *candidates, const quad reach[2]) {
    const quad low = quad_sub(quad_splat(r), quad_load(candidates));
    const quad high = quad_sub(quad_splat(r), quad_load(candidates + 4));
    return quad_less(quad_mul(low, low), reach[0]) | quad_less(quad_mul(high, high), reach[1]) << 4;
}

/* Returns center - z. Both centers judge a window of trials at once, which gives what
 * sample_in_turn() would, without a branch to mispredict, at all but one leaf in 80. */
WT_INLINE pair sample_pair(wt_falcon_sampler *sampler, pair center, const double *width,
                           const double *offset) {
    if (REAL_IS_EMULATED || sampler->substitute != NULL) {
        return sample_in_turn(sampler, center, width, offset);
    }
    if (sampler->next > WT_FALCON_BATCH) {
        refill_trials(sampler);
    }
    const double *candidates = sampler->candidates + sampler->next;
    const double *limits = sampler->limits + sampler->next;
    const pair r = {real_fraction(center.re), real_fraction(center.im)};
    quad reach[2];
    WT_UNROLL
    for (size_t i = 0; i < 2; i++) {
        reach[i] = quad_mul(quad_add(quad_load(limits + 4 * i), quad_splat(real_load(offset))),
                            quad_splat(real_load(width)));
    }
    const uint32_t for_re = verdicts(r.re, candidates, reach);
    const uint32_t for_im = verdicts(r.im, candidates, reach) & ~(for_re ^ (for_re - 1));
    /* Only the first acceptance of each is revealed: later trials serve other centers. */
    if (WT_RARELY(wt_reveal(for_im == 0))) {
        return sample_in_turn(sampler, center, width, offset);
    }
    const size_t first = wt_reveal((uint32_t)__builtin_ctzll(for_re));
    const size_t second = wt_reveal((uint32_t)__builtin_ctzll(for_im));
    sampler->next += second + 1;
    return (pair){real_sub(r.re, real_load(candidates + first)),
                  real_sub(r.im, real_load(candidates + second))};
}

static void sample_leaf(wt_falcon_sampler *sampler, double parts[2], const double *width,
                        const double *offset) {
    const pair center = {real_load(parts), real_load(parts + 1)};
    const pair distance = sample_pair(sampler, center, width, offset);
    real_store(parts, distance.re);
    real_store(parts + 1, distance.im);
}

#endif
