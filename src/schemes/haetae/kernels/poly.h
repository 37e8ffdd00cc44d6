/* HAETAE's polynomials and kernels. */
#ifndef WT_SCHEMES_HAETAE_KERNELS_POLY_H
#define WT_SCHEMES_HAETAE_KERNELS_POLY_H

#include "hash/lanes.h"

/* ---- Modulo q, which every operation needs ---- */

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

/* ---- For making and checking keys ---- */

/* A power has 16 bits behind the point. Sums stop at the cap, far above those of any good key. */
enum { WT_HAETAE_PEAKS = 5, WT_HAETAE_POWER_CAP = 1 << 30 };

typedef struct wt_haetae_spectrum {
    WT_ALIGNED int32_t real[WT_HAETAE_N];
    int32_t imaginary[WT_HAETAE_N];
    int32_t power[WT_HAETAE_N];
} wt_haetae_spectrum;

typedef struct wt_haetae_keying_kernels {
    wattle_backend backend;
    void (*widen)(wt_haetae_poly *p, const wt_haetae_small *s);
    /* Splits a + t + s2 modulo q as 2 * b + b0, where b0 is 0, or 1 or -1 with b even, and takes b0
     * from s2. `t` is from inverse_ntt(), and becomes b. */
    void (*round_public)(wt_haetae_poly *t, wt_haetae_small *s2, const wt_haetae_entry *a);
    /* The largest sums, over `count` polynomials, of |s(x)|^2 at a root x of x^N + 1, in falling
     * order. The roundings of the fixed-point FFT decide which key a seed gives, so they are exact.
     */
    void (*peaks)(int32_t peaks[WT_HAETAE_PEAKS], wt_haetae_spectrum *scratch,
                  const wt_haetae_small *s, unsigned count);
} wt_haetae_keying_kernels;

extern const wt_haetae_keying_kernels wt_haetae_keying_portable, wt_haetae_keying_avx2;

const wt_haetae_keying_kernels *wt_haetae_keying_current(void);

/* Points of the unit circle for the FFT, with 16 bits behind the point. Index 0 is the real part.
 */
typedef struct wt_haetae_points {
    WT_ALIGNED int32_t twist[2][WT_HAETAE_N]; /* exp(-i pi n / N), for coefficient n */
    int32_t twiddle[2][WT_HAETAE_N / 2];      /* twist BitRev8(g), for group g of any layer */
} wt_haetae_points;

extern const wt_haetae_points wt_haetae_circle;

/* ---- For signing, where a mask y and a response z are in fixed point ---- */

/* Unsigned 96-bit numbers with 76 bits behind the point, for scaling a mask to its hyperball. */
typedef struct wt_haetae_fixed {
    uint32_t words[3]; /* the lowest first */
} wt_haetae_fixed;

enum {
    WT_HAETAE_FRACTION = 13,  /* bits behind the point */
    WT_HAETAE_CANDIDATE = 26, /* random bytes for one try at a Gaussian sample */
    WT_HAETAE_CANDIDATES = 32,
    WT_HAETAE_MAX_WEIGHT = 128
};

/* The sum of squared samples, each with 76 bits behind the point: low + high * 2^36. */
typedef struct wt_haetae_squares {
    uint64_t low;
    uint64_t high;
} wt_haetae_squares;

/* What one stream gives: magnitudes with 60 bits behind the point. Two streams have one more,
 * which only counts in the sum of squares, and the kernel may write past the last. */
typedef struct wt_haetae_gaussians {
    _Alignas(32) uint64_t magnitudes[WT_HAETAE_N + 12];
    uint8_t signs[WT_HAETAE_BITMAP];
} wt_haetae_gaussians;

/* -s and then s, so that s * x^i is the window that begins at N - i. */
typedef struct wt_haetae_shifts {
    WT_ALIGNED int8_t c[2 * WT_HAETAE_N];
} wt_haetae_shifts;

/* The places of the ones in a challenge. */
typedef struct wt_haetae_terms {
    uint8_t places[WT_HAETAE_MAX_WEIGHT];
    unsigned count;
} wt_haetae_terms;

typedef struct wt_haetae_norms {
    uint64_t response;  /* |z|^2 */
    uint64_t reflected; /* |2z - y|^2 */
} wt_haetae_norms;

WT_INLINE int32_t wt_haetae_round(int32_t fixed) {
    return (fixed + (1 << (WT_HAETAE_FRACTION - 1))) >> WT_HAETAE_FRACTION;
}

/* Fixed-point coefficients are below 2^28 in magnitude. */
typedef struct wt_haetae_signing_kernels {
    wattle_backend backend;
    /* Tries `count` candidates, stores the accepted ones, adds their squares and returns their
     * number. It may read WT_HAETAE_CANDIDATES of them, and write 8 words past those it stores. */
    size_t (*sample)(uint64_t *magnitudes, wt_haetae_squares *squares, const uint8_t *candidates,
                     size_t count);
    /* y = sign * magnitude * factor / 2^123, rounded. Returns |y|^2. */
    uint64_t (*scale)(wt_haetae_poly *y, const wt_haetae_gaussians *from, wt_haetae_fixed factor);
    void (*round)(wt_haetae_poly *whole, const wt_haetae_poly *y);
    /* w = lift(w + round(y), parity), for `w` from inverse_ntt(). Packs HighBits(w) in `w1`. */
    void (*commit)(uint8_t *w1, wt_haetae_poly *w, const wt_haetae_poly *y, const uint8_t *parity,
                   unsigned low_bits);
    /* Turns y into z = y + sign * c * s, for a sign of 1 or -1, and adds to the norms. */
    void (*respond)(wt_haetae_poly *y, wt_haetae_norms *norms, const wt_haetae_shifts *s,
                    const wt_haetae_terms *c, int32_t sign);
} wt_haetae_signing_kernels;

extern const wt_haetae_signing_kernels wt_haetae_signing_portable, wt_haetae_signing_avx2,
    wt_haetae_signing_avx512;

const wt_haetae_signing_kernels *wt_haetae_signing_current(void);

#endif
