/* ML-KEM's polynomials and the kernels on them. Coefficients are signed, in the standard's order,
 * and only congruent to its values; the bounds below are on their absolute values. */
#ifndef WT_SCHEMES_MLKEM_POLY_H
#define WT_SCHEMES_MLKEM_POLY_H

#include "hash/lanes.h"

enum {
    WT_MLKEM_N = 256,
    WT_MLKEM_Q = 3329,
    WT_MLKEM_MAX_K = 4,
    WT_MLKEM_POLY_BYTES = 384,
    WT_MLKEM_NTT_BOUND = 6 * WT_MLKEM_Q
};

typedef struct wt_mlkem_poly {
    /* The excess lets a sampler store whole vectors at the end. */
    WT_ALIGNED int16_t c[WT_MLKEM_N + 32];
} wt_mlkem_poly;

/* A transformed polynomial that is multiplied by several others. For each pair (b0, b1), `even`
 * holds (b0, b1 * gamma) and `odd` (b1, b0), times 2^16: with them, each coefficient of
 * Algorithm 12 is one dot product of pairs. */
typedef struct wt_mlkem_factor {
    WT_ALIGNED int16_t even[WT_MLKEM_N];
    int16_t odd[WT_MLKEM_N];
} wt_mlkem_factor;

typedef struct wt_mlkem_kernels {
    wattle_backend backend;
    /* Algorithm 7, a block of SHAKE128 at a time. Variable time. */
    wt_sampler *sample_uniform;
    /* Algorithm 8, from 64 * eta bytes; eta is 2 or 3. */
    void (*sample_noise)(wt_mlkem_poly *p, const uint8_t *bytes, unsigned eta);
    /* Algorithm 9: at most q in, WT_MLKEM_NTT_BOUND out. */
    void (*ntt)(wt_mlkem_poly *p);
    /* Algorithm 10: at most q in and out. */
    void (*inverse_ntt)(wt_mlkem_poly *p);
    /* At most WT_MLKEM_NTT_BOUND in, 2800 out. */
    void (*make_factor)(wt_mlkem_factor *factor, const wt_mlkem_poly *p);
    /* The sum of `count` (2 to 4) products by Algorithm 11. The row is below 2^12; q out. */
    void (*dot)(wt_mlkem_poly *sum, const wt_mlkem_poly *row, const wt_mlkem_factor *factors,
                unsigned count);
    /* Without reduction, so the result must fit 16 bits. */
    void (*add)(wt_mlkem_poly *sum, const wt_mlkem_poly *p);
    void (*subtract)(wt_mlkem_poly *difference, const wt_mlkem_poly *p);
    /* Any coefficients to 32 * bits bytes: Compress (unless `bits` is 12), then Algorithm 5.
     * `bits` is 1, 4, 5, 10, 11 or 12. */
    void (*encode)(uint8_t *bytes, const wt_mlkem_poly *p, unsigned bits);
    /* Algorithm 6, then Decompress. At 12 bits nothing is reduced; instead the result is nonzero if
     * a coefficient is q or more. */
    uint32_t (*decode)(wt_mlkem_poly *p, const uint8_t *bytes, unsigned bits);
} wt_mlkem_kernels;

extern const wt_mlkem_kernels wt_mlkem_portable, wt_mlkem_avx2, wt_mlkem_avx512, wt_mlkem_vbmi,
    wt_mlkem_neon;

const wt_mlkem_kernels *wt_mlkem_current(void);

#endif
