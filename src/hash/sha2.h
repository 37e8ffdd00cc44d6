/* One stream of SHA-2 (FIPS 180-4). For several at once, see hash/many.h. */
#ifndef WT_HASH_SHA2_H
#define WT_HASH_SHA2_H

#include "hash/sha2_kernels.h"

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
