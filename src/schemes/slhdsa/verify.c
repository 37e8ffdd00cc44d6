#include "schemes/slhdsa/verify.h"

#include "merkle/verify.h"

/* One signature on its way up the hypertree. */
typedef struct ascent {
    wt_merkle_key key;
    wt_merkle_tree tree;
    wt_slh_digest digest;
    wt_slh_position position;
    const uint8_t *signature;
    uint8_t node[WT_SLH_MAX_N]; /* what the next layer has signed */
} ascent;

static void start(ascent *up, const wt_slh_params *params, const uint8_t *public_key,
                  const uint8_t *signature, const wt_slh_digest *digest) {
    wt_merkle_key_slh(&up->key, params->hash, params->n, public_key, NULL);
    up->digest = *digest;
    up->position = digest->bottom;
    up->signature = signature;
}

/* Algorithm 17. */
static void climb_fors(ascent *ascents, size_t count, const wt_slh_params *params) {
    wt_merkle_claim claims[WT_BATCH_GROUP];
    for (size_t i = 0; i < count; i++) {
        ascent *up = &ascents[i];
        up->tree = wt_slh_fors(&up->key, up->position);
        claims[i] = (wt_merkle_claim){.tree = &up->tree,
                                      .digest = up->digest.bytes,
                                      .signature = up->signature + params->n,
                                      .height = params->fors_height,
                                      .node = up->node};
    }
    wt_fors_roots(claims, count, params->fors_trees);
}

/* Algorithm 13. Each layer waits for the one below, so lanes are shared between signatures. */
static void climb_hypertree(ascent *ascents, size_t count, const wt_slh_params *params) {
    wt_merkle_claim claims[WT_BATCH_GROUP];
    for (unsigned layer = 0; layer < params->layers; layer++) {
        for (size_t i = 0; i < count; i++) {
            ascent *up = &ascents[i];
            const uint8_t *one_time = up->signature + wt_slh_layer_offset(params, layer);
            up->tree = wt_slh_tree(&up->key, layer, up->position.tree);
            claims[i] = (wt_merkle_claim){.tree = &up->tree,
                                          .leaf = up->position.leaf,
                                          .digest = up->node,
                                          .signature = one_time,
                                          .path = one_time + wt_slh_one_time_size(params),
                                          .height = params->height,
                                          .node = up->node};
            up->position = wt_slh_above(params, up->position);
        }
        wt_merkle_roots(claims, count);
    }
}

static wattle_status verdict_at_top(const ascent *up, const wt_slh_params *params,
                                    const uint8_t *public_key) {
    return wt_compare_var(up->node, public_key + params->n, params->n) == 0 ? WATTLE_OK
                                                                            : WATTLE_ERR_SIGNATURE;
}

wattle_status wt_slh_verify_digest(const wt_slh_params *params, const uint8_t *public_key,
                                   const uint8_t *signature, const wt_slh_digest *digest) {
    ascent up;
    start(&up, params, public_key, signature, digest);
    climb_fors(&up, 1, params);
    climb_hypertree(&up, 1, params);
    return verdict_at_top(&up, params, public_key);
}

wattle_status wt_slh_verify_internal(const wt_slh_params *params, const uint8_t *public_key,
                                     const uint8_t *signature, size_t signature_len,
                                     const wt_slh_message *message) {
    if (signature_len != wt_slh_signature_size(params)) {
        return WATTLE_ERR_SIGNATURE;
    }
    wt_slh_digest digest;
    wt_slh_digest_message(&digest, params, signature, public_key, message);
    return wt_slh_verify_digest(params, public_key, signature, &digest);
}

wattle_status wt_slh_verify(const wt_input *claim) {
    wt_slh_message message;
    wt_slh_frame(&message, &claim->message);
    return wt_slh_verify_internal(wt_slh_params_of(claim->key.scheme), claim->key.public_key,
                                  claim->signature, claim->signature_len, &message);
}

void wt_slh_verify_group(wattle_status *verdicts, const wt_input *claims, size_t count) {
    const wt_slh_params *params = wt_slh_params_of(claims[0].key.scheme);
    ascent ascents[WT_BATCH_GROUP];
    size_t origin[WT_BATCH_GROUP];
    size_t started = 0;
    for (size_t i = 0; i < count; i++) {
        const wt_input *claim = &claims[i];
        verdicts[i] = WATTLE_ERR_SIGNATURE;
        if (claim->signature_len == wt_slh_signature_size(params)) {
            wt_slh_message message;
            wt_slh_digest digest;
            wt_slh_frame(&message, &claim->message);
            wt_slh_digest_message(&digest, params, claim->signature, claim->key.public_key,
                                  &message);
            start(&ascents[started], params, claim->key.public_key, claim->signature, &digest);
            origin[started++] = i;
        }
    }
    if (started > 0) {
        climb_fors(ascents, started, params);
        climb_hypertree(ascents, started, params);
    }
    for (size_t i = 0; i < started; i++) {
        verdicts[origin[i]] = verdict_at_top(&ascents[i], params, claims[origin[i]].key.public_key);
    }
}
