/* Turns random bits into the trials of sampler.h.
 *
 * Trial 8k + i takes column i of rows 4k to 4k + 3, and half k mod 2 of row 28 + k/2:
 *   the 72 bits of BaseSampler, from the top: bits 0 to 9 of that half, and the upper 31 bits of
 *     each of the first two rows;
 *   the sign b: bit 10 of that half;
 *   the 64 bits of BerExp: the other two rows, each with its top bit flipped. */
#ifndef WT_SCHEMES_FALCON_KERNELS_TRIALS_H
#define WT_SCHEMES_FALCON_KERNELS_TRIALS_H

#include "base/secret.h"
#include "schemes/falcon/kernels/chacha.h"
#include "schemes/falcon/kernels/logarithm.h"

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
    WT_ALIGNED int32_t candidates[WT_FALCON_BATCH];
    WT_ALIGNED int32_t bases[WT_FALCON_BATCH];
    const uint32_t zero = wt_opaque(0);
    for (size_t i = 0; i < WT_FALCON_BATCH; i += WT_LANES32) {
        const size_t k = i / 8;
        const wt_lanes32 half = load_words(&bits->rows[28 + k / 2][i % 8]) >> (16 * (k % 2));
        const wt_lanes32 z0 = base_sample(half & 0x3ff, load_words(&bits->rows[4 * k][i % 8]) >> 1,
                                          load_words(&bits->rows[4 * k + 1][i % 8]) >> 1, zero);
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

#endif
