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
    WT_CPU_VAES = 16   /* those on 256 bits */
};

/* A feature counts only if the operating system also saves its registers. */
bool wt_cpu_has(unsigned features);

/* The address of name_portable, name_avx2 or name_avx512, for the current back end. The build
 * defines WT_X86_KERNELS when it compiles the files with those endings; WT_X86_KERNEL is NULL
 * otherwise. WT_AVX2_KERNELS_FOR is for kernels whose AVX2 form serves the AVX-512 back end too. */
#ifdef WT_X86_KERNELS
#define WT_X86_KERNEL(address) (address)
#define WT_KERNELS_FOR(name, backend)                                                              \
    ((backend) == WATTLE_BACKEND_AVX512 ? &name##_avx512                                           \
     : (backend) == WATTLE_BACKEND_AVX2 ? &name##_avx2                                             \
                                        : &name##_portable)
#define WT_AVX2_KERNELS_FOR(name, backend)                                                         \
    ((backend) == WATTLE_BACKEND_PORTABLE ? &name##_portable : &name##_avx2)
#else
#define WT_X86_KERNEL(address) NULL
#define WT_AVX2_KERNELS_FOR(name, backend) WT_KERNELS_FOR(name, backend)
#define WT_KERNELS_FOR(name, backend) ((void)(backend), &name##_portable)
#endif

#endif
