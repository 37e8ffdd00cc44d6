/* Keccak and SHA-256 in the lanes of NEON. */
#define WT_LANES32 4
#define WT_LANES64 2
#include "hash/kernels/keccak_many.h"

#define WT_SHA2_BITS 256
#include "hash/kernels/sha2_blocks.h"

const wt_keccak_kernels wt_keccak_neon = WT_KECCAK_PAIR_KERNELS;
const wt_sha2_lanes wt_sha256_lanes_neon = {4, wt_sha256_many};
