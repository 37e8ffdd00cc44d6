#include "schemes/hawk/keygen.h"

#include "base/secret.h"
#include "ntru/solve.h"
#include "schemes/hawk/basis.h"
#include "schemes/hawk/calls.h"
#include "schemes/hawk/gram.h"
#include "schemes/hawk/hashes.h"

/* Lines 3 to 5. The upper bound is the solver's, and that of q00's constant term. */
static bool is_odd_and_long(const wt_hawk_params *params, const int8_t *fg) {
    const size_t n = wt_hawk_degree(params);
    int32_t sums[2] = {0, 0};
    uint32_t norm = 0;
    for (size_t k = 0; k < 2; k++) {
        for (size_t i = 0; i < n; i++) {
            const int16_t coefficient = (int16_t)fg[k * n + i];
            sums[k] += coefficient;
            norm += (uint32_t)(coefficient * coefficient);
        }
    }
    const uint32_t outside = ((norm - params->least_key_norm) | (INT16_MAX - norm)) >> 31;
    /* It holds for every key, and a seed that fails is never used. */
    return wt_reveal((uint32_t)(sums[0] & sums[1] & 1) & ~outside) != 0;
}

bool wt_hawk_solve(wt_hawk_solution *s, const wt_hawk_params *params, const uint8_t *seed,
                   uint32_t most_dual_norm) {
    const size_t n = wt_hawk_degree(params);
    wt_hawk_sample_fg(s->fg, params, seed);
    return is_odd_and_long(params, s->fg) &&
           wt_ntru_dual_norm_within(s->fg, s->fg + n, params->logn,
                                    (uint64_t)most_dual_norm << 16) &&
           wt_ntru_solve(s->big_fg, s->big_fg + n, s->fg, s->fg + n, params->logn, 1);
}

bool wt_hawk_try_seed(uint8_t *public_key, uint8_t *secret_key, const wt_hawk_params *params) {
    wt_hawk_solution s;
    const bool found = wt_hawk_solve(&s, params, secret_key, params->most_dual_norm) &&
                       wt_hawk_publish(public_key, params, s.fg, s.big_fg);
    if (found) {
        wt_hawk_parities(secret_key + params->seed_size, s.big_fg, 2 * wt_hawk_degree(params));
        wt_hawk_hash_key(secret_key + wt_hawk_key_hash_offset(params), params, public_key);
    }
    wt_wipe(&s, sizeof s);
    wt_wipe_stack();
    return found;
}

/* Where the specification draws a new seed, the next one is the hash of the last. */
wattle_status wt_hawk_keygen(uint8_t *public_key, uint8_t *secret_key, wattle_scheme scheme,
                             const uint8_t *seed) {
    const wt_hawk_params *params = wt_hawk_params_of(scheme);
    wt_copy(secret_key, seed, params->seed_size);
    while (!wt_hawk_try_seed(public_key, secret_key, params)) {
        wt_sponge_hash(secret_key, params->seed_size, WT_SHAKE256, secret_key, params->seed_size);
    }
    return WATTLE_OK;
}
