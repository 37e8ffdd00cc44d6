/* Built on every target, so that it is checked and tested beside the native kernels. */
#include "schemes/falcon/kernels/signing.h"

/* `real`: one binary64 value, as a bit pattern. Doubles in memory are only ever copied. */
typedef uint64_t real;
enum { REAL_IS_EMULATED = 1 };

WT_INLINE real real_load(const double *source) {
    real a;
    wt_copy(&a, source, sizeof a);
    return a;
}

WT_INLINE void real_store(double *target, real a) {
    wt_copy(target, &a, sizeof a);
}

WT_INLINE uint64_t real_bits(real a) {
    return a;
}

WT_INLINE real real_from_bits(uint64_t bits) {
    return bits;
}

WT_INLINE real real_from_int(int32_t value) {
    return wt_binary64_from_int(value);
}

WT_INLINE real real_add(real a, real b) {
    return wt_binary64_add(a, b);
}

WT_INLINE real real_sub(real a, real b) {
    return wt_binary64_add(a, b ^ WT_BINARY64_SIGN);
}

WT_INLINE real real_mul(real a, real b) {
    return wt_binary64_multiply(a, b);
}

WT_INLINE real real_invert(real a) {
    return wt_binary64_invert(a);
}

#include "schemes/falcon/kernels/quad_portable.h"

#include "schemes/falcon/kernels/walk.h"

const wt_falcon_signing wt_falcon_signing_emulated = SIGNING_ENTRIES;
