/* The kernels on Hawk's polynomials, which have n = 2^logn coefficients for logn of 9 or 10.
 *
 * An NTT is in bit-reversed order, so that the adjoint's is the same values backwards. An FFT is
 * n / 2 real parts, then their imaginary parts. Bits are packed with the first one lowest. */
#ifndef WT_SCHEMES_HAWK_KERNELS_POLY_H
#define WT_SCHEMES_HAWK_KERNELS_POLY_H

#include "base/compiler.h"

#include <wattle/backend.h>

/* Arithmetic modulo the specification's two primes, in constant time. Both are 1 modulo 2048 and
 * just below 2^31. A residue lies in [0, p), and R is 2^32. */
enum { WT_HAWK_MAX_N = 1024, WT_HAWK_P1 = 2147473409, WT_HAWK_P2 = 2147389441 };

/* For constants. */
#define WT_HAWK_TIMES(a, b, p) ((int32_t)((uint64_t)(a) * (uint64_t)(b) % (p)))
#define WT_HAWK_R(p) WT_HAWK_TIMES(1 << 16, 1 << 16, p)
#define WT_HAWK_R_SQUARED(p) WT_HAWK_TIMES(WT_HAWK_R(p), WT_HAWK_R(p), p)

/* Entry i of root[0] is a primitive 2048th root of unity to the power of i's ten bits in reverse.
 * root[1] holds root[0] * R / p, rounded down. */
typedef struct wt_hawk_prime {
    WT_ALIGNED uint32_t root[2][WT_HAWK_MAX_N];
    uint32_t p;
    uint32_t p_inverse; /* modulo R */
    uint32_t r_inverse;
    uint32_t r_squared;
} wt_hawk_prime;

extern const wt_hawk_prime wt_hawk_p1, wt_hawk_p2;

/* The residue of a value in [-p, p). */
WT_INLINE uint32_t wt_hawk_lift(uint32_t value, uint32_t p) {
    return value + (p & -(value >> 31));
}

WT_INLINE uint32_t wt_hawk_add(uint32_t a, uint32_t b, uint32_t p) {
    return wt_hawk_lift(a + b - p, p);
}

/* a * b / R, by Montgomery's method. */
WT_INLINE uint32_t wt_hawk_multiply(uint32_t a, uint32_t b, const wt_hawk_prime *prime) {
    const uint64_t product = (uint64_t)a * b;
    const uint64_t multiple = (uint64_t)((uint32_t)product * prime->p_inverse) * prime->p;
    return wt_hawk_lift((uint32_t)((product - multiple) >> 32), prime->p);
}

typedef struct wt_hawk_fraction {
    uint32_t numerator;
    uint32_t denominator;
} wt_hawk_fraction;

WT_INLINE wt_hawk_fraction wt_hawk_add_fractions(wt_hawk_fraction a, wt_hawk_fraction b,
                                                 const wt_hawk_prime *prime) {
    return (wt_hawk_fraction){wt_hawk_add(wt_hawk_multiply(a.numerator, b.denominator, prime),
                                          wt_hawk_multiply(b.numerator, a.denominator, prime),
                                          prime->p),
                              wt_hawk_multiply(a.denominator, b.denominator, prime)};
}

/* p1 is A^2 + B^2, so its residues are the Gaussian integers modulo B - Ai, with B / A for i. One
 * residue thus carries two small coefficients, and one product of polynomials does for four. */
enum { WT_HAWK_A = 26372, WT_HAWK_B = 38105, WT_HAWK_OVER_A_SQUARED = 1353123504 };
_Static_assert(WT_HAWK_P1 == WT_HAWK_A * WT_HAWK_A + WT_HAWK_B * WT_HAWK_B, "A and B");
_Static_assert(WT_HAWK_TIMES(WT_HAWK_OVER_A_SQUARED, (WT_HAWK_A) * (WT_HAWK_A), WT_HAWK_P1) == 1,
               "1 / A^2");

/* r * part / p1 is close to r * WT_HAWK_SHARE(part) / 2^(32 + WT_HAWK_SHARE_BITS). */
enum { WT_HAWK_SHARE_BITS = 14 };
#define WT_HAWK_SHARE(part)                                                                        \
    ((uint32_t)(((uint64_t)(part) << (32 + WT_HAWK_SHARE_BITS)) / WT_HAWK_P1))

enum { WT_HAWK_STREAMS = 4, WT_HAWK_GAUSSIAN_ROWS = 13, WT_HAWK_LIMBS = 3 };

/* Bounds of 78 bits in limbs of 31, the lowest first: for even samples, and for odd ones. */
typedef struct wt_hawk_gaussian {
    uint32_t rows[WT_HAWK_GAUSSIAN_ROWS][WT_HAWK_LIMBS][2];
} wt_hawk_gaussian;

extern const wt_hawk_gaussian wt_hawk_gaussian_512, wt_hawk_gaussian_1024;

/* How many limbs of a row can be nonzero. */
WT_INLINE unsigned wt_hawk_row_limbs(unsigned row) {
    return row < 5 ? 3 : row < 10 ? 2 : 1;
}

/* Cosines, then sines, times 2^31 and rounded. For a power of two g and i below g, entry g + i has
 * the angle pi / 1024 times the ten bits of 2g + i in reverse. */
extern const int32_t wt_hawk_circle[2][WT_HAWK_MAX_N / 2];

/* The NTTs of a public key's q00, of which the first half is enough, and of q01. */
typedef struct wt_hawk_form {
    const int32_t *q00;
    const int32_t *q01;
} wt_hawk_form;

/* Those that do not say otherwise take constant time. `output` may be `input`. */
typedef struct wt_hawk_kernels {
    wattle_backend backend;
    /* Algorithm 12: f, then g, from four streams of n^2 / 1024 bytes, one after the other. */
    void (*binomial)(int8_t *fg, const uint8_t *streams, unsigned logn);
    /* Adds a * b modulo 2 to `sum`. The bits of `b` choose addresses. */
    void (*add_bit_product)(uint8_t *sum, const uint8_t *a, const uint8_t *b, unsigned logn);
    /* Algorithm 14: 2n samples with the given parities, from four streams of 5n bytes. Returns the
     * sum of their squares. */
    uint32_t (*gaussian)(int8_t *x, const uint8_t *parities, const uint8_t *streams,
                         const wt_hawk_gaussian *table, unsigned logn);

    /* Absolute values below p in, residues out. */
    void (*ntt)(int32_t *output, const int32_t *input, const wt_hawk_prime *prime, unsigned logn);
    /* Residues of p1 in and out. The result is too large by n * factor / R. */
    void (*inverse_ntt)(int32_t *a, uint32_t factor, unsigned logn);
    /* a * b / R, on residues of p1. */
    void (*multiply)(int32_t *a, const int32_t *b, unsigned logn);
    /* A * real + B * imaginary: A times their Gaussian integer, as above. */
    void (*join)(int32_t *a, const int8_t *real, const int8_t *imaginary, unsigned logn);
    /* From a residue of p1 to the real part of its Gaussian integer, whose absolute value must be
     * below 23000. */
    void (*real_part)(int32_t *a, unsigned logn);

    /* The fixed-point FFT of input * 2^shift, which is within 2^29. Each layer halves it. */
    void (*fft)(int32_t *output, const int32_t *input, unsigned shift, unsigned logn);
    /* Any words, which wrap around. */
    void (*inverse_fft)(int32_t *a, unsigned logn);
    /* Of FFTs: a * b over n / 2 real divisors in (0, 2^30), rounded towards zero and modulo 2^32.
     * False if a quotient's absolute value reaches 2^32. Variable time. */
    bool (*divide_var)(int32_t *a, const int32_t *b, const int32_t *divisors, unsigned logn);
    /* Algorithm 19 on NTTs: n / 2 times the squared norm of (w0, w1), over R^3. */
    wt_hawk_fraction (*norm)(wt_hawk_form form, const int32_t *w0, const int32_t *w1,
                             const wt_hawk_prime *prime, unsigned logn);
} wt_hawk_kernels;

extern const wt_hawk_kernels wt_hawk_portable, wt_hawk_avx2;

const wt_hawk_kernels *wt_hawk_current(void);

/* The factor with which inverse_ntt gives `scale` times the product that multiply left. */
WT_INLINE uint32_t wt_hawk_product_factor(uint32_t scale, unsigned logn) {
    const uint32_t r_cubed =
        (uint32_t)WT_HAWK_TIMES(WT_HAWK_R_SQUARED(WT_HAWK_P1), WT_HAWK_R(WT_HAWK_P1), WT_HAWK_P1);
    /* Multiplying by R / n, over R, divides by n. */
    return wt_hawk_multiply(wt_hawk_multiply(scale, r_cubed, &wt_hawk_p1), 1U << (32 - logn),
                            &wt_hawk_p1);
}

#endif
