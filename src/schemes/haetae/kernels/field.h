/* Constants modulo q = 64513, all worked out by the compiler. */
#ifndef WT_SCHEMES_HAETAE_KERNELS_FIELD_H
#define WT_SCHEMES_HAETAE_KERNELS_FIELD_H

#include "base/ntt_table.h"
#include "schemes/haetae/poly.h"

#define Q WT_HAETAE_Q
#define TIMES(a, b) ((int64_t)(a) * (b) % Q)

enum {
    Q_INVERSE = 940508161,       /* modulo 2^32 */
    FINAL_SCALE = (1 << 24) % Q, /* 2^32 / 256 */
    /* POWER_n is 426^n, 426 being the scheme's 512th root of unity. */
    POWER_1 = 426,
    POWER_2 = TIMES(POWER_1, POWER_1),
    POWER_4 = TIMES(POWER_2, POWER_2),
    POWER_8 = TIMES(POWER_4, POWER_4),
    POWER_16 = TIMES(POWER_8, POWER_8),
    POWER_32 = TIMES(POWER_16, POWER_16),
    POWER_64 = TIMES(POWER_32, POWER_32),
    POWER_128 = TIMES(POWER_64, POWER_64)
};
_Static_assert((uint32_t)((uint64_t)Q *Q_INVERSE) == 1, "Q_INVERSE");
_Static_assert(TIMES(POWER_128, POWER_128) == Q - 1, "POWER_1");

/* 426^BitRev8(i). Three factors at a time fit 64 bits. */
#define FACTOR(i, bit, power) ((i) & (bit) ? (int64_t)POWER_##power : 1)
#define ZETA(i)                                                                                    \
    (FACTOR(i, 1, 128) * FACTOR(i, 2, 64) * FACTOR(i, 4, 32) % Q * FACTOR(i, 8, 16) *              \
     FACTOR(i, 16, 8) % Q * FACTOR(i, 32, 4) * FACTOR(i, 64, 2) % Q * FACTOR(i, 128, 1) % Q)
/* In the order of base/ntt_table.h. */
#define INVERSE_ZETA(i)                                                                            \
    TIMES((i) == 0 ? 1 : Q - ZETA(WT_NTT_MIRRORED(i)), (i) < 2 ? FINAL_SCALE : 1)

/* A constant z in [0, q) multiplies as a * CENTRED(z) - floor(a * QUOTIENT(z) / 2^32) * q, modulo
 * 2^32. For any `a`, the result lies between -q / 4 and 5q / 4. */
#define CENTRED(z) ((int32_t)(((z) + Q / 2) % Q - Q / 2))
#define QUOTIENT(z)                                                                                \
    ((int32_t)((((int64_t)(CENTRED(z) + Q) << 32) + Q / 2) / Q - ((int64_t)1 << 32)))

#endif
