#define WT_LANES64 2
#include "hash/kernels/keccak_many.h"

const wt_keccak_kernels wt_keccak_armsha3 = WT_KECCAK_PAIR_KERNELS;
