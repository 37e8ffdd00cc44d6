/* Unknown values and claims, for the proofs. These functions have only their contracts. */
#ifndef TESTS_PROOFS_ANY_H
#define TESTS_PROOFS_ANY_H

#include "base/compiler.h"

/*@ assigns \result \from low, high;
    ensures low <= \result <= high; */
int64_t any_between(int64_t low, int64_t high);

/* Exactly `len` bytes, so that any access beside them is a fault. */
/*@ assigns \result \from len; */
uint8_t *new_bytes(size_t len);

/*@ requires \valid(bytes + (0 .. len - 1));
    assigns bytes[0 .. len - 1] \from \nothing;
    ensures \initialized(bytes + (0 .. len - 1)); */
void make_any(uint8_t *bytes, size_t len);

WT_INLINE uint8_t *any_bytes(size_t len) {
    uint8_t *bytes = new_bytes(len);
    make_any(bytes, len);
    return bytes;
}

/*@ requires low <= value <= high;
    assigns \nothing; */
void claim_between(int64_t value, int64_t low, int64_t high);

/* A proof must get here, or it would hold because nothing runs. */
/*@ assigns \nothing; */
void reached(void);

/* These hide things from compilers and checkers, and would hide them from the analyser too. */
#include "base/secret.h"
#define wt_opaque(value) ((uint32_t)(value))
#define wt_reveal(value) ((uint32_t)(value))
#define wt_wipe(memory, size) ((void)wt_fill(memory, 0, size))

#endif
