/* The steps around the arithmetic that the fast and the lean operations have in common. */
#ifndef WT_SCHEMES_MLDSA_SEEDS_H
#define WT_SCHEMES_MLDSA_SEEDS_H

#include "base/secret.h"
#include "schemes/message.h"
#include "schemes/mldsa/params.h"

enum {
    WT_MLDSA_SEEDS = WT_MLDSA_SEED + WT_MLDSA_HASH + WT_MLDSA_SEED, /* rho, rho', K */
    /* Appendix C allows any limit from 814. Only a key with a forged t0 reaches it. */
    WT_MLDSA_MAX_ATTEMPTS = 1024
};

/* Algorithm 6, line 1. Also puts rho and K into the keys. */
WT_INLINE void wt_mldsa_expand_seed(uint8_t seeds[WT_MLDSA_SEEDS], uint8_t *public_key,
                                    uint8_t *secret_key, const wt_mldsa_params *params,
                                    const uint8_t *seed) {
    wt_copy(seeds, seed, WT_MLDSA_SEED);
    seeds[WT_MLDSA_SEED] = (uint8_t)params->k;
    seeds[WT_MLDSA_SEED + 1] = (uint8_t)params->l;
    wt_sponge_hash(seeds, WT_MLDSA_SEEDS, WT_SHAKE256, seeds,
                   WT_MLDSA_SEED + (params->round3 ? 0 : 2));
    /* rho is part of the public key. */
    wt_declassify(seeds, WT_MLDSA_SEED);
    wt_copy(public_key, seeds, WT_MLDSA_SEED);
    wt_copy(secret_key, seeds, WT_MLDSA_SEED);
    wt_copy(secret_key + WT_MLDSA_K_OFFSET, seeds + WT_MLDSA_SEED + WT_MLDSA_HASH, WT_MLDSA_SEED);
}

/* Algorithm 31. */
WT_INLINE wt_sink wt_mldsa_secret_sink(wt_mldsa_poly *s, const wt_mldsa_params *params,
                                       const wt_mldsa_kernels *kernels) {
    return (wt_sink){s, WT_MLDSA_N, params->eta == 2 ? kernels->sample_eta2 : kernels->sample_eta4};
}

/* All three are zero for every real key. */
WT_INLINE wattle_status wt_mldsa_key_verdict(uint32_t s_excess, uint32_t t0_differs,
                                             uint32_t tr_differs) {
    if (wt_reveal(s_excess) != 0) {
        return WATTLE_ERR_KEY_RANGE;
    }
    if (wt_reveal(t0_differs) != 0) {
        return WATTLE_ERR_KEY_PAIR;
    }
    return wt_reveal(tr_differs) != 0 ? WATTLE_ERR_KEY_HASH : WATTLE_OK;
}

/* K || rnd, which mu follows in the hash to rho''. Deterministic Dilithium has no rnd. Its
 * randomised form only asks for a random rho'', so it is hedged as ML-DSA is. */
WT_INLINE wattle_status wt_mldsa_hedge(uint8_t input[2 * WT_MLDSA_SEED], size_t *len,
                                       const wt_mldsa_params *params, const uint8_t *secret_key,
                                       const wt_randomness *randomness) {
    *len = params->round3 && randomness->deterministic ? WT_MLDSA_SEED : 2 * WT_MLDSA_SEED;
    wt_fill(input + WT_MLDSA_SEED, 0, WT_MLDSA_SEED);
    const wattle_status status =
        randomness->deterministic
            ? WATTLE_OK
            : wt_random_bytes(input + WT_MLDSA_SEED, WT_MLDSA_SEED, randomness);
    if (status == WATTLE_OK) {
        wt_copy(input, secret_key + WT_MLDSA_K_OFFSET, WT_MLDSA_SEED);
    }
    return status;
}

#endif
