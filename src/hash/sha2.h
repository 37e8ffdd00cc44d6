/* One stream of SHA-2 (FIPS 180-4), and its kernels. For several at once, see hash/many.h. */
#ifndef WT_HASH_SHA2_H
#define WT_HASH_SHA2_H

#include "base/compiler.h"

enum { WT_SHA2_MAX_LANES = 16 };

/* Eight words in the processor's byte order, whichever kernel works on them, so a state may change
 * lanes or back ends between any two blocks. */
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
    wt_sha2_one_fn *one;
} wt_sha2_kernels;

/* Apart from those, so that a program that hashes one stream at a time links none of these. */
typedef struct wt_sha2_lanes {
    unsigned lanes;
    wt_sha2_many_fn *many; /* NULL with one lane */
} wt_sha2_lanes;

extern const wt_sha2_kernels wt_sha256_portable, wt_sha256_avx2, wt_sha256_avx512,
    wt_sha512_portable, wt_sha512_avx2, wt_sha512_avx512;
extern const wt_sha2_lanes wt_sha256_lanes_avx2, wt_sha256_lanes_avx512, wt_sha256_lanes_neon,
    wt_sha512_lanes_avx2, wt_sha512_lanes_avx512;

/* What the vector back ends use instead on a processor with the SHA instructions. */
extern const wt_sha2_kernels wt_sha256_shani, wt_sha256_armsha2;
extern const wt_sha2_lanes wt_sha256_lanes_shani, wt_sha256_lanes_shani_avx512,
    wt_sha256_lanes_armsha2;

/* The pieces that those tables share. */
wt_sha2_one_fn wt_sha256_scalar_avx2, wt_sha512_scalar_avx2;
wt_sha2_many_fn wt_sha256_many_shani; /* any count */

/* The rounds of one block in general registers. Round t adds addends[t * stride]. */
void wt_sha256_scheduled_avx2(uint32_t state[8], const uint32_t *addends, size_t stride);
void wt_sha512_scheduled_avx2(uint64_t state[8], const uint64_t *addends, size_t stride);

/* A program links only the kernels of the kinds that it names. */
typedef struct wt_sha2_kind {
    const wt_sha2_kernels *(*kernels)(void); /* for the current back end */
    const void *initial;                     /* eight words */
    uint8_t block_size;                      /* 16 words: 64 or 128 bytes */
    uint8_t digest_size;
} wt_sha2_kind;

extern const wt_sha2_kind wt_sha224, wt_sha256;
extern const wt_sha2_kind wt_sha384, wt_sha512, wt_sha512_224, wt_sha512_256;

enum { WT_SHA2_MAX_BLOCK = 128, WT_SHA2_MAX_DIGEST = 64 };

/* May be copied. After whole blocks, `state` is the midstate from which a kernel can go on. */
typedef struct wt_sha2 {
    wt_sha2_state state;
    uint8_t pending[WT_SHA2_MAX_BLOCK];
    uint64_t length; /* in bytes, and for SHA-224 and SHA-256 below 2^61 */
    const wt_sha2_kind *kind;
} wt_sha2;

void wt_sha2_begin(wt_sha2 *hash, const wt_sha2_kind *kind);
void wt_sha2_update(wt_sha2 *hash, const void *input, size_t len);

/* Writes the first digest_len bytes of the digest, and wipes `hash`. */
void wt_sha2_finish(wt_sha2 *hash, uint8_t *digest, size_t digest_len);

/* The three steps in one. `digest` may overlap `input`. */
void wt_sha2_hash(uint8_t *digest, size_t digest_len, const wt_sha2_kind *kind, const void *input,
                  size_t input_len);

/* What follows is for code that calls the kernels itself. */

/* Whole blocks in `length` bytes, and the bytes left over, without a division instruction. */
WT_INLINE size_t wt_sha2_blocks(const wt_sha2_kind *kind, size_t length) {
    return length >> (kind->block_size == 64 ? 6 : 7);
}

WT_INLINE size_t wt_sha2_remainder(const wt_sha2_kind *kind, uint64_t length) {
    return (size_t)length & (kind->block_size - 1U);
}

WT_INLINE void wt_sha2_start(wt_sha2_state *state, const wt_sha2_kind *kind) {
    if (kind->block_size == 64) {
        wt_copy(state->narrow, kind->initial, sizeof state->narrow);
    } else {
        wt_copy(state->wide, kind->initial, sizeof state->wide);
    }
}

/* Pads a message of `length` bytes (section 5.1), whose incomplete last block is at the start of
 * `tail`. Returns how many blocks `tail` then holds, 1 or 2. */
size_t wt_sha2_pad(uint8_t tail[2 * WT_SHA2_MAX_BLOCK], const wt_sha2_kind *kind, uint64_t length);

/* The first digest_len bytes of a state, big-endian. */
void wt_sha2_output(uint8_t *digest, size_t digest_len, const wt_sha2_kind *kind,
                    const wt_sha2_state *state);

#endif
