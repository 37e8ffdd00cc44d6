/* Whether the processor's floating point is used, and the mode that it is used in.
 *
 * It is trusted on x86-64 and AArch64, where binary64 has no excess precision and adds and
 * multiplies normal numbers in constant time. Every other target, x87 included, gets the integer
 * emulation, as does a build with WATTLE_EMULATE_FLOAT. */
#ifndef WT_SCHEMES_FALCON_KERNELS_FPU_H
#define WT_SCHEMES_FALCON_KERNELS_FPU_H

#include "base/cpu.h"
#include "schemes/falcon/kernels/signing.h"

#include <float.h>

#ifdef __FAST_MATH__
#error "Falcon needs exact IEEE 754 arithmetic: build without -ffast-math and -Ofast"
#endif
_Static_assert(sizeof(1.0) == 8 && DBL_MANT_DIG == 53, "constants must be binary64");

#if defined(WT_EMULATE_FLOAT) || !defined(__GNUC__)
#define WT_NATIVE_FLOAT 0
/* Method 16 differs from 0 only for half precision. */
#elif defined(__x86_64__) && defined(__SSE2_MATH__) && __FLT_EVAL_METHOD__ % 16 == 0
#define WT_NATIVE_FLOAT 1
#define WT_FLOAT_REGISTER "x"
/* MXCSR: exceptions masked, round to nearest, flush to zero. */
#define WT_FPU_MODE 0x9f80
#define WT_FPU_READ(state) __asm__ volatile("stmxcsr %0" : "=m"(state) : : "memory")
#define WT_FPU_WRITE(state) __asm__ volatile("ldmxcsr %0" : : "m"(state) : "memory")
typedef uint32_t wt_fpu_state;
#elif defined(__aarch64__) && defined(__ARM_FP)
#define WT_NATIVE_FLOAT 1
#define WT_FLOAT_REGISTER "w"
/* FPCR: no traps, round to nearest, flush to zero. */
#define WT_FPU_MODE 0x1000000
#define WT_FPU_READ(state) __asm__ volatile("mrs %0, fpcr" : "=r"(state) : : "memory")
#define WT_FPU_WRITE(state) __asm__ volatile("msr fpcr, %0" : : "r"(state) : "memory")
typedef uint64_t wt_fpu_state;
#else
#define WT_NATIVE_FLOAT 0
#endif

#if WT_NATIVE_FLOAT
#define WT_FALCON_SIGNING_FOR(backend) WT_X86_KERNELS_FOR(wt_falcon_signing, backend)
#else
#define WT_FALCON_SIGNING_FOR(backend) ((void)(backend), &wt_falcon_signing_emulated)
#define WT_FPU_MODE 0
#define WT_FPU_READ(state) (void)(state)
#define WT_FPU_WRITE(state) (void)(state)
typedef uint32_t wt_fpu_state;
#endif

/* Sets the kernels' mode, whatever the caller chose, and returns the caller's. */
WT_INLINE wt_fpu_state wt_fpu_enter(void) {
    const wt_fpu_state ours = WT_FPU_MODE;
    wt_fpu_state callers = 0;
    WT_FPU_READ(callers);
    WT_FPU_WRITE(ours);
    return callers;
}

WT_INLINE void wt_fpu_leave(wt_fpu_state callers) {
    WT_FPU_WRITE(callers);
}

#if WT_NATIVE_FLOAT
/* `real`: one binary64 value, in the processor's floating point. */
typedef double real;
enum { REAL_IS_EMULATED = 0 };

/* Hides where a result came from, so that no compiler option can fuse or reorder operations.
 * MemorySanitizer would report the input. */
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

#endif
