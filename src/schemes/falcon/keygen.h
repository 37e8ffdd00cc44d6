/* Falcon's secret basis from a seed (NTRUGen, Algorithm 5 of the specification). */
#ifndef WT_FALCON_KEYGEN_H
#define WT_FALCON_KEYGEN_H

#include "base/compiler.h"

enum { WT_FALCON_KEYGEN_SEED_BYTES = 48 };

/* Writes 2^logn coefficients to each of f, g, F and G, for a logn of 9 or 10. They fit the secret
 * key's encoding, f is invertible modulo q, fG - gF = q, and both Gram-Schmidt norms are at most
 * 1.17 sqrt(q), which puts every leaf of the tree in range. */
void wt_falcon_derive_basis(int8_t *f, int8_t *g, int8_t *big_f, int8_t *big_g,
                            const uint8_t seed[WT_FALCON_KEYGEN_SEED_BYTES], unsigned logn);

/* The pair that wt_falcon_derive_basis() tries in that place, before any test. */
void wt_falcon_draw_candidate(int8_t *f, int8_t *g, const uint8_t seed[WT_FALCON_KEYGEN_SEED_BYTES],
                              unsigned logn, uint32_t candidate);

#endif
