/* The portable kernels of ML-DSA. Intervals cannot follow two of their steps, so mldsa_steps.c
 * tries those contracts on every value. */
#ifndef TESTS_PROOFS_MLDSA_CONTRACTS_H
#define TESTS_PROOFS_MLDSA_CONTRACTS_H

#include "any.h"

#define LEAST_PRODUCT (-8380417 / 4)
#define MOST_PRODUCT (5 * 8380417 / 4)
#define LEAST_LOOSE (-8380417 / 2)
#define MOST_LOOSE (3 * 8380417 / 2)

/*@ requires -8380417 / 2 <= quotient * 8380417 - constant * 4294967296 <= 8380417 / 2;
    assigns \result \from a, constant, quotient;
    ensures LEAST_PRODUCT <= \result <= MOST_PRODUCT; */
WT_INLINE int32_t multiply(int32_t a, int32_t constant, int32_t quotient);

/*@ requires LEAST_LOOSE <= a <= MOST_LOOSE;
    assigns \result \from a;
    ensures 0 <= \result < 8380417; */
WT_INLINE int32_t tighten(int32_t a);

#include "schemes/mldsa/kernels/poly_portable.c"

#endif
