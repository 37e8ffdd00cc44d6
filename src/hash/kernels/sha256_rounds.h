/* wt_sha256_compress() and its steps, on WT_LANES32 blocks at once. */
#ifndef WT_HASH_KERNELS_SHA256_ROUNDS_H
#define WT_HASH_KERNELS_SHA256_ROUNDS_H

#include "base/lanes32.h"
#include "hash/kernels/sha2_constants.h"

#define WT_SHA(name) wt_sha256_##name
#define WT_SHA_WORD uint32_t
#define WT_SHA_LANES wt_lanes32
#define WT_SHA_ROUNDS 64
#define WT_SHA_TERNARY WT_LANES32_TERNARY
#define WT_SHA_LOGIC wt_logic32
#define WT_SIGMA0(x) (wt_rotate_right32(x, 2) ^ wt_rotate_right32(x, 13) ^ wt_rotate_right32(x, 22))
#define WT_SIGMA1(x) (wt_rotate_right32(x, 6) ^ wt_rotate_right32(x, 11) ^ wt_rotate_right32(x, 25))
#define WT_SMALL_SIGMA0(x) (wt_rotate_right32(x, 7) ^ wt_rotate_right32(x, 18) ^ (x) >> 3)
#define WT_SMALL_SIGMA1(x) (wt_rotate_right32(x, 17) ^ wt_rotate_right32(x, 19) ^ (x) >> 10)
#include "hash/kernels/sha2_rounds.h"

#endif
