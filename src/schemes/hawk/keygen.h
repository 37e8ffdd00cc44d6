/* The steps of Algorithm 13. */
#ifndef WT_SCHEMES_HAWK_KEYGEN_H
#define WT_SCHEMES_HAWK_KEYGEN_H

#include "schemes/hawk/params.h"

typedef struct wt_hawk_solution {
    WT_ALIGNED int8_t fg[2 * WT_HAWK_MAX_N];
    int8_t big_fg[2 * WT_HAWK_MAX_N];
} wt_hawk_solution;

/* Lines 2 to 17, but for 9. `most_dual_norm` stands for beta_0 * 2^32. */
bool wt_hawk_solve(wt_hawk_solution *s, const wt_hawk_params *params, const uint8_t *seed,
                   uint32_t most_dual_norm);

/* Makes the rest of the secret key from the seed at its start. False where line 1 would repeat. */
bool wt_hawk_try_seed(uint8_t *public_key, uint8_t *secret_key, const wt_hawk_params *params);

#endif
