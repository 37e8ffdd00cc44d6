/* One set of names for SHA-256 and SHA-512, so that the kernels over byte blocks are written once.
 * Define WT_SHA2_BITS (256 or 512), and WT_LANES32 or WT_LANES64 to match, first. */
#ifndef WT_HASH_KERNELS_SHA2_WORDS_H
#define WT_HASH_KERNELS_SHA2_WORDS_H

#include "hash/sha2_kernels.h"

#if defined(WT_SHA2_BITS) && WT_SHA2_BITS == 512
#include "hash/kernels/sha512_rounds.h"
typedef uint64_t wt_sha2_word;
typedef wt_lanes64 wt_sha2_lanes;
enum { WT_SHA2_LANES = WT_LANES64, WT_SHA2_ROUNDS = 80, WT_SHA2_BLOCK = 128 };
#define WT_SHA2(name) wt_sha512_##name
#define WT_SHA2_WORDS(state) ((state)->wide)
#define WT_SHA2_LOAD wt_load_be64
#define WT_SHA2_TRANSPOSE wt_transpose64
#else
#include "hash/kernels/sha256_rounds.h"
typedef uint32_t wt_sha2_word;
typedef wt_lanes32 wt_sha2_lanes;
enum { WT_SHA2_LANES = WT_LANES32, WT_SHA2_ROUNDS = 64, WT_SHA2_BLOCK = 64 };
#define WT_SHA2(name) wt_sha256_##name
#define WT_SHA2_WORDS(state) ((state)->narrow)
#define WT_SHA2_LOAD wt_load_be32
#define WT_SHA2_TRANSPOSE wt_transpose32
#endif

#endif
