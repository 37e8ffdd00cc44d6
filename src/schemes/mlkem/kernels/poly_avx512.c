#include "schemes/mlkem/kernels/poly_vector.h"

const wt_mlkem_kernels wt_mlkem_avx512 = WT_MLKEM_KERNELS(WATTLE_BACKEND_AVX512);
