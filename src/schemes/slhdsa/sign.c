/* FIPS 205, Algorithms 12 and 19. */
#include "schemes/slhdsa/slhdsa.h"

#include "base/secret.h"

/* ht_sign. Layer j signs roots[j], and its own root becomes roots[j + 1]. No tree depends on what
 * it signs, so all are built together, and then all the WOTS+ signatures. */
static void ht_sign(uint8_t *sig, uint8_t (*roots)[WT_SLH_MAX_N], const wt_slh_params *params,
                    const wt_merkle_key *seeds, const uint8_t *prepared, wt_slh_index idx) {
    const unsigned built = params->d - (prepared != NULL ? wt_slh_prepared_layers(params) : 0);
    wt_merkle_tree trees[WT_SLH_MAX_D];
    wt_merkle_subtree xmss[WT_SLH_MAX_D];
    wt_merkle_signing wots[WT_SLH_MAX_D];
    for (unsigned j = 0; j < params->d; j++) {
        uint8_t *sig_wots = sig + wt_slh_layer_offset(params, j);
        uint8_t *auth = sig_wots + wt_slh_wots_size(params);
        trees[j] = wt_slh_xmss_tree(seeds, j, idx.tree);
        wots[j] = (wt_merkle_signing){&trees[j], idx.leaf, roots[j], sig_wots};
        xmss[j] = (wt_merkle_subtree){.tree = &trees[j],
                                      .height = params->h_prime,
                                      .root = roots[j + 1],
                                      .path = auth,
                                      .path_leaf = idx.leaf};
        if (j >= built) {
            wt_slh_read_prepared(roots[j + 1], auth, prepared, params, j, idx);
        }
        idx = wt_slh_above(params, idx);
    }
    wt_merkle_build_in_threads(xmss, built);
    for (unsigned j = 0; j <= params->d; j++) {
        /* A verifier computes each of these from the signature. */
        wt_declassify(roots[j], params->n);
    }
    wt_merkle_sign(wots, params->d);
}

wattle_status wt_slh_sign_digest(uint8_t *sig, const wt_key *key, const uint8_t *r,
                                 const wt_slh_digest *digest) {
    const wt_slh_params *params = wt_slh_params_of(key->scheme);
    const size_t n = params->n;
    uint8_t pk[2 * WT_SLH_MAX_N];
    wt_slh_public_key(pk, params, key->secret_key);
    wt_merkle_key seeds;
    wt_merkle_key_slh(&seeds, params->hash, params->n, pk, key->secret_key);

    uint8_t roots[WT_SLH_MAX_D + 1][WT_SLH_MAX_N];
    uint8_t *pk_fors = roots[0];
    const wt_merkle_tree fors = wt_slh_fors_trees(&seeds, digest->idx);
    wt_copy(sig, r, n);
    wt_fors_sign(sig + n, pk_fors, &fors, digest->md, params->k, params->a);
    ht_sign(sig, roots, params, &seeds, key->prepared, digest->idx);
    wt_wipe(&seeds, sizeof seeds);
    /* Raw key bytes are unchecked. Damage to SK.seed, PK.seed or PK.root shows here, and damage to
     * SK.prf only gives another R. */
    if (wt_compare_var(roots[params->d], pk + n, n) != 0) {
        return WATTLE_ERR_KEY_PAIR;
    }
    /* The signature is the output. */
    wt_declassify(sig, wt_slh_signature_size(params));
    return WATTLE_OK;
}

wattle_status wt_slh_opt_rand(uint8_t *opt_rand, const wt_slh_params *params, const uint8_t *sk,
                              const wt_randomness *randomness) {
    if (!randomness->deterministic) {
        return wt_random_bytes(opt_rand, params->n, randomness);
    }
    const uint8_t *pk_seed = sk + (size_t)2 * params->n;
    wt_copy(opt_rand, pk_seed, params->n);
    return WATTLE_OK;
}

wattle_status wt_slh_sign_internal(uint8_t *sig, const wt_key *key, const wt_slh_message *message,
                                   const wt_randomness *randomness) {
    const wt_slh_params *params = wt_slh_params_of(key->scheme);
    const uint8_t *sk = key->secret_key;
    uint8_t opt_rand[WT_SLH_MAX_N];
    const wattle_status status = wt_slh_opt_rand(opt_rand, params, sk, randomness);
    if (status != WATTLE_OK) {
        return status;
    }
    uint8_t r[WT_SLH_MAX_N];
    wt_slh_hash hash;
    wt_slh_prf_msg_begin(&hash, params, sk, opt_rand);
    wt_wipe(opt_rand, sizeof opt_rand);
    wt_slh_hash_message(&hash, message);
    wt_slh_prf_msg_finish(r, &hash, params, sk);
    /* R opens the signature. */
    wt_declassify(r, params->n);

    uint8_t pk[2 * WT_SLH_MAX_N];
    wt_slh_digest digest;
    wt_slh_public_key(pk, params, sk);
    wt_slh_h_msg(&digest, params, r, pk, message);
    return wt_slh_sign_digest(sig, key, r, &digest);
}
