/* Secret polynomials modulo q and x^n + 1, for n = 2^logn of 512 or 1024. All of it takes a time
 * that depends only on logn, and wipes its work. Verdicts are declassified. */
#ifndef WT_FALCON_MODQ_H
#define WT_FALCON_MODQ_H

#include "schemes/falcon/params.h"

bool wt_falcon_is_invertible(const int8_t *f, unsigned logn);

/* The public polynomial g / f, in [0, q), for an invertible f. */
void wt_falcon_public_poly(int16_t *h, const int8_t *f, const int8_t *g, unsigned logn);

/* G = gF / f, which solves fG - gF = q modulo q. False if f has no inverse, or if a coefficient of
 * G is outside [-127, 127]. */
bool wt_falcon_complete_basis(int8_t *big_g, const int8_t *f, const int8_t *g, const int8_t *big_f,
                              unsigned logn);

#endif
