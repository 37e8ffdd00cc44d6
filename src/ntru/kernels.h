/* The solver's kernels. Their arithmetic wraps, so all back ends agree even outside the bounds. */
#ifndef WT_NTRU_KERNELS_H
#define WT_NTRU_KERNELS_H

#include "ntru/solve.h"

#include <wattle/backend.h>

/* Long integers are strings of signed digits of at most 2^27 in size, the lowest first. A product
 * of two digits leaves room for 511 more in 64 bits. */
enum { WT_DIGIT_BITS = 28, WT_DIGIT_HALF = 1 << (WT_DIGIT_BITS - 1) };

/* A fixed-point number: two's complement, 60 bits of fraction, and below 2 in size as a factor. An
 * array of n of them holds n/2 complex numbers, the real parts first. */
typedef uint64_t wt_fixed;
enum { WT_FIXED_BITS = 60 };

/* One call of `accumulate` serves every other one of this many places. */
enum { WT_NTRU_SPAN = 32 };

/* Options of `multiply`. */
enum { WT_NTRU_CONJUGATE = 1, WT_NTRU_ADD = 2 };

typedef struct wt_ntru_kernels {
    wattle_backend backend;

    /* sums[k] += a[j * a_step] * b[2k - j * b_step] for all j < count and k < WT_NTRU_SPAN / 2. The
     * word behind each one of b that it uses must be readable. */
    void (*accumulate)(uint64_t *sums, const int32_t *a, size_t a_step, const int32_t *b,
                       size_t b_step, size_t count);

    /* The columns of `rows` are four integers of `len` digits, the last of them zero. Multiplies
     * both pairs of columns by a matrix whose rows sum to at most 2^28 in size, and drops the
     * lowest digit of the first pair. The results must fit in len - 1 digits. */
    void (*combine)(int64_t (*rows)[4], size_t len, const int32_t matrix[4]);

    /* From 2^logn real coefficients to the values at half of the roots of x^n + 1, with those at z
     * and -z side by side. logn is 4 to 10, and `spare` is as long as x. */
    void (*forward)(wt_fixed *x, wt_fixed *spare, unsigned logn);
    /* Back again, times n/2. */
    void (*inverse)(wt_fixed *x, wt_fixed *spare, unsigned logn);

    /* out = ab or, by `options`, with b conjugated or added to out. Any of them may coincide. */
    void (*multiply)(wt_fixed *out, const wt_fixed *a, const wt_fixed *b, unsigned logn,
                     unsigned options);
    /* out = a / b to within 2^-50, for |a| <= |b| and 2^-31 <= |b| < 1. */
    void (*divide)(wt_fixed *out, const wt_fixed *a, const wt_fixed *b, unsigned logn);

    /* One coefficient from each little-endian word of `random`: the word's lowest bit negates the
     * number of `tails` that are above its other 31 bits. `count` is a multiple of 32. */
    void (*sample)(int8_t *out, const uint8_t *random, size_t count, const int32_t *tails,
                   size_t tails_len);
} wt_ntru_kernels;

extern const wt_ntru_kernels wt_ntru_portable, wt_ntru_avx2;

const wt_ntru_kernels *wt_ntru_current(void);

WT_INLINE uint64_t wt_shift_signed(uint64_t value, unsigned bits) {
    return (uint64_t)((int64_t)value >> bits);
}

/* A sum is its digit plus 2^28 times its carry. */
WT_INLINE int32_t wt_digit_of(uint64_t sum) {
    return (int32_t)((sum + WT_DIGIT_HALF) & (2 * WT_DIGIT_HALF - 1)) - WT_DIGIT_HALF;
}

WT_INLINE uint64_t wt_carry_of(uint64_t sum) {
    return wt_shift_signed(sum + WT_DIGIT_HALF, WT_DIGIT_BITS);
}

WT_INLINE uint64_t wt_digit_product(int32_t a, int32_t b) {
    return (uint64_t)((int64_t)a * b);
}

/* Polynomials as their values at the roots of x^n + 1, in fixed point. An array at scale s stands
 * for 2^s times its numbers, so scales add up in a product. */
typedef wt_fixed wt_spectrum[WT_NTRU_MAX_N];

WT_INLINE wt_fixed wt_fixed_of(int32_t value, unsigned scale) {
    return (wt_fixed)(int64_t)value << (WT_FIXED_BITS - scale);
}

WT_INLINE void wt_spectrum_of(wt_fixed *out, const int8_t *poly, unsigned logn, unsigned scale,
                              wt_fixed *spare) {
    for (size_t i = 0; i < (size_t)1 << logn; i++) {
        out[i] = wt_fixed_of(poly[i], scale);
    }
    wt_ntru_current()->forward(out, spare, logn);
}

/* ff* + gg*, which is real. */
WT_INLINE void wt_spectrum_gram(wt_fixed *out, const wt_fixed *f, const wt_fixed *g,
                                unsigned logn) {
    const wt_ntru_kernels *kernels = wt_ntru_current();
    const size_t points = (size_t)1 << (logn - 1);
    kernels->multiply(out, f, f, logn, WT_NTRU_CONJUGATE);
    kernels->multiply(out, g, g, logn, WT_NTRU_CONJUGATE | WT_NTRU_ADD);
    wt_fill(out + points, 0, points * sizeof *out);
}

/* scripts/tables/ntru.py works these two out from their definitions. */

/* The real and the imaginary parts of the transform's factors, stage after stage. Stage s has
 * exp(i pi (4 reverse(b) + 1) / 2^(s + 2)) for each b of s bits, repeated to make at least four. */
enum { WT_NTRU_ROOTS = 516 };
extern const wt_fixed wt_ntru_roots[2][WT_NTRU_ROOTS];

/* Entry d bounds log2 of the size of a product of 2^d independent complex Gaussians of variance 1,
 * but for a chance of 2^-74 (Chernoff's bound): 2^-64 for a thousand such products. */
extern const int16_t wt_ntru_product_bits[11];

#endif
