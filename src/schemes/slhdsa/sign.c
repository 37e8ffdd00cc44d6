#include "schemes/slhdsa/sign.h"

#include "base/secret.h"
#include "merkle/sign.h"
#include "schemes/slhdsa/crown.h"
#include "schemes/slhdsa/keys.h"
#include "schemes/slhdsa/randomizer.h"

/* Algorithm 12. Layer i signs nodes[i], and its root becomes nodes[i + 1]. No tree depends on what
 * it signs, so all are built together, and then all the one-time signatures. */
static void sign_hypertree(uint8_t *signature, uint8_t (*nodes)[WT_SLH_MAX_N],
                           const wt_slh_params *params, const wt_merkle_key *seeds,
                           const uint8_t *crown, wt_slh_position position) {
    const unsigned built = params->layers - (crown != NULL ? wt_slh_crown_layers(params) : 0);
    wt_merkle_tree trees[WT_SLH_MAX_LAYERS];
    wt_merkle_subtree builds[WT_SLH_MAX_LAYERS];
    wt_merkle_signing signings[WT_SLH_MAX_LAYERS];
    for (unsigned layer = 0; layer < params->layers; layer++) {
        uint8_t *one_time = signature + wt_slh_layer_offset(params, layer);
        uint8_t *path = one_time + wt_slh_one_time_size(params);
        trees[layer] = wt_slh_tree(seeds, layer, position.tree);
        signings[layer] = (wt_merkle_signing){&trees[layer], position.leaf, nodes[layer], one_time};
        builds[layer] = (wt_merkle_subtree){.tree = &trees[layer],
                                            .height = params->height,
                                            .root = nodes[layer + 1],
                                            .path = path,
                                            .path_leaf = position.leaf};
        if (layer >= built) {
            wt_slh_crown_read(nodes[layer + 1], path, crown, params, layer, position);
        }
        position = wt_slh_above(params, position);
    }
    wt_merkle_build(builds, built);
    for (unsigned layer = 0; layer <= params->layers; layer++) {
        /* A verifier computes each of these from the signature. */
        wt_declassify(nodes[layer], params->n);
    }
    wt_merkle_sign(signings, params->layers);
}

wattle_status wt_slh_sign_digest(uint8_t *signature, const wt_key *key, const uint8_t *randomizer,
                                 const wt_slh_digest *digest) {
    const wt_slh_params *params = wt_slh_params_of(key->scheme);
    const size_t n = params->n;
    uint8_t public_key[2 * WT_SLH_MAX_N];
    wt_slh_extract_public(public_key, params, key->secret_key);
    wt_merkle_key seeds;
    wt_merkle_key_slh(&seeds, params->hash, params->n, public_key, key->secret_key);

    uint8_t nodes[WT_SLH_MAX_LAYERS + 1][WT_SLH_MAX_N];
    const wt_merkle_tree fors = wt_slh_fors(&seeds, digest->bottom);
    wt_copy(signature, randomizer, n);
    wt_fors_sign(signature + n, nodes[0], &fors, digest->bytes, params->fors_trees,
                 params->fors_height);
    sign_hypertree(signature, nodes, params, &seeds, key->prepared, digest->bottom);
    wt_wipe(&seeds, sizeof seeds);
    if (wt_compare_var(nodes[params->layers], public_key + n, n) != 0) {
        return WATTLE_ERR_KEY_PAIR;
    }
    /* The signature is the output. */
    wt_declassify(signature, wt_slh_signature_size(params));
    return WATTLE_OK;
}

wattle_status wt_slh_sign_internal(uint8_t *signature, const wt_key *key,
                                   const wt_slh_message *message, const wt_randomness *randomness) {
    const wt_slh_params *params = wt_slh_params_of(key->scheme);
    uint8_t hedge[WT_SLH_MAX_N];
    const wattle_status status = wt_slh_draw_hedge(hedge, params, key->secret_key, randomness);
    if (status != WATTLE_OK) {
        return status;
    }
    uint8_t randomizer[WT_SLH_MAX_N];
    wt_slh_hash hash;
    wt_slh_randomizer_begin(&hash, params, key->secret_key, hedge);
    wt_wipe(hedge, sizeof hedge);
    wt_slh_hash_message(&hash, message);
    wt_slh_randomizer_finish(randomizer, &hash, params, key->secret_key);
    /* R opens the signature. */
    wt_declassify(randomizer, params->n);

    uint8_t public_key[2 * WT_SLH_MAX_N];
    wt_slh_digest digest;
    wt_slh_extract_public(public_key, params, key->secret_key);
    wt_slh_digest_message(&digest, params, randomizer, public_key, message);
    return wt_slh_sign_digest(signature, key, randomizer, &digest);
}

wattle_status wt_slh_sign(uint8_t *signature, size_t *signature_len, const wt_key *key,
                          const wt_message *message, const wt_randomness *randomness) {
    wt_slh_message framed;
    wt_slh_frame(&framed, message);
    *signature_len = wt_slh_signature_size(wt_slh_params_of(key->scheme));
    return wt_slh_sign_internal(signature, key, &framed, randomness);
}
