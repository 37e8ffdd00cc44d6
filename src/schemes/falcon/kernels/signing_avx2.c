#include "schemes/falcon/kernels/fpu.h"

#if WT_NATIVE_FLOAT
#define WT_LANES32 8
#include "schemes/falcon/kernels/quad_avx2.h"

#include "schemes/falcon/kernels/signing_entries.h"

const wt_falcon_signing wt_falcon_signing_avx2 = SIGNING_ENTRIES;
#endif
