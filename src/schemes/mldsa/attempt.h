/* One pass through the loop of Algorithm 7, in its three stages. An attempt is as secret as the
 * key, and its mask must meet only one message. */
#ifndef WT_SCHEMES_MLDSA_ATTEMPT_H
#define WT_SCHEMES_MLDSA_ATTEMPT_H

#include "schemes/mldsa/challenge.h"
#include "schemes/mldsa/run.h"

/* The key, as signing uses it. */
typedef struct wt_mldsa_signer {
    const wt_mldsa_poly *matrix;
    bool sampling; /* whether the matrix's rows still have to be waited for */
    const wt_mldsa_small *s;
    const wt_mldsa_poly *t0; /* transformed, or NULL to take it from the secret key */
    const uint8_t *secret_key;
} wt_mldsa_signer;

typedef struct wt_mldsa_attempt {
    wt_job hash;
    const uint8_t *mask; /* y, packed */
    uint8_t commitment[WT_MLDSA_HASH];
    wt_mldsa_draws draws;
    uint8_t transcript[WT_MLDSA_HASH + WT_MLDSA_MAX_W1]; /* mu, then w1 */
    wt_mldsa_poly w0[WT_MLDSA_MAX_K];                    /* last, so that k of them can be wiped */
} wt_mldsa_attempt;

/* Room for the stages' secrets, which the caller wipes once after all attempts. */
typedef struct wt_mldsa_scratch {
    wt_mldsa_hint hints[WT_MLDSA_MAX_K];
    wt_mldsa_poly product;
    wt_mldsa_poly t0;
    wt_mldsa_poly vector[WT_MLDSA_MAX_L]; /* last, so that l of them can be wiped */
} wt_mldsa_scratch;

/* From the mask, w = A * y, decomposed. This does not depend on the message. */
void wt_mldsa_commit(wt_mldsa_run *run, wt_mldsa_attempt *attempt, wt_mldsa_scratch *scratch,
                     const wt_mldsa_signer *signer);

/* The commitment hashes and challenges of `count` attempts, side by side. */
void wt_mldsa_challenge_all(wt_mldsa_run *run, wt_mldsa_attempt *attempts, size_t count,
                            const uint8_t *mu);

/* An attempt that has met its challenge, wherever its parts lie. */
typedef struct wt_mldsa_trial {
    const wt_mldsa_params *params;
    const wt_mldsa_kernels *kernels;
    const uint8_t *commitment;
    const wt_mldsa_draws *draws;
    const uint8_t *mask;
    const uint8_t *w1;
    const uint8_t *packed_w0; /* like the mask; NULL if w0 is filled in already */
    wt_mldsa_poly *w0;        /* k of them, which the tests overwrite */
} wt_mldsa_trial;

WT_INLINE wt_mldsa_trial wt_mldsa_trial_of(const wt_mldsa_run *run, wt_mldsa_attempt *attempt) {
    return (wt_mldsa_trial){.params = run->params,
                            .kernels = run->kernels,
                            .commitment = attempt->commitment,
                            .draws = &attempt->draws,
                            .mask = attempt->mask,
                            .w1 = attempt->transcript + WT_MLDSA_HASH,
                            .w0 = attempt->w0};
}

/* The rejection tests. If they all pass it writes the signature, and otherwise nothing. */
bool wt_mldsa_respond(uint8_t *signature, const wt_mldsa_trial *trial, wt_mldsa_scratch *scratch,
                      const wt_mldsa_signer *signer);

#endif
