/* The Fourier transform, between integer coefficients and the values of signing.h.
 *
 * Coefficients j and j + m make one complex coefficient. The four lanes transform the four
 * subsequences of every fourth coefficient, side by side with the same roots; a transpose and two
 * last merges then join them. */
#ifndef WT_SCHEMES_FALCON_KERNELS_FFT_H
#define WT_SCHEMES_FALCON_KERNELS_FFT_H

#include "base/table.h"
#include "schemes/falcon/kernels/signing.h"

/* ---- Complex numbers, four at a time ---- */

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

/* ---- The transform ---- */

#define REVERSED(k)                                                                                \
    ((k)&1) << 6 | ((k)&2) << 4 | ((k)&4) << 2 | ((k)&8) | ((k)&16) >> 2 | ((k)&32) >> 4 | (k) >> 6,
static const uint8_t reversed_bits[128] = {WT_TABLE128(REVERSED)};

/* Where value v of the lanes' transforms lies. The four that a transpose joins are a quarter of the
 * polynomial apart, as its results will be, so the whole transform is in place. */
WT_INLINE size_t lane_place(size_t v, size_t m) {
    return (v & ~(size_t)3) + (v & 3) * (m / 4);
}

/* Where the lanes' transforms want coefficients j to j + 3. */
WT_INLINE size_t reversed_place(size_t j, unsigned logn) {
    return lane_place((size_t)reversed_bits[j / 4] >> (WT_FALCON_MAX_LOGN - logn),
                      (size_t)1 << (logn - 1));
}

/* Algorithm 2, in place. */
WT_INLINE void merge(cquad *even, cquad *odd, cquad root) {
    const cquad turned = cquad_mul(*odd, root);
    *odd = cquad_sub(*even, turned);
    *even = cquad_add(*even, turned);
}

/* Algorithm 1, in place and without the halving. */
WT_INLINE void split(cquad *low, cquad *high, cquad root) {
    const cquad difference = cquad_sub(*low, *high);
    *low = cquad_add(*low, *high);
    *high = cquad_mul_conjugate(difference, root);
}

WT_INLINE void transpose_both(cquad rows[4]) {
    quad re[4] = {rows[0].re, rows[1].re, rows[2].re, rows[3].re};
    quad im[4] = {rows[0].im, rows[1].im, rows[2].im, rows[3].im};
    quad_transpose(re);
    quad_transpose(im);
    WT_UNROLL
    for (size_t i = 0; i < 4; i++) {
        rows[i] = (cquad){re[i], im[i]};
    }
}

/* Values j to j + 3 of each quarter of the polynomial. */
WT_INLINE void load_rows(cquad rows[4], const double *values, size_t m, size_t j) {
    WT_UNROLL
    for (size_t i = 0; i < 4; i++) {
        rows[i] = cquad_load(values, j + i * (m / 4));
    }
}

WT_INLINE void store_rows(double *values, size_t m, size_t j, const cquad rows[4]) {
    WT_UNROLL
    for (size_t i = 0; i < 4; i++) {
        cquad_store(values, j + i * (m / 4), rows[i]);
    }
}

WT_INLINE void swap_middle_rows(cquad rows[4]) {
    const cquad second = rows[1];
    rows[1] = rows[2];
    rows[2] = second;
}

/* One layer of the lanes' transforms, between polynomials of `size` values, at least 8, and their
 * halves. */
WT_INLINE void lane_layer(double *values, size_t m, size_t size, bool merging) {
    for (size_t j = 0; j < size / 2; j++) {
        const cquad root = cquad_one_root(size, j);
        double *first = values + 2 * lane_place(j, m);
        for (size_t at = 0; at < m / 4; at += size) {
            cquad low = cquad_load(first, at);
            cquad high = cquad_load(first, at + size / 2);
            if (merging) {
                merge(&low, &high, root);
            } else {
                split(&low, &high, root);
            }
            cquad_store(first, at, low);
            cquad_store(first, at + size / 2, high);
        }
    }
}

/* From coefficients that are in their reversed places. */
static WT_NOINLINE void transform_reversed(double *values, unsigned logn) {
    const size_t m = (size_t)1 << (logn - 1);
    cquad rows[4];
    for (size_t j = 0; j < m / 4; j += 4) {
        load_rows(rows, values, m, j);
        merge(&rows[0], &rows[1], cquad_one_root(2, 0));
        merge(&rows[2], &rows[3], cquad_one_root(2, 0));
        merge(&rows[0], &rows[2], cquad_one_root(4, 0));
        merge(&rows[1], &rows[3], cquad_one_root(4, 1));
        store_rows(values, m, j, rows);
    }
    for (size_t size = 8; size <= m / 4; size *= 2) {
        lane_layer(values, m, size, true);
    }
    for (size_t j = 0; j < m / 4; j += 4) {
        load_rows(rows, values, m, j);
        transpose_both(rows);
        merge(&rows[0], &rows[2], cquad_roots(m / 2, j));
        merge(&rows[1], &rows[3], cquad_roots(m / 2, j));
        merge(&rows[0], &rows[1], cquad_roots(m, j));
        merge(&rows[2], &rows[3], cquad_roots(m, j + m / 4));
        swap_middle_rows(rows);
        store_rows(values, m, j, rows);
    }
}

static void transform_small(double *values, const int8_t *a, unsigned logn) {
    const size_t m = (size_t)1 << (logn - 1);
    for (size_t j = 0; j < m; j += 4) {
        cquad_store(values, reversed_place(j, logn),
                    (cquad){quad_from_int8(a + j), quad_from_int8(a + m + j)});
    }
    transform_reversed(values, logn);
}

static void transform_scaled(double *values, const int16_t *a, real scale, unsigned logn) {
    const size_t m = (size_t)1 << (logn - 1);
    for (size_t j = 0; j < m; j += 4) {
        const cquad coefficients = {quad_from_int16(a + j), quad_from_int16(a + m + j)};
        cquad_store(values, reversed_place(j, logn), cquad_scale(coefficients, quad_splat(scale)));
    }
    transform_reversed(values, logn);
}

/* Gives m times the polynomial, rounded. It uses up the values. */
static void transform_back(int16_t *a, double *values, unsigned logn) {
    const size_t m = (size_t)1 << (logn - 1);
    cquad rows[4];
    for (size_t j = 0; j < m / 4; j += 4) {
        load_rows(rows, values, m, j);
        swap_middle_rows(rows);
        split(&rows[0], &rows[1], cquad_roots(m, j));
        split(&rows[2], &rows[3], cquad_roots(m, j + m / 4));
        split(&rows[0], &rows[2], cquad_roots(m / 2, j));
        split(&rows[1], &rows[3], cquad_roots(m / 2, j));
        transpose_both(rows);
        store_rows(values, m, j, rows);
    }
    for (size_t size = m / 4; size >= 8; size /= 2) {
        lane_layer(values, m, size, false);
    }
    for (size_t j = 0; j < m / 4; j += 4) {
        load_rows(rows, values, m, j);
        split(&rows[0], &rows[2], cquad_one_root(4, 0));
        split(&rows[1], &rows[3], cquad_one_root(4, 1));
        split(&rows[0], &rows[1], cquad_one_root(2, 0));
        split(&rows[2], &rows[3], cquad_one_root(2, 0));
        store_rows(values, m, j, rows);
    }
    for (size_t j = 0; j < m; j += 4) {
        const cquad coefficients = cquad_load(values, reversed_place(j, logn));
        quad_to_int16(a + j, coefficients.re);
        quad_to_int16(a + m + j, coefficients.im);
    }
}

#endif
