/* One attempt at a signature, from its mask on. */
#ifndef WT_SCHEMES_HAETAE_ATTEMPT_H
#define WT_SCHEMES_HAETAE_ATTEMPT_H

#include "schemes/haetae/challenge.h"
#include "schemes/haetae/matrix.h"
#include "schemes/haetae/signature.h"
#include "schemes/haetae/signing.h"

typedef struct wt_haetae_attempt {
    wt_haetae_challenge challenge;         /* mu stays in it from one attempt to the next */
    wt_haetae_poly y[WT_HAETAE_MAX_POLYS]; /* and later z */
    wt_haetae_poly w[WT_HAETAE_MAX_K];
    union {
        wt_haetae_poly transforms[WT_HAETAE_MAX_L];
        wt_haetae_coded coded;
    } scratch;
    uint8_t parity[WT_HAETAE_N];
    /* The first bit is the sign of c * s. The second rejects half of the responses that either sign
     * could have given. */
    uint8_t coins;
} wt_haetae_attempt;

/* Makes w from y, and starts the hash of the challenge. */
void wt_haetae_commit(wt_haetae_run *run, wt_haetae_attempt *attempt,
                      const wt_haetae_entry *matrix);

/* Makes z, once the challenge and the coins are there. False if it is rejected. */
bool wt_haetae_respond(wt_haetae_attempt *attempt, const wt_haetae_shifts *s,
                       const wt_haetae_params *params);

/* False if z has no encoding that fits. */
bool wt_haetae_write_signature(uint8_t *signature, wt_haetae_attempt *attempt,
                               const wt_haetae_params *params);

#endif
