/* The Gram matrix of the secret basis, which is the public key. */
#ifndef WT_SCHEMES_HAWK_GRAM_H
#define WT_SCHEMES_HAWK_GRAM_H

#include "schemes/hawk/params.h"

typedef struct wt_hawk_gram {
    WT_ALIGNED int32_t q00[WT_HAWK_MAX_N];
    int32_t q01[WT_HAWK_MAX_N];
} wt_hawk_gram;

/* Algorithm 13, lines 7 and 19 to 21, for (f, g) and (F, G). False if a coefficient of the matrix
 * is out of range. The matrix is declassified. */
bool wt_hawk_compute_gram(wt_hawk_gram *gram, const wt_hawk_params *params, const int8_t *fg,
                          const int8_t *big_fg);

/* The same, then lines 9, 23 and 24. */
bool wt_hawk_publish(uint8_t *public_key, const wt_hawk_params *params, const int8_t *fg,
                     const int8_t *big_fg);

#endif
