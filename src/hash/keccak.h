/* The Keccak kernels. A state is always 200 bytes in the order of FIPS 202, whichever kernel works
 * on it: samplers read it in place, and a state may change lanes between any two permutations. */
#ifndef WT_HASH_KECCAK_H
#define WT_HASH_KECCAK_H

#include "base/cpu.h"

#include <wattle/backend.h>

enum {
    WT_KECCAK_BYTES = 200,
    WT_KECCAK_MAX_LANES = 8,
    WT_KECCAK_MAX_SQUEEZED = WT_HAS_X86_KERNELS ? 16 : WT_KECCAK_MAX_LANES
};

typedef struct wt_keccak_place {
    WT_ALIGNED uint8_t state[WT_KECCAK_BYTES];
} wt_keccak_place;

/* States that only squeeze, at one rate. They lie in some of the WT_KECCAK_MAX_SQUEEZED `places`,
 * which the kernel may overwrite with secrets. After each permutation the first `rate` bytes of
 * each state are up to date, and `read` says whether to go on. At the end all bytes are. */
typedef struct wt_squeezing {
    wt_keccak_place *places;
    uint8_t *const *states;
    unsigned count;
    size_t rate;
    bool (*read)(void *reader);
    void *reader;
} wt_squeezing;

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
    /* Optional: a wider kernel, which pays when nearly all of its lanes work. It takes 4 KiB more
     * of stack than the others, and wipes that. */
    void (*squeeze)(const wt_squeezing *work);
} wt_keccak_kernels;

/* FIPS 202, Algorithms 5 and 6. A test derives them again from the shift register. */
/* clang-format off */
#define WT_KECCAK_CONSTANTS(X) \
    X(0x0000000000000001) X(0x0000000000008082) X(0x800000000000808a) X(0x8000000080008000) \
    X(0x000000000000808b) X(0x0000000080000001) X(0x8000000080008081) X(0x8000000000008009) \
    X(0x000000000000008a) X(0x0000000000000088) X(0x0000000080008009) X(0x000000008000000a) \
    X(0x000000008000808b) X(0x800000000000008b) X(0x8000000000008089) X(0x8000000000008003) \
    X(0x8000000000008002) X(0x8000000000000080) X(0x000000000000800a) X(0x800000008000000a) \
    X(0x8000000080008081) X(0x8000000000008080) X(0x0000000080000001) X(0x8000000080008008)
/* clang-format on */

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
