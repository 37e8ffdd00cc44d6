/* What the back ends share. The constants modulo q = 8380417 are all worked out by the compiler. */
#ifndef WT_SCHEMES_MLDSA_KERNELS_FIELD_H
#define WT_SCHEMES_MLDSA_KERNELS_FIELD_H

#include "base/table.h"
#include "schemes/mldsa/mldsa.h"

#define Q WT_MLDSA_Q
#define TIMES(a, b) ((int64_t)(a) * (b) % Q)

enum {
    Q_INVERSE = 58728449,        /* modulo 2^32 */
    FINAL_SCALE = (1 << 24) % Q, /* 2^32 / 256 */
    /* ZETA_POWER_n is 1753^n, 1753 being the standard's 512th root of unity. */
    ZETA_POWER_1 = 1753,
    ZETA_POWER_2 = TIMES(ZETA_POWER_1, ZETA_POWER_1),
    ZETA_POWER_4 = TIMES(ZETA_POWER_2, ZETA_POWER_2),
    ZETA_POWER_8 = TIMES(ZETA_POWER_4, ZETA_POWER_4),
    ZETA_POWER_16 = TIMES(ZETA_POWER_8, ZETA_POWER_8),
    ZETA_POWER_32 = TIMES(ZETA_POWER_16, ZETA_POWER_16),
    ZETA_POWER_64 = TIMES(ZETA_POWER_32, ZETA_POWER_32),
    ZETA_POWER_128 = TIMES(ZETA_POWER_64, ZETA_POWER_64)
};
_Static_assert((uint32_t)((uint64_t)Q *Q_INVERSE) == 1, "Q_INVERSE");

/* 1753^BitRev8(i). */
#define ZETA_BIT(i, bit, power) ((i) & (bit) ? (int64_t)ZETA_POWER_##power : 1)
#define ZETA(i)                                                                                    \
    (ZETA_BIT(i, 1, 128) * ZETA_BIT(i, 2, 64) % Q * ZETA_BIT(i, 4, 32) % Q * ZETA_BIT(i, 8, 16) %  \
     Q * ZETA_BIT(i, 16, 8) % Q * ZETA_BIT(i, 32, 4) % Q * ZETA_BIT(i, 64, 2) % Q *                \
     ZETA_BIT(i, 128, 1) % Q)
#define INVERSE_ZETA(i) (Q - ZETA(WT_NTT_MIRRORED(i)))

/* A constant z in [0, q) multiplies as a * CENTRED(z) - floor(a * QUOTIENT(z) / 2^32) * q, modulo
 * 2^32. For any `a`, the result lies between -q / 4 and 5q / 4. */
#define CENTRED(z) ((int32_t)(((z) + Q / 2) % Q - Q / 2))
#define QUOTIENT(z)                                                                                \
    ((int32_t)((((int64_t)(CENTRED(z) + Q) << 32) + Q / 2) / Q - ((int64_t)1 << 32)))

/* By the bits in a coefficient of w1: gamma2, and how many values the coefficient has. */
#define GAMMA2(bits) ((bits) == 4 ? WT_MLDSA_GAMMA2_4 : WT_MLDSA_GAMMA2_6)
#define HIGH_VALUES(bits) ((bits) == 4 ? 16 : 44)

/* gamma2 is 2^8 * 1023 or 2^8 * 372. For r below q + gamma2, r / gamma2 is exactly
 * (r >> 8) * HIGH_FACTOR >> HIGH_SHIFT, and both factors fit 16 bits. r >> 9 gives half of that. */
#define HIGH_SHIFT(bits) ((bits) == 4 ? 25 : 24)
#define HIGH_FACTOR(bits) ((bits) == 4 ? (1 << 25) / 1023 + 1 : (1 << 24) / 372 + 1)

/* A packed field is this minus the coefficient, except for t1. */
#define PACK_OFFSET(bits) ((bits) == 3 ? 2 : (bits) == 4 ? 4 : 1 << ((bits)-1))

/* Of c * s. A byte holds the sum of 63 terms within 2, but of only 31 within 4, so those are summed
 * in two groups. */
WT_INLINE size_t term_groups(unsigned eta) {
    return eta == 2 ? 1 : 2;
}

/* Half a byte holds the sum of three terms within 2, and tau is then 39 or 60. */
WT_INLINE size_t terms_at_once(unsigned eta) {
    return eta == 2 ? 3 : 1;
}

/* What a group's sum is too large by, as each of its terms has eta in it. */
WT_INLINE uint8_t terms_excess(const wt_mldsa_challenge *c, unsigned eta, size_t group) {
    const size_t terms = term_groups(eta) == 1 ? c->tau : (c->tau + 1 - group) >> 1;
    return (uint8_t)(terms * eta);
}

/* The five parts of a wt_mldsa_small, from the two halves of -s and of s. */
#define SMALL_PARTS(minus, plus)                                                                   \
    {                                                                                              \
        (minus)[0] | (minus)[1] << 4, (minus)[1] | (plus)[0] << 4, (plus)[0] | (plus)[1] << 4,     \
            (plus)[1] | (minus)[0] << 4, (minus)[0] | (minus)[1] << 4                              \
    }

/* The vector kernels' roots of unity. */
#define WT_NTT_WORDS 256
typedef WT_NTT_TABLE(WT_NTT_WORDS) wt_ntt_table;

extern const wt_ntt_table wt_mldsa_forward, wt_mldsa_inverse;

/* Algorithm 31 in general registers, for the portable and NEON back ends. */
WT_INLINE size_t sample_bounded_serially(int32_t *c, size_t have, const uint8_t *block, int eta) {
    for (size_t at = 0; at < WT_SHAKE256_RATE && have < WT_MLDSA_N; at++) {
        WT_UNROLL
        for (int shift = 0; shift < 8; shift += 4) {
            const int half = block[at] >> shift & 15;
            c[have] = eta - (eta == 2 ? half - (half * 13 >> 6) * 5 : half);
            /* That a half byte is skipped says nothing about those that are kept. */
            have += wt_reveal((uint32_t)(half - (eta == 2 ? 15 : 9)) >> 31);
        }
    }
    return have;
}

/* Calls a specialised copy of `call` for each width. */
#define FOR_WIDTH(bits, call)                                                                      \
    switch (bits) {                                                                                \
    case 3:                                                                                        \
        call(3);                                                                                   \
        break;                                                                                     \
    case 4:                                                                                        \
        call(4);                                                                                   \
        break;                                                                                     \
    case 10:                                                                                       \
        call(10);                                                                                  \
        break;                                                                                     \
    case 13:                                                                                       \
        call(13);                                                                                  \
        break;                                                                                     \
    case 18:                                                                                       \
        call(18);                                                                                  \
        break;                                                                                     \
    default:                                                                                       \
        call(20);                                                                                  \
    }

#endif
