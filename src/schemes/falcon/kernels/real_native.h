/* `real`: one binary64 value, in the processor's floating point. */
#ifndef WT_SCHEMES_FALCON_KERNELS_REAL_NATIVE_H
#define WT_SCHEMES_FALCON_KERNELS_REAL_NATIVE_H

#include "schemes/falcon/binary64.h"
#include "schemes/falcon/kernels/fpu.h"

typedef double real;
enum { REAL_IS_EMULATED = 0 };

/* Hides where a result came from, so that no compiler option can fuse or reorder operations.
 * MemorySanitizer would report the operand. */
#ifdef WT_TAINT_MSAN
#define SEAL(result) (void)(result)
#else
#define SEAL(result) __asm__("" : "+" WT_FLOAT_REGISTER(result))
#endif

WT_INLINE real real_sealed(real result) {
    SEAL(result);
    return result;
}

WT_INLINE real real_load(const double *source) {
    return *source;
}

WT_INLINE void real_store(double *target, real a) {
    *target = a;
}

WT_INLINE uint64_t real_bits(real a) {
    uint64_t bits;
    wt_copy(&bits, &a, sizeof bits);
    return bits;
}

WT_INLINE real real_from_bits(uint64_t bits) {
    real a;
    wt_copy(&a, &bits, sizeof a);
    return a;
}

WT_INLINE real real_from_int(int32_t value) {
    return value;
}

WT_INLINE real real_add(real a, real b) {
    return real_sealed(a + b);
}

WT_INLINE real real_sub(real a, real b) {
    return real_sealed(a - b);
}

WT_INLINE real real_mul(real a, real b) {
    return real_sealed(a * b);
}

WT_INLINE real real_invert(real a) {
    return real_sealed(1.0 / a);
}

#endif
