/* The fixed-point kernels, written once over `lane`: LANES unsigned 64-bit numbers with C's
 * operators. The including file defines that type and the lane_ functions. */
#ifndef WT_NTRU_KERNELS_FOURIER_H
#define WT_NTRU_KERNELS_FOURIER_H

#include "ntru/kernels.h"

#define ONE (UINT64_C(1) << WT_FIXED_BITS)

/* Factors are cut in two, so that 32-bit multipliers do. The two low parts never meet. */
enum { PART_BITS = WT_FIXED_BITS / 2 };

typedef struct complex_lane {
    lane re;
    lane im;
} complex_lane;

WT_INLINE lane high_product(lane a, lane b) {
    return lane_product(a >> PART_BITS, b >> PART_BITS);
}

WT_INLINE lane cross_product(lane a, lane b) {
    const uint64_t low = (UINT64_C(1) << PART_BITS) - 1;
    return lane_product(a >> PART_BITS, b & low) + lane_product(a & low, b >> PART_BITS);
}

/* Rounds. The offset stands in for a signed shift, which AVX2 lacks. */
WT_INLINE lane join(lane high, lane cross) {
    const uint64_t offset = UINT64_C(1) << 63;
    const uint64_t half = UINT64_C(1) << (PART_BITS - 1);
    return high + ((cross + (offset + half)) >> PART_BITS) - (offset >> PART_BITS);
}

WT_INLINE lane real_product(lane a, lane b) {
    return join(high_product(a, b), cross_product(a, b));
}

WT_INLINE complex_lane complex_product(complex_lane a, complex_lane b) {
    return (complex_lane){join(high_product(a.re, b.re) - high_product(a.im, b.im),
                               cross_product(a.re, b.re) - cross_product(a.im, b.im)),
                          join(high_product(a.re, b.im) + high_product(a.im, b.re),
                               cross_product(a.re, b.im) + cross_product(a.im, b.re))};
}

WT_INLINE complex_lane load_complex(const wt_fixed *re, size_t to_im) {
    return (complex_lane){lane_load(re), lane_load(re + to_im)};
}

WT_INLINE void store_complex(wt_fixed *re, size_t to_im, complex_lane value) {
    lane_store(re, value.re);
    lane_store(re + to_im, value.im);
}

WT_INLINE complex_lane load_root(unsigned stage, size_t index) {
    const size_t period = (size_t)1 << (stage < 2 ? 2 : stage);
    const size_t at = (stage == 0 ? 0 : stage == 1 ? 4 : 4 + period) + (index & (period - 1));
    return (complex_lane){lane_load(wt_ntru_roots[0] + at), lane_load(wt_ntru_roots[1] + at)};
}

/* Every stage pairs the two halves and interleaves its results (Pease), so none is a special case
 * for a vector. */
static void forward(wt_fixed *x, wt_fixed *spare, unsigned logn) {
    const size_t points = (size_t)1 << (logn - 1);
    for (unsigned stage = 0; stage < logn - 1; stage++) {
        const wt_fixed *from = stage % 2 == 0 ? x : spare;
        wt_fixed *to = stage % 2 == 0 ? spare : x;
        for (size_t i = 0; i < points / 2; i += LANES) {
            const complex_lane a = load_complex(from + i, points);
            const complex_lane b =
                complex_product(load_complex(from + points / 2 + i, points), load_root(stage, i));
            lane_store_pairs(to + 2 * i, a.re + b.re, a.re - b.re);
            lane_store_pairs(to + points + 2 * i, a.im + b.im, a.im - b.im);
        }
    }
    if (logn % 2 == 0) {
        wt_copy(x, spare, sizeof *x << logn);
    }
}

static void inverse(wt_fixed *x, wt_fixed *spare, unsigned logn) {
    const size_t points = (size_t)1 << (logn - 1);
    for (unsigned pass = 0; pass < logn - 1; pass++) {
        const wt_fixed *from = pass % 2 == 0 ? x : spare;
        wt_fixed *to = pass % 2 == 0 ? spare : x;
        for (size_t i = 0; i < points / 2; i += LANES) {
            complex_lane a;
            complex_lane b;
            lane_load_pairs(&a.re, &b.re, from + 2 * i);
            lane_load_pairs(&a.im, &b.im, from + points + 2 * i);
            complex_lane root = load_root(logn - 2 - pass, i);
            root.im = 0 - root.im;
            store_complex(to + i, points, (complex_lane){a.re + b.re, a.im + b.im});
            store_complex(to + points / 2 + i, points,
                          complex_product((complex_lane){a.re - b.re, a.im - b.im}, root));
        }
    }
    if (logn % 2 == 0) {
        wt_copy(x, spare, sizeof *x << logn);
    }
}

static void multiply(wt_fixed *out, const wt_fixed *a, const wt_fixed *b, unsigned logn,
                     unsigned options) {
    const size_t points = (size_t)1 << (logn - 1);
    for (size_t i = 0; i < points; i += LANES) {
        complex_lane factor = load_complex(b + i, points);
        if ((options & WT_NTRU_CONJUGATE) != 0) {
            factor.im = 0 - factor.im;
        }
        complex_lane product = complex_product(load_complex(a + i, points), factor);
        if ((options & WT_NTRU_ADD) != 0) {
            product.re += lane_load(out + i);
            product.im += lane_load(out + points + i);
        }
        store_complex(out + i, points, product);
    }
}

WT_INLINE lane sign_of(lane a) {
    return 0 - (a >> 63);
}

WT_INLINE lane size_of(lane a) {
    return (a ^ sign_of(a)) - sign_of(a);
}

/* Doubles both until the larger part of the divisor is at least 1/2. */
WT_INLINE void normalise(complex_lane *dividend, complex_lane *divisor) {
    lane size = size_of(divisor->re) | size_of(divisor->im);
    WT_UNROLL
    for (unsigned step = 0; step < 5; step++) {
        const unsigned bits = 16U >> step;
        const lane small = sign_of(size - (ONE >> bits));
        size = lane_shift_where(size, bits, small);
        dividend->re = lane_shift_where(dividend->re, bits, small);
        dividend->im = lane_shift_where(dividend->im, bits, small);
        divisor->re = lane_shift_where(divisor->re, bits, small);
        divisor->im = lane_shift_where(divisor->im, bits, small);
    }
}

/* 1 / 4x for x in [1/4, 2), by Newton's steps: five on the high part alone, then a whole one. They
 * start from the best line, (72 - 32x) / 113, which is off by 44% at most. */
WT_INLINE lane quarter_reciprocal(lane x) {
    enum { LINE_START = (72ULL << PART_BITS) / 113, LINE_SLOPE = (32ULL << PART_BITS) / 113 };
    const uint64_t one = UINT64_C(1) << PART_BITS;
    const lane high = x >> PART_BITS;
    lane y = LINE_START - (lane_product(high, lane_splat(LINE_SLOPE)) >> PART_BITS);
    WT_UNROLL
    for (unsigned step = 0; step < 5; step++) {
        y = lane_product(y, 2 * one - (lane_product(high, y) >> (PART_BITS - 2))) >> PART_BITS;
    }
    y <<= PART_BITS;
    return real_product(y, 2 * ONE - (real_product(x, y) << 2));
}

static void divide(wt_fixed *out, const wt_fixed *a, const wt_fixed *b, unsigned logn) {
    const size_t points = (size_t)1 << (logn - 1);
    for (size_t i = 0; i < points; i += LANES) {
        complex_lane dividend = load_complex(a + i, points);
        complex_lane divisor = load_complex(b + i, points);
        normalise(&dividend, &divisor);
        const lane scale = quarter_reciprocal(real_product(divisor.re, divisor.re) +
                                              real_product(divisor.im, divisor.im));
        const complex_lane quarter =
            complex_product(dividend, (complex_lane){real_product(divisor.re, scale),
                                                     real_product(0 - divisor.im, scale)});
        store_complex(out + i, points, (complex_lane){quarter.re << 2, quarter.im << 2});
    }
}

#endif
