/* HAETAE's polynomials, and the kernels that every operation needs: those modulo q. */
#ifndef WT_SCHEMES_HAETAE_POLY_H
#define WT_SCHEMES_HAETAE_POLY_H

#include "hash/lanes.h"

enum {
    WT_HAETAE_N = 256,
    WT_HAETAE_Q = 64513,
    WT_HAETAE_BITMAP = WT_HAETAE_N / 8,        /* one bit for each coefficient */
    WT_HAETAE_HIGH_BYTES = WT_HAETAE_N * 9 / 8 /* one polynomial of w1, as it is hashed */
};

typedef struct wt_haetae_poly {
    WT_ALIGNED int32_t c[WT_HAETAE_N];
} wt_haetae_poly;

/* Of the matrix: coefficients in [0, q). The sampler may write past the last one. */
typedef struct wt_haetae_entry {
    _Alignas(32) uint16_t c[WT_HAETAE_N + 16];
} wt_haetae_entry;

/* Of the secret: coefficients in [-2, 2]. The sampler may write past the last one. */
typedef struct wt_haetae_small {
    _Alignas(32) int8_t c[WT_HAETAE_N + 32];
} wt_haetae_small;

/* All ones if `x` is negative, and zero if not. */
WT_INLINE int32_t wt_haetae_sign_mask(int32_t x) {
    return -(int32_t)((uint32_t)x >> 31);
}

/* `x` less `modulus` if it is that large, and plus `modulus` if it is negative. */
WT_INLINE int32_t wt_haetae_wrap(int32_t x, int32_t modulus) {
    x += modulus & wt_haetae_sign_mask(x);
    return x - (modulus & wt_haetae_sign_mask(modulus - 1 - x));
}

/* To [0, q), from below 2^21 in magnitude. 2^16 is 1023 modulo q. */
WT_INLINE int32_t wt_haetae_reduce(int32_t x) {
    return wt_haetae_wrap((x & 0xffff) + 1023 * (x >> 16), WT_HAETAE_Q);
}

/* The number in [0, 2q) that is 2t modulo q and has this parity. `t` is in [-q, 2q). */
WT_INLINE int32_t wt_haetae_lift(int32_t t, int32_t parity) {
    return wt_haetae_wrap(2 * wt_haetae_wrap(t, WT_HAETAE_Q) - (WT_HAETAE_Q & -parity),
                          2 * WT_HAETAE_Q);
}

/* How many values HighBits has, once `low_bits` bits are rounded off. */
WT_INLINE int32_t wt_haetae_high_values(unsigned low_bits) {
    return (2 * WT_HAETAE_Q - 2) >> low_bits;
}

/* HighBits of a number in [0, 2q). */
WT_INLINE int32_t wt_haetae_high_bits(int32_t w, unsigned low_bits) {
    const int32_t high = (w + (1 << (low_bits - 1))) >> low_bits;
    return high & wt_haetae_sign_mask(high - wt_haetae_high_values(low_bits));
}

/* `low_bits` is 8 or 9, and `parity` holds 0 or 1 for each coefficient. */
typedef struct wt_haetae_ring_kernels {
    wattle_backend backend;
    /* From below 2^17 in magnitude to below 2^20. */
    void (*ntt)(wt_haetae_poly *p);
    /* The sum of `count` pointwise products, up to 7, over 2^32: from below 2^20 to below q. */
    void (*dot)(wt_haetae_poly *sum, const wt_haetae_entry *row, const wt_haetae_poly *vector,
                unsigned count);
    /* Times 2^32: from below q in magnitude to between -q / 4 and 5q / 4. */
    void (*inverse_ntt)(wt_haetae_poly *p);
    /* Into an entry, from blocks of SHAKE128. */
    wt_sampler *sample_uniform;
    /* Fields of 15 or 16 bits. Returns the largest. */
    int32_t (*unpack_public)(wt_haetae_poly *b, const uint8_t *bytes, unsigned bits);
    /* The transform of `entry` - 2b for 15-bit fields, and b / 2 for 16-bit ones. Clobbers `b`. */
    void (*first_column)(wt_haetae_entry *entry, wt_haetae_poly *b, unsigned bits);
    /* z = 256 * high + low, for signed low bytes and |high| <= 9. Returns |z|^2. */
    uint32_t (*compose)(wt_haetae_poly *z, const int16_t *high, const uint8_t *low);
    /* Packs w1 = HighBits(lift(t, parity)) + hint, for `t` from inverse_ntt() and hints up to
     * 2^(12 - low_bits) in magnitude. Returns |z2|^2 of the z2 that this implies. */
    uint32_t (*use_hint)(uint8_t *w1, const wt_haetae_poly *t, const uint8_t *parity,
                         const int16_t *hint, unsigned low_bits);
} wt_haetae_ring_kernels;

extern const wt_haetae_ring_kernels wt_haetae_ring_portable, wt_haetae_ring_avx2;

#endif
