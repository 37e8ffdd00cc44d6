/* Polynomials within bounds, for either lattice family's type of coefficient. */
#ifndef TESTS_PROOFS_POLYNOMIALS_H
#define TESTS_PROOFS_POLYNOMIALS_H

#include "any.h"

WT_INLINE void make_within(coefficient *c, int64_t low, int64_t high) {
    for (size_t i = 0; i < 256; i++) {
        c[i] = (coefficient)any_between(low, high);
    }
}

WT_INLINE void claim_within(const coefficient *c, int64_t low, int64_t high) {
    for (size_t i = 0; i < 256; i++) {
        claim_between(c[i], low, high);
    }
}

#endif
