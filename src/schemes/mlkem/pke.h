/* K-PKE (FIPS 203, section 5), with its hashing handed to the lane scheduler. */
#ifndef WT_SCHEMES_MLKEM_PKE_H
#define WT_SCHEMES_MLKEM_PKE_H

#include "schemes/mlkem/params.h"

/* K-PKE's secrets. The factors come last, so that k of them can be wiped. */
typedef struct wt_mlkem_scratch {
    wt_mlkem_poly sum;
    wt_mlkem_poly term;
    uint8_t noise[2 * WT_MLKEM_MAX_K + 1][64 * 3];
    uint8_t seeds[2 * WT_MLKEM_SEED];
    wt_mlkem_factor factors[WT_MLKEM_MAX_K];
} wt_mlkem_scratch;

/* One operation's surroundings. Matrix rows are sampled in the background, each by its own fan. */
typedef struct wt_mlkem_run {
    wt_lanes lanes;
    wt_mlkem_scratch scratch;
    const wt_mlkem_params *params;
    const wt_mlkem_kernels *kernels;
    wt_fan rows[WT_MLKEM_MAX_K];
    bool sampling; /* whether `rows` are in use */
} wt_mlkem_run;

void wt_mlkem_begin(wt_mlkem_run *run, wattle_scheme scheme);

/* Wipes what the run holds. */
void wt_mlkem_end(wt_mlkem_run *run);

/* An expanded public key is k + 1 rows of k polynomials: the transposed matrix, then t. */
enum { WT_MLKEM_MAX_EXPANDED = (WT_MLKEM_MAX_K + 1) * WT_MLKEM_MAX_K };

/* Decodes t and starts sampling the matrix. False if t is out of range (section 7.2). */
bool wt_mlkem_expand(wt_mlkem_run *run, wt_mlkem_poly *expanded, const uint8_t *ek);

/* Returns nonzero if a coefficient is out of range, which is secret if the vector is. */
uint32_t wt_mlkem_decode_vector(const wt_mlkem_run *run, wt_mlkem_poly *vector,
                                const uint8_t *bytes);

/* Algorithm 13, in room for k * k polynomials. Also gives H(ek), which starts as soon as the first
 * part of ek exists. */
void wt_mlkem_pke_keygen(wt_mlkem_run *run, uint8_t *ek, uint8_t *dk, uint8_t *ek_hash,
                         wt_mlkem_poly *matrix, const uint8_t *d);

/* Algorithm 14. */
void wt_mlkem_encrypt(wt_mlkem_run *run, uint8_t *ciphertext, const wt_mlkem_poly *expanded,
                      const uint8_t *message, const uint8_t *r);

/* Algorithm 15. */
void wt_mlkem_decrypt(wt_mlkem_run *run, uint8_t *message, const wt_mlkem_poly *s,
                      const uint8_t *ciphertext);

#endif
