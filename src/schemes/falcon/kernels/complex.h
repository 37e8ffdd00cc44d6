/* Complex numbers, four at a time. */
#ifndef WT_SCHEMES_FALCON_KERNELS_COMPLEX_H
#define WT_SCHEMES_FALCON_KERNELS_COMPLEX_H

#include "schemes/falcon/signing.h"

typedef struct cquad {
    quad re;
    quad im;
} cquad;

/* Values j to j + 3 of a polynomial, for j a multiple of 4. */
WT_INLINE cquad cquad_load(const double *polynomial, size_t j) {
    return (cquad){quad_load(polynomial + 2 * j), quad_load(polynomial + 2 * j + 4)};
}

WT_INLINE void cquad_store(double *polynomial, size_t j, cquad a) {
    quad_store(polynomial + 2 * j, a.re);
    quad_store(polynomial + 2 * j + 4, a.im);
}

/* Roots j to j + 3 of x^m - i. */
WT_INLINE cquad cquad_roots(size_t m, size_t j) {
    return (cquad){quad_load(wt_falcon_cosines + m / 2 + j),
                   quad_load(wt_falcon_sines + m / 2 + j)};
}

/* Root j in every lane. */
WT_INLINE cquad cquad_one_root(size_t m, size_t j) {
    return (cquad){quad_splat(real_load(wt_falcon_cosines + m / 2 + j)),
                   quad_splat(real_load(wt_falcon_sines + m / 2 + j))};
}

WT_INLINE cquad cquad_add(cquad a, cquad b) {
    return (cquad){quad_add(a.re, b.re), quad_add(a.im, b.im)};
}

WT_INLINE cquad cquad_sub(cquad a, cquad b) {
    return (cquad){quad_sub(a.re, b.re), quad_sub(a.im, b.im)};
}

WT_INLINE cquad cquad_scale(cquad a, quad factor) {
    return (cquad){quad_mul(a.re, factor), quad_mul(a.im, factor)};
}

WT_INLINE cquad cquad_mul(cquad a, cquad b) {
    return (cquad){quad_sub(quad_mul(a.re, b.re), quad_mul(a.im, b.im)),
                   quad_add(quad_mul(a.im, b.re), quad_mul(a.re, b.im))};
}

/* a times the conjugate of b. */
WT_INLINE cquad cquad_mul_conjugate(cquad a, cquad b) {
    return (cquad){quad_add(quad_mul(a.re, b.re), quad_mul(a.im, b.im)),
                   quad_sub(quad_mul(a.im, b.re), quad_mul(a.re, b.im))};
}

WT_INLINE quad cquad_norm(cquad a) {
    return quad_add(quad_mul(a.re, a.re), quad_mul(a.im, a.im));
}

/* 2^-bits. */
WT_INLINE real real_half_power(unsigned bits) {
    return real_from_bits(ONE_BITS - ((uint64_t)bits << 52));
}

#endif
