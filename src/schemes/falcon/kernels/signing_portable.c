#include "schemes/falcon/kernels/fpu.h"

#if WT_NATIVE_FLOAT
#include "schemes/falcon/kernels/quad_portable.h"

#include "schemes/falcon/kernels/walk.h"

const wt_falcon_signing wt_falcon_signing_portable = SIGNING_ENTRIES;
#endif
