/* One sponge (FIPS 202, Algorithm 8). For several at once, see hash/lanes.h. */
#ifndef WT_HASH_SPONGE_H
#define WT_HASH_SPONGE_H

#include "hash/keccak.h"

/* The rate in bytes, and above it the byte that holds the domain bits and the first padding bit. */
typedef enum wt_sponge_kind {
    WT_SHA3_224 = 0x0600 | 144,
    WT_SHA3_256 = 0x0600 | 136,
    WT_SHA3_384 = 0x0600 | 104,
    WT_SHA3_512 = 0x0600 | 72,
    WT_SHAKE128 = 0x1f00 | 168,
    WT_SHAKE256 = 0x1f00 | 136
} wt_sponge_kind;

enum { WT_SHAKE128_RATE = 168, WT_SHAKE256_RATE = 136 };

typedef struct wt_sponge {
    uint8_t state[WT_KECCAK_BYTES];
    uint8_t rate;
    uint8_t suffix;
    uint8_t position; /* bytes of this block absorbed (below the rate) or squeezed (up to it) */
    bool squeezing;
} wt_sponge;

void wt_sponge_begin(wt_sponge *sponge, wt_sponge_kind kind);

/* Only before the first squeeze. */
void wt_sponge_absorb(wt_sponge *sponge, const void *input, size_t len);
void wt_sponge_squeeze(wt_sponge *sponge, uint8_t *output, size_t len);

/* The three steps in one, wiping the state. */
void wt_sponge_hash(uint8_t *output, size_t output_len, wt_sponge_kind kind, const void *input,
                    size_t input_len);

/* Ends the input. The first output block needs one more permutation. */
WT_INLINE void wt_sponge_pad(wt_sponge *sponge) {
    sponge->state[sponge->position] ^= sponge->suffix;
    sponge->state[sponge->rate - 1] ^= 0x80;
    sponge->position = sponge->rate;
    sponge->squeezing = true;
}

#endif
