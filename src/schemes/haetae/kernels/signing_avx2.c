#include "schemes/haetae/kernels/signing_vector.h"

const wt_haetae_signing_kernels wt_haetae_signing_avx2 =
    WT_HAETAE_SIGNING_KERNELS(WATTLE_BACKEND_AVX2);
