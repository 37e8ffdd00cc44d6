/* K-PKE (FIPS 203, section 5). */
#ifndef WT_SCHEMES_MLKEM_PKE_H
#define WT_SCHEMES_MLKEM_PKE_H

#include "schemes/mlkem/symmetric.h"

/* An expanded public key is rows of k polynomials: those kept of the transposed matrix, then t. A
 * prepared key keeps them all. */
enum { WT_MLKEM_MAX_EXPANDED = (WT_MLKEM_KEPT_ROWS + 1) * WT_MLKEM_MAX_K };

/* Decodes t and starts sampling the matrix. False if t is out of range (section 7.2). */
bool wt_mlkem_expand(wt_mlkem_run *run, wt_mlkem_poly *expanded, const uint8_t *ek);

/* Returns nonzero if a coefficient is out of range, which is secret if the vector is. */
uint32_t wt_mlkem_decode_vector(const wt_mlkem_run *run, wt_mlkem_poly *vector,
                                const uint8_t *bytes);

/* Algorithm 13, in room for the kept rows. Also gives H(ek), which starts as soon as the first
 * part of ek exists. */
void wt_mlkem_pke_keygen(wt_mlkem_run *run, uint8_t *ek, uint8_t *dk, uint8_t *ek_hash,
                         wt_mlkem_poly *matrix, const uint8_t *d);

/* Algorithm 14. The ciphertext is fed to `hash` as it grows, unless that is NULL. */
void wt_mlkem_encrypt(wt_mlkem_run *run, uint8_t *ciphertext, const wt_mlkem_poly *expanded,
                      const uint8_t *message, const uint8_t *r, wt_mlkem_hash *hash);

/* Algorithm 15. */
void wt_mlkem_decrypt(wt_mlkem_run *run, uint8_t *message, const wt_mlkem_poly *s,
                      const uint8_t *ciphertext);

#endif
