/* The portable kernels of ML-KEM. Intervals cannot follow three of their steps, so mlkem_steps.c
 * tries those contracts on every value. */
#ifndef TESTS_PROOFS_MLKEM_CONTRACTS_H
#define TESTS_PROOFS_MLKEM_CONTRACTS_H

#include "any.h"

#define MOST_PRODUCT(size) (1665 + 1664 * (size) / 32768)
#define MOST_SUM (8 * 4095 * 2800)

/*@ requires 0 <= constant < 3329 && -1664 <= quotient * 3329 - constant * 32768 <= 1664;
    assigns \result \from a, constant, quotient;
    ensures -MOST_PRODUCT(\abs(a)) <= \result <= MOST_PRODUCT(\abs(a)); */
WT_INLINE int16_t multiply(int16_t a, int16_t constant, int16_t quotient);

/*@ assigns \result \from a;
    ensures 0 <= \result < 3329; */
WT_INLINE int16_t reduce(int16_t a);

/*@ requires -MOST_SUM <= a <= MOST_SUM;
    assigns \result \from a;
    ensures -3329 <= \result <= 3329; */
WT_INLINE int16_t montgomery_reduce(int32_t a);

#include "schemes/mlkem/kernels/poly_portable.c"

#endif
