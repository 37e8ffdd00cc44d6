/* The Keccak kernels. A state is always 200 bytes in the order of FIPS 202, whichever kernel works
 * on it: samplers read it in place, and a state may change lanes between any two permutations. */
#ifndef WT_HASH_KECCAK_H
#define WT_HASH_KECCAK_H

#include "base/compiler.h"

#include <wattle/backend.h>

enum { WT_KECCAK_BYTES = 200, WT_KECCAK_MAX_LANES = 8 };

typedef struct wt_keccak_kernels {
    wattle_backend backend;
    unsigned lanes;
    unsigned cheap_lanes; /* where more than these take longer; or else `lanes` */
    /* `blocks` times: xors `rate` bytes of input (a multiple of 8, or none) and permutes. */
    void (*absorb)(uint8_t *state, const uint8_t *input, size_t blocks, size_t rate);
    /* Permutes 1 to `lanes` distinct states. */
    void (*permute)(uint8_t *const *states, unsigned count);
    /* Xors `len` bytes of input into part of a state. */
    void (*mix)(uint8_t *state, const uint8_t *input, size_t len);
} wt_keccak_kernels;

extern const uint64_t wt_keccak_constants[24];
extern const wt_keccak_kernels wt_keccak_portable, wt_keccak_avx2, wt_keccak_avx512,
    wt_keccak_full_width;
extern const wt_keccak_kernels wt_keccak_neon, wt_keccak_armsha3;

const wt_keccak_kernels *wt_keccak_current(void);

/* The narrower kernels behind the tables. */
void wt_keccak_absorb_portable(uint8_t *state, const uint8_t *input, size_t blocks, size_t rate);
void wt_keccak_absorb_avx2(uint8_t *state, const uint8_t *input, size_t blocks, size_t rate);
void wt_keccak_absorb_avx512(uint8_t *state, const uint8_t *input, size_t blocks, size_t rate);
void wt_keccak_permute4_avx512(uint8_t *const *states, unsigned count);

#endif
