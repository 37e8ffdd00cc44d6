/* Constants modulo q = 3329, all worked out by the compiler. */
#ifndef WT_SCHEMES_MLKEM_KERNELS_FIELD_H
#define WT_SCHEMES_MLKEM_KERNELS_FIELD_H

#include "base/table.h"
#include "schemes/mlkem/mlkem.h"

#define Q WT_MLKEM_Q
#define TIMES(a, b) ((a) * (b) % Q)

enum {
    Q_INVERSE = -3327,                 /* modulo 2^16 */
    MONTGOMERY = (1 << 16) % Q,        /* cancels the reduction at the end of a dot product */
    INVERSE_128 = Q - (Q - 1) / 128,   /* as q is 1 modulo 128 */
    BARRETT = ((1 << 26) + Q / 2) / Q, /* for a full reduction */
    /* ZETA_POWER_n is 17^n, 17 being the standard's 256th root of unity. */
    ZETA_POWER_1 = 17,
    ZETA_POWER_2 = TIMES(ZETA_POWER_1, ZETA_POWER_1),
    ZETA_POWER_4 = TIMES(ZETA_POWER_2, ZETA_POWER_2),
    ZETA_POWER_8 = TIMES(ZETA_POWER_4, ZETA_POWER_4),
    ZETA_POWER_16 = TIMES(ZETA_POWER_8, ZETA_POWER_8),
    ZETA_POWER_32 = TIMES(ZETA_POWER_16, ZETA_POWER_16),
    ZETA_POWER_64 = TIMES(ZETA_POWER_32, ZETA_POWER_32)
};
_Static_assert((Q * Q_INVERSE - 1) % 65536 == 0, "Q_INVERSE");

/* 17^BitRev7(i). */
#define ZETA_BIT(i, bit, power) ((i) & (bit) ? ZETA_POWER_##power : 1)
#define ZETA(i)                                                                                    \
    (ZETA_BIT(i, 1, 64) * ZETA_BIT(i, 2, 32) % Q * ZETA_BIT(i, 4, 16) % Q * ZETA_BIT(i, 8, 8) %    \
     Q * ZETA_BIT(i, 16, 4) % Q * ZETA_BIT(i, 32, 2) % Q * ZETA_BIT(i, 64, 1) % Q)
#define INVERSE_ZETA(i) (Q - ZETA(WT_NTT_MIRRORED(i)))

/* The gamma of pair i (Algorithm 11). */
#define GAMMA(i) ((i) % 2 == 0 ? ZETA(64 + (i) / 2) : Q - ZETA(64 + (i) / 2))

/* A constant z in [0, q) multiplies as a * z - round(a * QUOTIENT(z) / 2^15) * q, modulo 2^16. The
 * result is at most q / 2 + q * |a| / 2^16, and so never more than q. */
#define QUOTIENT(z) ((((z) << 15) + Q / 2) / Q)

/* With this many bits of fraction in 2^d / q, its product with an x below q is off by less than
 * 0.21. So the product's floor is the compressed value or one less, and the remainder tells which.
 */
enum { REDUCED_SCALE_BITS = 13 };

/* The vector kernels' tables. Their transform treats a pair of coefficients as one word. */
#define WT_NTT_WORDS 128
typedef WT_NTT_TABLE(WT_NTT_WORDS) wt_ntt_table;

extern const wt_ntt_table wt_mlkem_forward, wt_mlkem_inverse;

/* For each pair, 2^16 and 2^16 * gamma; then their quotients. */
extern const int16_t wt_mlkem_gammas[2][256];

/* Entry m is the byte shuffle that moves the half words which m selects to the front. */
extern const uint16_t wt_mlkem_keep[256][8];

/* Calls a specialised copy of `call` for each width, with `d` a constant in it. */
#define FOR_WIDTH(bits, call)                                                                      \
    switch (bits) {                                                                                \
    case 1:                                                                                        \
        call(1);                                                                                   \
        break;                                                                                     \
    case 4:                                                                                        \
        call(4);                                                                                   \
        break;                                                                                     \
    case 5:                                                                                        \
        call(5);                                                                                   \
        break;                                                                                     \
    case 10:                                                                                       \
        call(10);                                                                                  \
        break;                                                                                     \
    case 11:                                                                                       \
        call(11);                                                                                  \
        break;                                                                                     \
    default:                                                                                       \
        call(12);                                                                                  \
    }

#endif
