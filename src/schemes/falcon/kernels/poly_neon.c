/* Falcon's integer kernels for AArch64, with the portable ones' values at every step. */
#include "schemes/falcon/kernels/parsing.h"

#include "base/vector_neon.h"

enum { HALVES = 8, RUN = 32 };

typedef struct root {
    int16x8_t value, quotient;
} root;

/* The two doubled products differ by a multiple of 2^17, so halving their difference is exact. */
WT_INLINE int16x8_t montgomery(int16x8_t a, root by) {
    const int16x8_t multiple = (int16x8_t)((uint16x8_t)a * (uint16x8_t)by.quotient);
    return vhsubq_s16(vqdmulhq_s16(a, by.value), vqdmulhq_s16(multiple, vdupq_n_s16(Q)));
}

WT_INLINE root factor_of(int16x8_t b) {
    return (root){b, (int16x8_t)((uint16x8_t)b * (uint16x8_t)wt_vec_factor16(Q_INVERSE))};
}

WT_INLINE int16x8_t shrink(int16x8_t a) {
    return vmlsq_s16(a, vqrdmulhq_s16(a, vdupq_n_s16(3)), wt_vec_factor16(Q));
}

/* Half word i of the result is number index[i] of `a`. */
WT_INLINE int16x8_t pick(int16x8_t a, uint16x8_t index) {
    return (int16x8_t)vqtbl1q_u8((uint8x16_t)a, (uint8x16_t)(index * 0x0202 + 0x0100));
}

/* For eight butterflies of a layer, the first of which lies at `at`. */
WT_INLINE root roots_of(size_t n, size_t at, unsigned level, bool inverse) {
    const size_t nodes = n >> (level + 1);
    const size_t count = level < 3 ? (size_t)HALVES >> level : 1;
    const size_t passed = at >> (level + 1);
    const size_t first = inverse ? 2 * nodes - passed - count : nodes + passed;
    if (count == 1) {
        return (root){vdupq_n_s16(wt_falcon_zetas[0][first]),
                      vdupq_n_s16(wt_falcon_zetas[1][first])};
    }
    const uint16x8_t rising = (uint16x8_t){0, 1, 2, 3, 4, 5, 6, 7} >> level;
    const uint16x8_t index = inverse ? (uint16_t)(count - 1) - rising : rising;
    return (root){pick(vld1q_s16(wt_falcon_zetas[0] + first), index),
                  pick(vld1q_s16(wt_falcon_zetas[1] + first), index)};
}

/* Its two values are 2^level apart. */
WT_INLINE void butterfly(int16x8_t *a, int16x8_t *b, root by, unsigned level, bool inverse) {
    if (inverse) {
        const int16x8_t difference = *b - *a;
        *a = shrink(*a + *b);
        *b = montgomery(difference, by);
        return;
    }
    const int16x8_t kept = wt_falcon_layer_shrinks((size_t)1 << level) ? shrink(*a) : *a;
    const int16x8_t product = montgomery(*b, by);
    *a = kept + product;
    *b = kept - product;
}

WT_INLINE void wide_layer(int16_t *p, size_t n, unsigned level, bool inverse) {
    const size_t distance = (size_t)1 << level;
    for (size_t at = 0; at + distance < n; at += 2 * distance) {
        const root by = roots_of(n, at, level, inverse);
        for (int16_t *low = p + at; low < p + at + distance; low += HALVES) {
            int16x8_t a = vld1q_s16(low);
            int16x8_t b = vld1q_s16(low + distance);
            butterfly(&a, &b, by, level, inverse);
            vst1q_s16(low, a);
            vst1q_s16(low + distance, b);
        }
    }
}

/* Swaps the odd runs of 2^level half words in `a` with the even ones in `b`. */
WT_INLINE void exchange(int16x8_t *a, int16x8_t *b, unsigned level) {
    wt_vec x = (wt_vec)*a;
    wt_vec y = (wt_vec)*b;
    wt_vec_exchange(&x, &y, level);
    const int16x8x2_t halves = vtrnq_s16(*a, *b);
    *a = level == 0 ? halves.val[0] : (int16x8_t)x;
    *b = level == 0 ? halves.val[1] : (int16x8_t)y;
}

/* The last four layers, on 16 values in two vectors. */
WT_INLINE void narrow_layers(int16x8_t *a, int16x8_t *b, size_t n, size_t at, bool inverse) {
    WT_UNROLL
    for (unsigned step = 0; step < 4; step++) {
        const unsigned level = inverse ? step : 3 - step;
        if (!inverse && level < 3) {
            exchange(a, b, level);
        }
        butterfly(a, b, roots_of(n, at, level, inverse), level, inverse);
        if (inverse && level < 3) {
            exchange(a, b, level);
        }
    }
}

/* With the trade of the middle two vectors, this is wt_falcon_transform_place(). */
WT_INLINE int16x8_t reverse_index_bits(int16x8_t a) {
    return pick(a, (uint16x8_t){0, 4, 2, 6, 1, 5, 3, 7});
}

WT_INLINE void transform_runs(int16_t *p, size_t n, bool inverse) {
    static const size_t traded[4] = {0, 2, 1, 3};
    for (size_t at = 0; at < n; at += RUN) {
        int16x8_t v[4];
        WT_UNROLL
        for (size_t i = 0; i < 4; i++) {
            v[i] = inverse ? reverse_index_bits(vld1q_s16(p + at + HALVES * traded[i]))
                           : vld1q_s16(p + at + HALVES * i);
        }
        WT_UNROLL
        for (size_t step = 0; step < 2; step++) {
            if (step == inverse) {
                const root by = roots_of(n, at, 4, inverse);
                butterfly(&v[0], &v[2], by, 4, inverse);
                butterfly(&v[1], &v[3], by, 4, inverse);
            } else {
                narrow_layers(&v[0], &v[1], n, at, inverse);
                narrow_layers(&v[2], &v[3], n, at + RUN / 2, inverse);
            }
        }
        WT_UNROLL
        for (size_t i = 0; i < 4; i++) {
            vst1q_s16(p + at + HALVES * (inverse ? i : traded[i]),
                      inverse ? v[i] : reverse_index_bits(v[i]));
        }
    }
}

static void ntt(int16_t *p, unsigned logn) {
    WT_UNROLL
    for (unsigned level = WT_FALCON_MAX_LOGN - 1; level > 4; level--) {
        wide_layer(p, (size_t)1 << logn, level, false);
    }
    transform_runs(p, (size_t)1 << logn, false);
}

static void inverse_ntt(int16_t *p, unsigned logn) {
    const size_t n = (size_t)1 << logn;
    transform_runs(p, n, true);
    for (unsigned level = 5; level < logn; level++) {
        wide_layer(p, n, level, true);
    }
    const root scale = factor_of(vdupq_n_s16(logn == 9 ? SCALE_512 : SCALE_1024));
    for (size_t i = 0; i < n; i += HALVES) {
        vst1q_s16(p + i, montgomery(vld1q_s16(p + i), scale));
    }
}

static void multiply(int16_t *product, const int16_t *a, const int16_t *b, unsigned logn) {
    for (size_t i = 0; i < (size_t)1 << logn; i += HALVES) {
        vst1q_s16(product + i, montgomery(vld1q_s16(a + i), factor_of(vld1q_s16(b + i))));
    }
}

static uint32_t squared_norm(const uint16_t *point, const int16_t *product, const int16_t *s2,
                             unsigned logn) {
    uint64x2_t total = {0};
    for (size_t i = 0; i < (size_t)1 << logn; i += HALVES) {
        /* The size of the shortest residue is the distance to the nearest of -q, 0, q and 2q. */
        const int16x8_t q = vdupq_n_s16(Q);
        const int16x8_t from_zero =
            vabdq_s16((int16x8_t)vld1q_u16(point + i), vld1q_s16(product + i));
        const int16x8_t from_q = vabdq_s16(from_zero, q);
        const int16x8_t s1 = vminq_s16(vminq_s16(from_zero, from_q), vabdq_s16(from_q, q));
        const int16x8_t other = vld1q_s16(s2 + i);
        int32x4_t squares = vmlal_high_s16(vmull_s16(vget_low_s16(s1), vget_low_s16(s1)), s1, s1);
        squares = vmlal_s16(squares, vget_low_s16(other), vget_low_s16(other));
        total = vpadalq_u32(total, (uint32x4_t)vmlal_high_s16(squares, other, other));
    }
    return (uint32_t)wt_min(vaddvq_u64(total), WT_FALCON_NORM_CAP);
}

const wt_falcon_poly_kernels wt_falcon_poly_neon = {
    WATTLE_BACKEND_NEON, ntt,           multiply,   inverse_ntt,
    sample_point,        unpack_public, decompress, squared_norm};
