/* Constants modulo q = 64513, all worked out by the compiler. */
#ifndef WT_SCHEMES_HAETAE_KERNELS_FIELD_H
#define WT_SCHEMES_HAETAE_KERNELS_FIELD_H

#include "base/bytes.h"
#include "base/table.h"
#include "schemes/haetae/kernels/poly.h"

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
/* In the order of base/table.h. */
#define INVERSE_ZETA(i)                                                                            \
    TIMES((i) == 0 ? 1 : Q - ZETA(WT_NTT_MIRRORED(i)), (i) < 2 ? FINAL_SCALE : 1)

/* A constant z in [0, q) multiplies as a * CENTRED(z) - floor(a * QUOTIENT(z) / 2^32) * q, modulo
 * 2^32. For any `a`, the result lies between -q / 4 and 5q / 4. */
#define CENTRED(z) ((int32_t)(((z) + Q / 2) % Q - Q / 2))
#define QUOTIENT(z)                                                                                \
    ((int32_t)((((int64_t)(CENTRED(z) + Q) << 32) + Q / 2) / Q - ((int64_t)1 << 32)))

/* The roots of unity, for the vector transform. */
#define WT_NTT_WORDS 256
typedef WT_NTT_TABLE(WT_NTT_WORDS) wt_ntt_table;
extern const wt_ntt_table wt_haetae_forward, wt_haetae_inverse;

/* w1 as it is hashed: 9 bits for each coefficient, or where 8 are enough, bytes and then zeros. */
WT_INLINE uint64_t join_four(const uint16_t *high) {
    const uint64_t apart =
        high[0] | (uint64_t)high[1] << 16 | (uint64_t)high[2] << 32 | (uint64_t)high[3] << 48;
    const uint64_t pairs = (apart & 0x000001ff000001ff) | (apart & 0x01ff000001ff0000) >> 7;
    return (pairs & 0x3ffff) | (pairs >> 32) << 18;
}

WT_INLINE void pack_high(uint8_t *restrict w1, const uint16_t *restrict high, unsigned low_bits) {
    if (low_bits == 9) {
        for (size_t n = 0; n < WT_HAETAE_N; n++) {
            w1[n] = (uint8_t)high[n];
        }
        wt_fill(w1 + WT_HAETAE_N, 0, WT_HAETAE_HIGH_BYTES - WT_HAETAE_N);
        return;
    }
    for (size_t n = 0; n < WT_HAETAE_N; n += 8, w1 += 9) {
        const uint64_t second = join_four(high + n + 4);
        wt_store_le(w1, join_four(high + n) | second << 36, 8);
        w1[8] = (uint8_t)(second >> 28);
    }
}

#endif
