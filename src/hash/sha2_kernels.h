/* The SHA-2 kernels. A state is eight words in the processor's byte order, whichever kernel works
 * on it, so it may change lanes or back ends between any two blocks. */
#ifndef WT_HASH_SHA2_KERNELS_H
#define WT_HASH_SHA2_KERNELS_H

#include "base/compiler.h"

enum { WT_SHA2_MAX_LANES = 16 };

typedef union wt_sha2_state {
    uint32_t narrow[8]; /* SHA-224 and SHA-256 */
    uint64_t wide[8];   /* the others */
} wt_sha2_state;

/* Compresses whole blocks, which may have any alignment. */
typedef void wt_sha2_one_fn(wt_sha2_state *state, const uint8_t *input, size_t blocks);

/* The same for 2 to `lanes` states, each with an input of its own. */
typedef void wt_sha2_many_fn(wt_sha2_state *states, const uint8_t *const *inputs, unsigned count,
                             size_t blocks);

typedef struct wt_sha2_kernels {
    unsigned lanes;
    wt_sha2_one_fn *one;
    wt_sha2_many_fn *many; /* NULL with one lane */
} wt_sha2_kernels;

extern const wt_sha2_kernels wt_sha256_portable, wt_sha256_avx2, wt_sha256_avx512, wt_sha256_neon;
extern const wt_sha2_kernels wt_sha512_portable, wt_sha512_avx2, wt_sha512_avx512;

/* What the vector back ends use instead on a processor with the SHA instructions. */
extern const wt_sha2_kernels wt_sha256_shani_avx2, wt_sha256_shani_avx512, wt_sha256_armsha2;

/* The pieces that those tables share. */
wt_sha2_one_fn wt_sha256_one_portable, wt_sha256_one_shani, wt_sha256_scalar_avx2,
    wt_sha512_scalar_avx2;
wt_sha2_many_fn wt_sha256_many_shani; /* any count */

/* The rounds of one block in general registers. Round t adds addends[t * stride]. */
void wt_sha256_scheduled_avx2(uint32_t state[8], const uint32_t *addends, size_t stride);
void wt_sha512_scheduled_avx2(uint64_t state[8], const uint64_t *addends, size_t stride);

#endif
