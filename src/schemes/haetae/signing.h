/* The kernels that only signing needs. A mask y and a response z are in fixed point. */
#ifndef WT_SCHEMES_HAETAE_SIGNING_H
#define WT_SCHEMES_HAETAE_SIGNING_H

#include "schemes/haetae/fixed.h"
#include "schemes/haetae/poly.h"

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
