#include "schemes/mldsa/kernels/encoding_vector.h"

#include "schemes/mldsa/kernels/entries.h"

const wt_mldsa_kernels wt_mldsa_vbmi = WT_MLDSA_AVX512_KERNELS;
