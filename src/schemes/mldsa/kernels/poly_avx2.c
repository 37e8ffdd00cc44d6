#include "schemes/mldsa/kernels/encoding_vector.h"

#include "schemes/mldsa/kernels/entries.h"

const wt_mldsa_kernels wt_mldsa_avx2 = WT_MLDSA_KERNELS(WATTLE_BACKEND_AVX2, 1);
