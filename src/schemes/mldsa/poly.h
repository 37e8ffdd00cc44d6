/* ML-DSA's polynomials and the kernels on them. Coefficients are signed and in the standard's
 * order. In the NTT domain, and straight after it, they are only congruent to its values. */
#ifndef WT_SCHEMES_MLDSA_POLY_H
#define WT_SCHEMES_MLDSA_POLY_H

#include "hash/lanes.h"

enum {
    WT_MLDSA_N = 256,
    WT_MLDSA_Q = 8380417,
    WT_MLDSA_D = 13,
    WT_MLDSA_MAX_TAU = 60,
    WT_MLDSA_NTT_BOUND = 11 * WT_MLDSA_Q,
    /* The two values of gamma2, named by the bits in a coefficient of w1. */
    WT_MLDSA_GAMMA2_6 = (WT_MLDSA_Q - 1) / 88,
    WT_MLDSA_GAMMA2_4 = (WT_MLDSA_Q - 1) / 32
};

typedef struct wt_mldsa_poly {
    /* The excess lets a sampler store whole vectors at the end. */
    WT_ALIGNED int32_t c[WT_MLDSA_N + 16];
} wt_mldsa_poly;

/* A secret s laid out as -s, s, -s. Every +-X^i * s is then 256 consecutive bytes of it. */
typedef struct wt_mldsa_small {
    WT_ALIGNED int8_t c[3 * WT_MLDSA_N];
} wt_mldsa_small;

/* The challenge, as where in a wt_mldsa_small each of its terms starts: 256 - i for X^i, and
 * 512 - i for -X^i. */
typedef struct wt_mldsa_challenge {
    uint16_t offsets[WT_MLDSA_MAX_TAU];
    unsigned tau;
} wt_mldsa_challenge;

/* One bit for each coefficient, the first lowest. */
typedef struct wt_mldsa_hint {
    uint8_t bits[WT_MLDSA_N / 8];
} wt_mldsa_hint;

/* A "loose" coefficient lies between -q / 2 and 3q / 2. A check returns nonzero if it fails, and
 * that result is as secret as its input. */
typedef struct wt_mldsa_kernels {
    wattle_backend backend;
    /* How many signing attempts are worth making side by side. */
    unsigned attempts;
    /* Algorithm 30, a block of SHAKE128 at a time. Variable time. */
    wt_sampler *sample_uniform;
    /* Algorithm 31, a block of SHAKE256 at a time. Which half bytes it skips is not hidden. */
    wt_sampler *sample_eta2;
    wt_sampler *sample_eta4;
    /* Algorithm 41: at most q in, WT_MLDSA_NTT_BOUND out. */
    void (*ntt)(wt_mldsa_poly *p);
    /* Algorithm 42, times 2^32: below q in, loose out. */
    void (*inverse_ntt)(wt_mldsa_poly *p);
    /* The sum of 1 to 8 products, over 2^32; below q out. One of the row's polynomials and all of
     * the vector's may reach WT_MLDSA_NTT_BOUND; the others are at most q. */
    void (*dot)(wt_mldsa_poly *sum, const wt_mldsa_poly *row, const wt_mldsa_poly *vector,
                unsigned count);
    /* Algorithms 16 to 19, on 32 * bits bytes. The width says what is packed: 3 or 4 for s, 13 for
     * t0, 18 or 20 for y and z, and 10 for t1, whose polynomial is always t1 * 2^d. */
    void (*pack)(uint8_t *bytes, const wt_mldsa_poly *p, unsigned bits);
    void (*unpack)(wt_mldsa_poly *p, const uint8_t *bytes, unsigned bits);
    /* Checks that every absolute value is below `bound`; both are below 2^30. */
    uint32_t (*check_norm)(const wt_mldsa_poly *p, int32_t bound);
    /* Algorithm 35 on the loose t + s: t1 * 2^d replaces t, and t0 replaces s. */
    void (*power2round)(wt_mldsa_poly *t, wt_mldsa_poly *s);
    /* Algorithm 36 on a loose w: packs the high parts at 4 or 6 bits, and leaves the low ones. */
    void (*decompose)(uint8_t *w1, wt_mldsa_poly *w, unsigned bits);
    /* Algorithm 40 on a loose w, packing the result. */
    void (*use_hint)(uint8_t *w1, const wt_mldsa_poly *w, const wt_mldsa_hint *hint, unsigned bits);
    /* Algorithm 39, given r0 = w0 - c * s2 within gamma2 and a loose c * t0. Checks that c * t0 is
     * below gamma2. */
    uint32_t (*make_hint)(wt_mldsa_hint *hint, const wt_mldsa_poly *r0, const wt_mldsa_poly *ct0,
                          const uint8_t *w1, unsigned bits);
    /* Unpacks s, or -s, for add_product, and checks that it is within eta (2 or 4). */
    uint32_t (*unpack_small)(wt_mldsa_small *s, const uint8_t *bytes, unsigned eta, bool negate);
    /* Adds c * s to p, and checks the sum like check_norm. The challenge's terms choose addresses.
     */
    uint32_t (*add_product)(wt_mldsa_poly *p, const wt_mldsa_small *s, const wt_mldsa_challenge *c,
                            unsigned eta, int32_t bound);
} wt_mldsa_kernels;

extern const wt_mldsa_kernels wt_mldsa_portable, wt_mldsa_avx2, wt_mldsa_avx512, wt_mldsa_vbmi,
    wt_mldsa_neon;

const wt_mldsa_kernels *wt_mldsa_current(void);

#endif
