/* Arithmetic modulo the specification's two primes, in constant time. Both are 1 modulo 2048 and
 * just below 2^31. A residue lies in [0, p), and R is 2^32. */
#ifndef WT_SCHEMES_HAWK_MODULAR_H
#define WT_SCHEMES_HAWK_MODULAR_H

#include "base/compiler.h"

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

#endif
