/* Sixteen Keccak states on AVX2, sliced so that a rotation is one byte shuffle at most, where whole
 * words need two shifts and an or.
 *
 * A word of all the states is four vectors, its slices. In each half of slice k, byte j holds bit
 * 4j + k of eight states. So a rotation by r takes slice k to slice (k + r) mod 4, and turns the
 * bytes of each half by (k + r) / 4. */
#ifndef WT_HASH_KERNELS_KECCAK_SLICED_H
#define WT_HASH_KERNELS_KECCAK_SLICED_H

#include "hash/keccak.h"

#include <immintrin.h>

enum { WT_SLICED_LANES = 16, WT_SLICES = 4 };

typedef uint64_t wt_slice_bits __attribute__((vector_size(32)));

typedef struct wt_sliced_word {
    wt_slice_bits slices[WT_SLICES];
} wt_sliced_word;

/* Rounds go from one of these to another. */
typedef struct wt_sliced_side {
    wt_sliced_word words[25];
    wt_sliced_word effects[5]; /* of theta, on each column */
} wt_sliced_side;

/* Permutes state->words, with `other` to work in. With `first_row`, only words 0 to 4 come out
 * right. */
void wt_sliced_permute(wt_sliced_side *state, wt_sliced_side *other, bool first_row);

/* `len` bytes (16 or more, a multiple of 8) from `offset` in each of sixteen buffers. */
void wt_sliced_load(wt_sliced_word *words, const void *const *sources, size_t offset, size_t len);
void wt_sliced_store(uint8_t *const *targets, size_t offset, const wt_sliced_word *words,
                     size_t len);

/* The same from states that lie four to a vector: `count` words, rounded up to an even number. */
void wt_sliced_gather(wt_sliced_word *words, wt_slice_bits quarters[4][25], size_t count);

/* A wt_keccak_kernels' squeeze(). */
void wt_sliced_squeeze(const wt_squeezing *work);

#endif
