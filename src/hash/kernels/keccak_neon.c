#define WT_LANES64 2
#include "hash/kernels/keccak_pair.h"

const wt_keccak_kernels wt_keccak_neon = WT_KECCAK_PAIR_KERNELS;
