/* What the processor offers, and picking a kernel table by it. */
#ifndef WT_BASE_CPU_H
#define WT_BASE_CPU_H

#include "base/compiler.h"

#include <wattle/backend.h>

enum {
    WT_CPU_AVX2 = 1,   /* with BMI1, BMI2 and POPCNT */
    WT_CPU_AVX512 = 2, /* F, DQ, BW and VL, with all of the above */
    WT_CPU_SHA = 4,    /* the SHA-256 instructions */
    WT_CPU_AES = 8,    /* the AES instructions */
    WT_CPU_VAES = 16,  /* those on 256 bits */
    WT_CPU_NEON = 32,
    WT_CPU_SHA3 = 64,        /* Arm's instructions for Keccak */
    WT_CPU_VBMI = 128,       /* AVX-512's byte permutations: VBMI and VBMI2 */
    WT_CPU_FULL_WIDTH = 256, /* 512-bit instructions have as many ports as narrower ones */
    WT_CPU_DIT = 512         /* Arm's switch for data-independent timing */
};

/* A feature counts only if the operating system also saves its registers. */
bool wt_cpu_has(unsigned features);

/* For tests and benchmarks, which so reach the kernels of lesser processors. It replaces the last
 * such call. */
void wt_cpu_hide(unsigned features);

/* The build defines WT_X86_KERNELS or WT_ARM_KERNELS when it compiles that processor's kernel
 * files. These macros drop the others' names, so that nothing refers to them. */
#ifdef WT_X86_KERNELS
#define WT_HAS_X86_KERNELS 1
#define WT_X86_KERNEL(address) (address)
#define WT_VECTOR_KERNEL(x86, arm) (x86)
#define WT_PICK(backend, portable, avx2, avx512, neon)                                             \
    ((backend) == WATTLE_BACKEND_AVX512 ? (avx512)                                                 \
     : (backend) == WATTLE_BACKEND_AVX2 ? (avx2)                                                   \
                                        : (portable))
#elif defined(WT_ARM_KERNELS)
#define WT_HAS_X86_KERNELS 0
#define WT_X86_KERNEL(address) NULL
#define WT_VECTOR_KERNEL(x86, arm) (arm)
#define WT_PICK(backend, portable, avx2, avx512, neon)                                             \
    ((backend) == WATTLE_BACKEND_NEON ? (neon) : (portable))
#else
#define WT_HAS_X86_KERNELS 0
#define WT_X86_KERNEL(address) NULL
#define WT_VECTOR_KERNEL(x86, arm) NULL
#define WT_PICK(backend, portable, avx2, avx512, neon) ((void)(backend), (portable))
#endif

#define WT_IS_VECTOR(backend) WT_PICK(backend, false, true, true, true)

/* wattle_backend_current(), which a build with no choice then need not link. */
WT_INLINE wattle_backend wt_backend(void) {
#if defined(WT_X86_KERNELS) || defined(WT_ARM_KERNELS)
    return wattle_backend_current();
#else
    return WATTLE_BACKEND_PORTABLE;
#endif
}

/* The address of name_portable, name_avx2, name_avx512 or name_neon. The later forms are for
 * kernels that lack some of those: AVX2 then serves AVX-512, and the portable ones NEON.
 * name_vbmi is the AVX-512 table of processors with WT_CPU_VBMI. */
#define WT_KERNELS_FOR(name, backend)                                                              \
    WT_PICK(backend, &name##_portable, &name##_avx2, &name##_avx512, &name##_neon)
#define WT_VBMI_KERNELS_FOR(name, backend)                                                         \
    WT_PICK(backend, &name##_portable, &name##_avx2,                                               \
            wt_cpu_has(WT_CPU_VBMI) ? &name##_vbmi : &name##_avx512, &name##_neon)
#define WT_X86_KERNELS_FOR(name, backend)                                                          \
    WT_PICK(backend, &name##_portable, &name##_avx2, &name##_avx512, &name##_portable)
#define WT_AVX2_KERNELS_FOR(name, backend)                                                         \
    WT_PICK(backend, &name##_portable, &name##_avx2, &name##_avx2, &name##_portable)

#endif
