/* FIPS 205, Algorithms 13 and 20. Each layer waits for the one below it, so every step takes
 * several signatures, which share the lanes. */
#include "schemes/slhdsa/slhdsa.h"

typedef struct verification {
    const uint8_t *pk;
    const uint8_t *sig;
    wt_slh_digest digest;
    wt_merkle_key seeds;
    wt_merkle_tree tree;
    uint8_t node[WT_SLH_MAX_N]; /* PK_FORS, and then the root of each layer */
} verification;

/* Algorithm 17. */
static void fors_pk_from_sig(verification *all, size_t count, const wt_slh_params *params) {
    wt_merkle_signature sig_fors[WT_BATCH_GROUP];
    for (size_t i = 0; i < count; i++) {
        verification *one = &all[i];
        one->tree = wt_slh_fors_trees(&one->seeds, one->digest.idx);
        sig_fors[i] = (wt_merkle_signature){.tree = &one->tree,
                                            .digest = one->digest.md,
                                            .signature = one->sig + params->n,
                                            .height = params->a,
                                            .node = one->node};
    }
    wt_fors_roots(sig_fors, count, params->k);
}

/* Algorithm 11 on layer j. */
static void xmss_pk_from_sig(verification *all, size_t count, const wt_slh_params *params,
                             unsigned j) {
    wt_merkle_signature sig_xmss[WT_BATCH_GROUP];
    for (size_t i = 0; i < count; i++) {
        verification *one = &all[i];
        const wt_slh_index idx = one->digest.idx;
        const uint8_t *sig_wots = one->sig + wt_slh_layer_offset(params, j);
        one->tree = wt_slh_xmss_tree(&one->seeds, j, idx.tree);
        sig_xmss[i] = (wt_merkle_signature){.tree = &one->tree,
                                            .leaf = idx.leaf,
                                            .digest = one->node,
                                            .signature = sig_wots,
                                            .path = sig_wots + wt_slh_wots_size(params),
                                            .height = params->h_prime,
                                            .node = one->node};
        one->digest.idx = wt_slh_above(params, idx);
    }
    wt_merkle_roots(sig_xmss, count);
}

/* From each digest to the node that must be PK.root. */
static void compute_roots(verification *all, size_t count, const wt_slh_params *params) {
    for (size_t i = 0; i < count; i++) {
        wt_merkle_key_slh(&all[i].seeds, params->hash, params->n, all[i].pk, NULL);
    }
    fors_pk_from_sig(all, count, params);
    for (unsigned j = 0; j < params->d; j++) {
        xmss_pk_from_sig(all, count, params, j);
    }
}

static wattle_status verdict_of(const verification *one, const wt_slh_params *params) {
    const uint8_t *pk_root = one->pk + params->n;
    return wt_compare_var(one->node, pk_root, params->n) == 0 ? WATTLE_OK : WATTLE_ERR_SIGNATURE;
}

wattle_status wt_slh_verify_digest(const wt_slh_params *params, const uint8_t *pk,
                                   const uint8_t *sig, const wt_slh_digest *digest) {
    verification one = {.pk = pk, .sig = sig, .digest = *digest};
    compute_roots(&one, 1, params);
    return verdict_of(&one, params);
}

wattle_status wt_slh_verify_internal(const wt_slh_params *params, const uint8_t *pk,
                                     const uint8_t *sig, size_t sig_len,
                                     const wt_slh_message *message) {
    if (sig_len != wt_slh_signature_size(params)) {
        return WATTLE_ERR_SIGNATURE;
    }
    const uint8_t *r = sig;
    wt_slh_digest digest;
    wt_slh_h_msg(&digest, params, r, pk, message);
    return wt_slh_verify_digest(params, pk, sig, &digest);
}

void wt_slh_verify_group(wattle_status *verdicts, const wt_input *inputs, size_t count) {
    const wt_slh_params *params = wt_slh_params_of(inputs[0].key.scheme);
    verification all[WT_BATCH_GROUP];
    size_t origin[WT_BATCH_GROUP];
    size_t started = 0;
    for (size_t i = 0; i < count; i++) {
        verdicts[i] = WATTLE_ERR_SIGNATURE;
        if (inputs[i].signature_len == wt_slh_signature_size(params)) {
            verification *one = &all[started];
            one->pk = inputs[i].key.public_key;
            one->sig = inputs[i].signature;
            wt_slh_message m_prime;
            wt_slh_encode_message(&m_prime, &inputs[i].message);
            wt_slh_h_msg(&one->digest, params, one->sig, one->pk, &m_prime);
            origin[started++] = i;
        }
    }
    if (started > 0) {
        compute_roots(all, started, params);
    }
    for (size_t i = 0; i < started; i++) {
        verdicts[origin[i]] = verdict_of(&all[i], params);
    }
}
