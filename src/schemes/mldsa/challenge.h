/* The challenge (FIPS 204, Algorithm 29). It is public, so all of this takes variable time. */
#ifndef WT_SCHEMES_MLDSA_CHALLENGE_H
#define WT_SCHEMES_MLDSA_CHALLENGE_H

#include "schemes/mldsa/params.h"

/* What the algorithm draws: the signs, and the position j of each step. */
typedef struct wt_mldsa_draws {
    uint64_t signs;
    uint8_t positions[WT_MLDSA_MAX_TAU];
    unsigned tau;
} wt_mldsa_draws;

/* The sink for SHAKE256 of the commitment hash. */
wt_sink wt_mldsa_draws_sink(wt_mldsa_draws *draws, unsigned tau);

void wt_mldsa_challenge_from(wt_mldsa_challenge *challenge, const wt_mldsa_draws *draws);

/* sign * c, for a sign of 1 or -1. */
void wt_mldsa_challenge_poly(wt_mldsa_poly *p, const wt_mldsa_challenge *challenge, int32_t sign);

#endif
