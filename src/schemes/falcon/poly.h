/* Falcon's integer kernels, on polynomials of n = 2^logn coefficients for a logn of 9 or 10. They
 * are all that verification needs. Bounds are on absolute values, and inclusive.
 *
 * The transform evaluates at the roots of x^n + 1 in bit-reversed order, and then reorders each run
 * of 32 values by wt_falcon_transform_place(). That is where vector butterflies leave them. */
#ifndef WT_FALCON_POLY_H
#define WT_FALCON_POLY_H

#include "hash/lanes.h"
#include "schemes/falcon/params.h"

enum {
    WT_FALCON_TRANSFORM_BOUND = 3 * WT_FALCON_Q / 2,
    /* Above both norm bounds. */
    WT_FALCON_NORM_CAP = 1 << 27,
    /* What sampling a point may write past its n coefficients. */
    WT_FALCON_POINT_SLACK = 96,
    /* A sign, seven low bits, and the one that ends the unary high bits. */
    WT_FALCON_MIN_S2_BITS = 9
};

typedef struct wt_falcon_poly {
    WT_ALIGNED int16_t c[WT_FALCON_MAX_N];
} wt_falcon_poly;

/* A hashed message, with coefficients below q. */
typedef struct wt_falcon_point {
    WT_ALIGNED uint16_t c[WT_FALCON_MAX_N + WT_FALCON_POINT_SLACK];
} wt_falcon_point;

typedef struct wt_falcon_poly_kernels {
    wattle_backend backend;
    /* These three take constant time. From at most q, to at most the transform bound. */
    void (*ntt)(int16_t *p, unsigned logn);
    /* a * b / 2^16, value by value: from at most the transform bound, to at most q. */
    void (*multiply)(int16_t *product, const int16_t *a, const int16_t *b, unsigned logn);
    /* Also multiplies by 2^16. From at most q, to at most q. */
    void (*inverse_ntt)(int16_t *p, unsigned logn);

    /* One SHAKE256 block of HashToPoint (Algorithm 3), into a wt_falcon_point. */
    wt_sampler *sample_point;
    /* Big-endian fields of 14 bits. False if one is not below q. */
    bool (*unpack_public)(int16_t *h, const uint8_t *bytes, unsigned logn);
    /* Decompress (Algorithm 18). `bits` ends with the last set bit of `bytes`, is at least 9n, and
     * fits the longest signature. False unless those bits are exactly n coefficients, of at most
     * WT_FALCON_MAX_S2 and with no minus zero. */
    bool (*decompress)(int16_t *s2, const uint8_t *bytes, size_t bits, unsigned logn);
    /* |s1|^2 + |s2|^2, or the cap if that is less, where s1 is the shortest residue of
     * point - product. `product` is at most q, and s2 at most WT_FALCON_MAX_S2. */
    uint32_t (*squared_norm)(const uint16_t *point, const int16_t *product, const int16_t *s2,
                             unsigned logn);
} wt_falcon_poly_kernels;

extern const wt_falcon_poly_kernels wt_falcon_poly_portable, wt_falcon_poly_avx2,
    wt_falcon_poly_neon;

const wt_falcon_poly_kernels *wt_falcon_poly_current(void);

/* For an i below 32. */
WT_INLINE unsigned wt_falcon_transform_place(unsigned i) {
    return (i & 1) << 4 | (i & 16) >> 1 | (i & 2) << 1 | (i & 4) >> 1 | (i & 8) >> 3;
}

#endif
