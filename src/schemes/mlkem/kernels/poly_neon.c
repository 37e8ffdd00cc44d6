/* ML-KEM's kernels for AArch64. Their contracts are in mlkem.h. */
#include "schemes/mlkem/kernels/field.h"

#include "base/vector_ntt.h"

enum { HALVES = 8, GROUPS = WT_MLKEM_N / HALVES };

WT_INLINE int16x8_t multiply(int16x8_t a, int16x8_t constant, int16x8_t quotient) {
    return vmlsq_s16(vmulq_s16(a, constant), vqrdmulhq_s16(a, quotient), wt_vec_factor16(Q));
}

/* To [0, q). The first step leaves q itself for negative multiples of q. */
WT_INLINE uint16x8_t reduce(int16x8_t a) {
    const int16x8_t quotient = vqdmulhq_s16(a, vdupq_n_s16(BARRETT)) >> 11;
    const uint16x8_t rest = (uint16x8_t)vmlsq_s16(a, quotient, wt_vec_factor16(Q));
    return vminq_u16(rest, rest - Q);
}

WT_INLINE wt_vec wt_ntt_add(wt_vec a, wt_vec b) {
    return (wt_vec)vaddq_s16((int16x8_t)a, (int16x8_t)b);
}

WT_INLINE wt_vec wt_ntt_subtract(wt_vec a, wt_vec b) {
    return (wt_vec)vsubq_s16((int16x8_t)a, (int16x8_t)b);
}

WT_INLINE wt_vec wt_ntt_multiply(wt_vec a, wt_vec root, wt_vec quotient, unsigned layer) {
    (void)layer;
    return (wt_vec)multiply((int16x8_t)a, (int16x8_t)root, (int16x8_t)quotient);
}

/* Sums double with each layer, and 16 bits hold three doublings. */
WT_INLINE wt_vec wt_ntt_limit(wt_vec sum, unsigned layer) {
    return layer == 4 || layer == 32
               ? (wt_vec)multiply((int16x8_t)sum, vdupq_n_s16(1), vdupq_n_s16(QUOTIENT(1)))
               : sum;
}

static void make_factor(wt_mlkem_factor *factor, const wt_mlkem_poly *p) {
    for (size_t i = 0; i < WT_MLKEM_N; i += HALVES) {
        const int16x8_t b = vld1q_s16(p->c + i);
        vst1q_s16(factor->even + i, multiply(b, vld1q_s16(wt_mlkem_gammas[0] + i),
                                             vld1q_s16(wt_mlkem_gammas[1] + i)));
        vst1q_s16(factor->odd + i, multiply(vrev32q_s16(b), wt_vec_factor16(MONTGOMERY),
                                            vdupq_n_s16(QUOTIENT(MONTGOMERY))));
    }
}

WT_INLINE void dot_of(wt_mlkem_poly *sum, const wt_mlkem_poly *row, const wt_mlkem_factor *factors,
                      unsigned count) {
    for (size_t i = 0; i < WT_MLKEM_N; i += HALVES) {
        int32x4_t totals[2][2] = {{{0}}};
        WT_UNROLL
        for (unsigned j = 0; j < count; j++) {
            const int16x8_t a = vld1q_s16(row[j].c + i);
            WT_UNROLL
            for (size_t odd = 0; odd < 2; odd++) {
                const int16x8_t b = vld1q_s16((odd ? factors[j].odd : factors[j].even) + i);
                totals[odd][0] = vmlal_s16(totals[odd][0], vget_low_s16(a), vget_low_s16(b));
                totals[odd][1] = vmlal_high_s16(totals[odd][1], a, b);
            }
        }
        const int16x8_t even = (int16x8_t)vpaddq_s32(totals[0][0], totals[0][1]);
        const int16x8_t odd = (int16x8_t)vpaddq_s32(totals[1][0], totals[1][1]);
        /* One Montgomery reduction serves both sums. */
        const int16x8_t multiple = vmulq_s16(vtrn1q_s16(even, odd), wt_vec_factor16(Q_INVERSE));
        vst1q_s16(sum->c + i,
                  vsubq_s16(vtrn2q_s16(even, odd), vqdmulhq_s16(multiple, vdupq_n_s16(Q)) >> 1));
    }
}

static void add(wt_mlkem_poly *sum, const wt_mlkem_poly *p) {
    for (size_t i = 0; i < WT_MLKEM_N; i += HALVES) {
        vst1q_s16(sum->c + i, vaddq_s16(vld1q_s16(sum->c + i), vld1q_s16(p->c + i)));
    }
}

static void subtract(wt_mlkem_poly *difference, const wt_mlkem_poly *p) {
    for (size_t i = 0; i < WT_MLKEM_N; i += HALVES) {
        vst1q_s16(difference->c + i, vsubq_s16(vld1q_s16(difference->c + i), vld1q_s16(p->c + i)));
    }
}

static size_t sample_uniform(void *output, size_t have, const uint8_t *block) {
    /* The mask in the low byte of the sum, and the count above it. */
    const uint16x8_t weights = {0x101, 0x102, 0x104, 0x108, 0x110, 0x120, 0x140, 0x180};
    int16_t *c = output;
    for (size_t at = 0; at < WT_SHAKE128_RATE && have < WT_MLKEM_N; at += 24) {
        const uint8x8x3_t bytes = vld3_u8(block + at);
        const uint16x8_t middle = vmovl_u8(bytes.val[1]);
        const uint16x8x2_t candidates = vzipq_u16(vaddw_u8((middle & 15) << 8, bytes.val[0]),
                                                  middle >> 4 | vshll_n_u8(bytes.val[2], 4));
        WT_UNROLL
        for (size_t half = 0; half < 2; half++) {
            const uint16x8_t some = candidates.val[half];
            const unsigned kept = vaddvq_u16(vcltq_u16(some, vdupq_n_u16(Q)) & weights);
            const uint8x16_t order = (uint8x16_t)vld1q_u16(wt_mlkem_keep[kept & 0xff]);
            vst1q_s16(c + have, (int16x8_t)vqtbl1q_u8((uint8x16_t)some, order));
            have += kept >> 8;
        }
    }
    return have;
}

WT_INLINE uint16x8_t unpack(const uint8_t *bytes, size_t group, unsigned bits) {
    wt_vec fields[2];
    wt_vec_unpack8(fields, bytes, group, bits);
    return vuzp1q_u16((uint16x8_t)fields[0], (uint16x8_t)fields[1]);
}

WT_INLINE void sample_noise_of(wt_mlkem_poly *p, const uint8_t *bytes, unsigned eta) {
    for (size_t group = 0; group < GROUPS; group++) {
        const uint16x8_t coins = unpack(bytes, group, 2 * eta);
        const uint16x8_t first = coins & (uint16_t)((1U << eta) - 1);
        vst1q_s16(p->c + HALVES * group, (int16x8_t)vcntq_u8((uint8x16_t)first) -
                                             (int16x8_t)vcntq_u8((uint8x16_t)(coins ^ first)));
    }
}

enum { SCALE_BITS = REDUCED_SCALE_BITS };

WT_INLINE void encode_at(uint8_t *bytes, const wt_mlkem_poly *p, unsigned bits, int scale) {
    for (size_t group = 0; group < GROUPS; group++) {
        uint16x8_t x = reduce(vld1q_s16(p->c + HALVES * group));
        if (bits < 12) {
            const int16x8_t low = vqdmulhq_s16((int16x8_t)(x << 2), vdupq_n_s16((int16_t)scale));
            const int16x8_t rest = vmlsq_s16((int16x8_t)(x << bits), low, wt_vec_factor16(Q));
            x = ((uint16x8_t)low - vcgtq_s16(rest, vdupq_n_s16(Q / 2))) &
                (uint16_t)((1U << bits) - 1);
        }
        const wt_vec fields[2] = {(wt_vec)vmovl_u16(vget_low_u16(x)), (wt_vec)vmovl_high_u16(x)};
        wt_vec_pack8(bytes, group, fields, bits);
    }
}

WT_INLINE uint32_t decode_at(wt_mlkem_poly *p, const uint8_t *bytes, unsigned bits) {
    uint16x8_t largest = {0};
    for (size_t group = 0; group < GROUPS; group++) {
        const uint16x8_t x = unpack(bytes, group, bits);
        largest = vmaxq_u16(largest, x);
        vst1q_s16(p->c + HALVES * group,
                  bits == 12 ? (int16x8_t)x
                             : vqrdmulhq_s16((int16x8_t)(x << (15 - bits)), vdupq_n_s16(Q)));
    }
    return bits == 12 ? (uint32_t)(Q - 1 - vmaxvq_u16(largest)) >> 31 : 0;
}

#include "schemes/mlkem/kernels/entries.h"

const wt_mlkem_kernels wt_mlkem_neon = WT_MLKEM_KERNELS(WATTLE_BACKEND_NEON);
