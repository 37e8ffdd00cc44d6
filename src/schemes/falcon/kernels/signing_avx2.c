#include "schemes/falcon/kernels/fpu.h"

#if WT_NATIVE_FLOAT
#define WT_LANES32 8
#include "schemes/falcon/kernels/quad_vector.h"

#include "schemes/falcon/kernels/walk.h"

const wt_falcon_signing wt_falcon_signing_avx2 = SIGNING_ENTRIES;
#endif
