#include "schemes/slhdsa/keys.h"

#include "base/secret.h"
#include "merkle/sign.h"
#include "schemes/slhdsa/digest.h"

static void compute_public(uint8_t *public_key, const wt_slh_params *params, const uint8_t *seed) {
    const size_t n = params->n;
    wt_copy(public_key, seed + 2 * n, n);
    /* PK.seed and PK.root are the public key. */
    wt_declassify(public_key, n);
    wt_merkle_key key;
    wt_merkle_key_slh(&key, params->hash, params->n, public_key, seed);
    const wt_merkle_tree top = wt_slh_tree(&key, params->layers - 1, 0);
    const wt_merkle_subtree whole = {
        .tree = &top, .height = params->height, .root = public_key + n};
    wt_merkle_build(&whole, 1);
    wt_declassify(public_key + n, n);
    wt_wipe(&key, sizeof key);
}

wattle_status wt_slh_keygen(uint8_t *public_key, uint8_t *secret_key, wattle_scheme scheme,
                            const uint8_t *seed) {
    const wt_slh_params *params = wt_slh_params_of(scheme);
    const size_t n = params->n;
    compute_public(public_key, params, seed);
    wt_copy(secret_key, seed, 2 * n);
    wt_copy(secret_key + 2 * n, public_key, 2 * n);
    return WATTLE_OK;
}

void wt_slh_extract_public(uint8_t *public_key, const wt_slh_params *params,
                           const uint8_t *secret_key) {
    wt_copy(public_key, wt_slh_public_key(params, secret_key), (size_t)2 * params->n);
    /* It is the public key. */
    wt_declassify(public_key, (size_t)2 * params->n);
}

wattle_status wt_slh_check_secret(uint8_t *public_key, wattle_scheme scheme,
                                  const uint8_t *secret_key) {
    const wt_slh_params *params = wt_slh_params_of(scheme);
    uint8_t stated[2 * WT_SLH_MAX_N];
    wt_slh_extract_public(stated, params, secret_key);
    compute_public(public_key, params, secret_key);
    return wt_compare_var(public_key, stated, (size_t)2 * params->n) == 0 ? WATTLE_OK
                                                                          : WATTLE_ERR_KEY_PAIR;
}
