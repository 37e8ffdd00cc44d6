/* The initialiser of a wt_hawk_prime, all worked out by the compiler from the includer's PRIME and
 * ROOT, a primitive 2048th root of unity modulo it. */
#ifndef WT_SCHEMES_HAWK_KERNELS_PRIME_TABLE_H
#define WT_SCHEMES_HAWK_KERNELS_PRIME_TABLE_H

#include "base/table.h"
#include "schemes/hawk/kernels/poly.h"

#define TIMES(a, b) WT_HAWK_TIMES(a, b, PRIME)

/* POWER_n is ROOT^n. */
enum {
    POWER_1 = ROOT,
    POWER_2 = TIMES(POWER_1, POWER_1),
    POWER_4 = TIMES(POWER_2, POWER_2),
    POWER_8 = TIMES(POWER_4, POWER_4),
    POWER_16 = TIMES(POWER_8, POWER_8),
    POWER_32 = TIMES(POWER_16, POWER_16),
    POWER_64 = TIMES(POWER_32, POWER_32),
    POWER_128 = TIMES(POWER_64, POWER_64),
    POWER_256 = TIMES(POWER_128, POWER_128),
    POWER_512 = TIMES(POWER_256, POWER_256),
    POWER_3 = TIMES(POWER_1, POWER_2)
};
_Static_assert(TIMES(POWER_512, POWER_512) == PRIME - 1, "the root's order is 2048");

/* ENTRY_i is entry i of the first quarter; the other three are multiples of it. */
#define FACTOR(i, bit, power) ((i) & (bit) ? (int64_t)POWER_##power : 1)
#define NAME_ENTRY(i)                                                                              \
    ENTRY_##i =                                                                                    \
        (int32_t)(FACTOR(i, 1, 512) * FACTOR(i, 2, 256) % PRIME * FACTOR(i, 4, 128) % PRIME *      \
                  FACTOR(i, 8, 64) % PRIME * FACTOR(i, 16, 32) % PRIME * FACTOR(i, 32, 16) %       \
                  PRIME * FACTOR(i, 64, 8) % PRIME * FACTOR(i, 128, 4) % PRIME),
enum { WT_TABLE256(NAME_ENTRY) };

#define QUOTIENT(root) (uint32_t)(((uint64_t)(root) << 32) / PRIME),
#define ROOT_0(i) ENTRY_##i,
#define ROOT_1(i) TIMES(ENTRY_##i, POWER_2),
#define ROOT_2(i) TIMES(ENTRY_##i, POWER_1),
#define ROOT_3(i) TIMES(ENTRY_##i, POWER_3),
#define QUOTIENT_0(i) QUOTIENT(ENTRY_##i)
#define QUOTIENT_1(i) QUOTIENT(TIMES(ENTRY_##i, POWER_2))
#define QUOTIENT_2(i) QUOTIENT(TIMES(ENTRY_##i, POWER_1))
#define QUOTIENT_3(i) QUOTIENT(TIMES(ENTRY_##i, POWER_3))
#define QUARTERS(F) WT_TABLE256(F##_0) WT_TABLE256(F##_1) WT_TABLE256(F##_2) WT_TABLE256(F##_3)

/* p is 1 - e for a multiple e of 2^11, so 1 / p is 1 + e + e^2 modulo R. */
#define EXCESS ((uint64_t)(1U - PRIME))
#define P_INVERSE ((uint32_t)(1 + EXCESS + EXCESS * EXCESS))
#define R_INVERSE ((uint32_t)(PRIME - ((uint64_t)P_INVERSE * PRIME >> 32)))
_Static_assert(TIMES(R_INVERSE, WT_HAWK_R(PRIME)) == 1, "the inverses");

#define PRIME_INITIALISER                                                                          \
    {                                                                                              \
        .root = {{QUARTERS(ROOT)}, {QUARTERS(QUOTIENT)}}, .p = PRIME, .p_inverse = P_INVERSE,      \
        .r_inverse = R_INVERSE, .r_squared = WT_HAWK_R_SQUARED(PRIME)                              \
    }

#endif
