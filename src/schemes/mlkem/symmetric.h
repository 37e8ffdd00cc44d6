/* The hashes and streams under the KEM (FIPS 203, section 4.1). With Keccak they are work for the
 * lanes. The 90s sets have SHA-2 and AES instead, but are waited for in the same way. */
#ifndef WT_SCHEMES_MLKEM_SYMMETRIC_H
#define WT_SCHEMES_MLKEM_SYMMETRIC_H

#include "hash/sha2.h"
#include "schemes/mlkem/run.h"

/* G gives 64 bytes, and the others 32. Kyber's KDF is the function that the standard calls J. */
typedef enum wt_mlkem_function { WT_MLKEM_G, WT_MLKEM_H, WT_MLKEM_J } wt_mlkem_function;

/* A hash of the 90s sets. */
typedef struct wt_mlkem_sha2 {
    wt_sha2_state state;
    const wt_sha2_kind *kind;
    wt_sha2_one_fn *compress;
    uint8_t *output;
    const uint8_t *input;
    size_t len;
    size_t hashed;
} wt_mlkem_sha2;

/* The caller wipes one that has seen a secret. */
typedef union wt_mlkem_hash {
    wt_job job;
    wt_mlkem_sha2 sha2;
} wt_mlkem_hash;

/* As their namesakes in hash/lanes.h. `output` may be the input, and each hash is waited for once.
 * In the 90s sets each piece must continue the one before it in memory. */
void wt_mlkem_open_hash(wt_mlkem_run *run, wt_mlkem_hash *hash, uint8_t *output,
                        wt_mlkem_function function);
void wt_mlkem_feed_hash(wt_mlkem_run *run, wt_mlkem_hash *hash, const uint8_t *input, size_t len);
void wt_mlkem_wait_hash(wt_mlkem_run *run, wt_mlkem_hash *hash);

/* Hashes up to `most` of the whole blocks that have been fed. */
void wt_mlkem_sha2_advance(wt_mlkem_sha2 *sha2, size_t most);

/* Before a kernel. The SHA instructions mostly wait for each other, so the kernel runs in the
 * shadow of one block of the latest 90s hash. */
WT_INLINE void wt_mlkem_overlap(const wt_mlkem_run *run) {
    if (run->background != NULL) {
        wt_mlkem_sha2_advance(run->background, 1);
    }
}

/* Opens, feeds and closes. */
void wt_mlkem_start_hash(wt_mlkem_run *run, wt_mlkem_hash *hash, uint8_t *output,
                         wt_mlkem_function function, const uint8_t *input, size_t len);

/* Rows `first` to `end` - 1 of the matrix. `rho` must stay until they have been waited for. */
void wt_mlkem_start_rows(wt_mlkem_run *run, wt_mlkem_poly *matrix, const uint8_t *rho,
                         unsigned first, unsigned end, bool transposed);

/* With one row kept, this replaces the one before. */
const wt_mlkem_poly *wt_mlkem_wait_row(wt_mlkem_run *run, unsigned i);

/* PRF(seed, n) into scratch.noise[n]: the first fan has `wide` values of n from zero for eta1, and
 * the second the next `narrow` for eta2. */
void wt_mlkem_start_noise(wt_mlkem_run *run, wt_fan fans[2], const uint8_t *seed, unsigned wide,
                          unsigned narrow);

#endif
