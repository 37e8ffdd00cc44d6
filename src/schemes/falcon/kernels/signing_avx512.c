/* The sampler's integers fill 512 bits. The tree's small nodes have no use for more than a quad. */
#include "schemes/falcon/kernels/fpu.h"

#if WT_NATIVE_FLOAT
#define WT_LANES32 16
#include "schemes/falcon/kernels/quad_vector.h"

#include "schemes/falcon/kernels/walk.h"

const wt_falcon_signing wt_falcon_signing_avx512 = SIGNING_ENTRIES;
#endif
