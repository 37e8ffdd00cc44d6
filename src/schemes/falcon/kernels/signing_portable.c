#include "schemes/falcon/kernels/fpu.h"

#if WT_NATIVE_FLOAT
/* Every x86-64 and AArch64 processor has four lanes for the sampler's integers. */
#if defined(WT_X86_KERNELS) || defined(WT_ARM_KERNELS)
#define WT_LANES32 4
#endif
#include "schemes/falcon/kernels/quad_portable.h"

#include "schemes/falcon/kernels/walk.h"

const wt_falcon_signing wt_falcon_signing_portable = SIGNING_ENTRIES;
#endif
