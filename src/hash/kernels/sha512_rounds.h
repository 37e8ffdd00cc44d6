/* wt_sha512_compress() and its steps, on WT_LANES64 blocks at once. */
#ifndef WT_HASH_KERNELS_SHA512_ROUNDS_H
#define WT_HASH_KERNELS_SHA512_ROUNDS_H

#include "base/lanes64.h"
#include "hash/kernels/sha2_constants.h"

/* To the right. Without intrinsics where there is a rotation to find, so that constants fold. */
WT_INLINE wt_lanes64 wt_sha512_rotate(wt_lanes64 a, unsigned bits) {
#if WT_LANES64_TERNARY
    return a >> bits | a << (64 - bits);
#else
    return wt_rotate64(a, 64 - bits);
#endif
}

#define WT_SHA(name) wt_sha512_##name
#define WT_SHA_WORD uint64_t
#define WT_SHA_LANES wt_lanes64
#define WT_SHA_ROUNDS 80
#define WT_SHA_TERNARY WT_LANES64_TERNARY
#define WT_SHA_LOGIC wt_logic64
#define WT_SIGMA0(x) (wt_sha512_rotate(x, 28) ^ wt_sha512_rotate(x, 34) ^ wt_sha512_rotate(x, 39))
#define WT_SIGMA1(x) (wt_sha512_rotate(x, 14) ^ wt_sha512_rotate(x, 18) ^ wt_sha512_rotate(x, 41))
#define WT_SMALL_SIGMA0(x) (wt_sha512_rotate(x, 1) ^ wt_sha512_rotate(x, 8) ^ (x) >> 7)
#define WT_SMALL_SIGMA1(x) (wt_sha512_rotate(x, 19) ^ wt_sha512_rotate(x, 61) ^ (x) >> 6)
#include "hash/kernels/sha2_rounds.h"

#endif
