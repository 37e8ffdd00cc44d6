/* The hashes and streams under the KEM (FIPS 203, section 4.1). With Keccak they are work for the
 * lanes, and must be waited for. The 90s sets have SHA-2 and AES instead, and do the work at once.
 */
#ifndef WT_SCHEMES_MLKEM_SYMMETRIC_H
#define WT_SCHEMES_MLKEM_SYMMETRIC_H

#include "hash/sha2.h"
#include "schemes/mlkem/run.h"

/* G gives 64 bytes, and the others 32. Kyber's KDF is the function that the standard calls J. */
typedef enum wt_mlkem_function { WT_MLKEM_G, WT_MLKEM_H, WT_MLKEM_J } wt_mlkem_function;

/* The caller wipes one that has seen a secret. */
typedef union wt_mlkem_hash {
    wt_job job;
    struct {
        wt_sha2 state;
        uint8_t *output;
    } sha2;
} wt_mlkem_hash;

/* As their namesakes in hash/lanes.h. `output` may be the input, and each hash is waited for once.
 */
void wt_mlkem_open_hash(wt_mlkem_run *run, wt_mlkem_hash *hash, uint8_t *output,
                        wt_mlkem_function function);
void wt_mlkem_feed_hash(wt_mlkem_run *run, wt_mlkem_hash *hash, const uint8_t *input, size_t len);
void wt_mlkem_close_hash(const wt_mlkem_run *run, wt_mlkem_hash *hash);
void wt_mlkem_wait_hash(wt_mlkem_run *run, wt_mlkem_hash *hash);

/* Opens, feeds and closes. */
void wt_mlkem_start_hash(wt_mlkem_run *run, wt_mlkem_hash *hash, uint8_t *output,
                         wt_mlkem_function function, const uint8_t *input, size_t len);

/* Rows `first` to `end` - 1 of the matrix. Row i is there once run->rows[i] has been waited for. */
void wt_mlkem_start_rows(wt_mlkem_run *run, wt_mlkem_poly *matrix, const uint8_t *rho,
                         unsigned first, unsigned end, bool transposed);

/* PRF(seed, n) for `count` values of n from `first`, into scratch.noise[n]. */
void wt_mlkem_start_noise(wt_mlkem_run *run, wt_fan *fan, const uint8_t *seed, unsigned first,
                          unsigned count, unsigned eta);

#endif
