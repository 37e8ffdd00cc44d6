/* What the one-lane engines share. They are the portable back end, and do the serial work of the
 * others: a message is laid out in bytes and goes to the back end's best one-stream kernel. */
#ifndef WT_MERKLE_KERNELS_SINGLE_H
#define WT_MERKLE_KERNELS_SINGLE_H

#include "hash/sha2.h"
#include "merkle/kernels/engine.h"

/* A message that is padded once, and then hashed any number of times as its bytes change. */
typedef struct wt_single {
    WT_ALIGNED uint8_t bytes[3 * WT_SHA2_MAX_BLOCK];
    wt_sha2_one_fn *compress; /* NULL for SHAKE */
    const void *start;
    size_t start_len; /* bytes that `start` has taken in */
    size_t block_size;
    size_t blocks;
    size_t n;
} wt_single;

/* Clears the bytes. `sha2` is ignored if the key's hash is SHAKE. With a midstate, the bytes follow
 * the block that made it. */
void wt_single_begin(wt_single *message, const wt_merkle_key *key, const wt_sha2_kind *sha2,
                     const struct wt_merkle_midstate *midstate);

/* `len` is at most 256. */
void wt_single_pad(wt_single *message, size_t len);

/* The n bytes of output may lie in the message. */
void wt_single_hash(uint8_t *output, const wt_single *message);

/* The hash of the first `len` bytes, fewer than a block, followed by `tail`; with no padding first.
 */
void wt_single_hash_long(uint8_t *output, wt_single *message, size_t len, const uint8_t *tail,
                         size_t tail_len);

/* With a size that compilers can see, for the common n. */
WT_INLINE void wt_single_copy(uint8_t *to, const void *from, size_t n) {
    if (n == 32) {
        wt_copy(to, from, 32);
    } else if (n == 16) {
        wt_copy(to, from, 16);
    } else {
        wt_copy(to, from, n);
    }
}

#endif
