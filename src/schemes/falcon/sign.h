/* Signing (Algorithm 10).
 *
 * Two different samples for one salt and message would give away a short vector of the lattice. So
 * all fresh randomness is drawn before the message, and the signature is a function of the draft
 * and the message. A draft that is finished twice, in a forked process or from restored memory,
 * then gives the very same signature, or an independent one for another message. */
#ifndef WT_FALCON_SIGN_H
#define WT_FALCON_SIGN_H

#include "schemes/falcon/poly.h"
#include "schemes/family.h"

enum {
    WT_FALCON_RANDOM_BYTES = 48,
    WT_FALCON_SECRET_BYTES = 48,
    /* This many coefficients name a point as well as SHAKE256's capacity can. */
    WT_FALCON_NAMING_COEFFICIENTS = 40,
    WT_FALCON_SAMPLER_SEED_BYTES = WT_FALCON_SECRET_BYTES + 2 * WT_FALCON_NAMING_COEFFICIENTS
};

typedef struct wt_falcon_draft {
    wt_sponge sponge; /* absorbs the message */
    /* The salt, then the sampler's seed: a secret, and the start of the point. They are made in
     * place, because a compiler may leave a copy of what is copied. */
    uint8_t bytes[WT_FALCON_SALT_BYTES + WT_FALCON_SAMPLER_SEED_BYTES];
} wt_falcon_draft;

wattle_status wt_falcon_sign_begin(wt_falcon_draft *draft, const wt_key *key,
                                   const wt_randomness *randomness);

/* Wipes the draft. */
wattle_status wt_falcon_sign_finish(wt_falcon_draft *draft, uint8_t *signature,
                                    size_t *signature_len, const wt_key *key);

wattle_status wt_falcon_sign(uint8_t *signature, size_t *signature_len, const wt_key *key,
                             const wt_message *message, const wt_randomness *randomness);

#endif
