/* A message in pieces is hashed to mu, and the rest is the operation with an external mu. */
#include "schemes/mldsa/dsa.h"
#include "schemes/mldsa/mldsa.h"
#include "schemes/mldsa/mu.h"
#include "schemes/mldsa/prepared.h"

static void begin_mu(wt_sponge *sponge, const wt_key *key, const wt_message *message) {
    const wt_mldsa_prepared *prepared = key->prepared;
    const wt_mldsa_params *params = wt_mldsa_params_of(key->scheme);
    uint8_t head[WT_MLDSA_HASH + WT_MAX_PREFIX_SIZE];
    if (prepared != NULL) {
        wt_copy(head, prepared->tr, params->tr_size);
    } else {
        wt_sponge_hash(head, params->tr_size, WT_SHAKE256, key->public_key,
                       wt_mldsa_t1_offset(params->k));
    }
    wt_sponge_begin(sponge, WT_SHAKE256);
    wt_sponge_absorb(sponge, head, wt_mldsa_complete_head(head, params, message));
}

static wt_message finish_mu(wt_sponge *sponge, uint8_t *mu) {
    wt_sponge_squeeze(sponge, mu, WT_MLDSA_HASH);
    return (wt_message){.body = mu, .body_len = WT_MLDSA_HASH, .is_mu = true};
}

void wt_mldsa_compute_mu(uint8_t *mu, const wt_key *key, const wt_message *message) {
    wt_sponge sponge;
    begin_mu(&sponge, key, message);
    wt_sponge_absorb(&sponge, message->body, message->body_len);
    finish_mu(&sponge, mu);
}

wattle_status wt_mldsa_stream_begin(void *stream, const wt_input *claim,
                                    const wt_randomness *randomness) {
    (void)randomness;
    begin_mu(stream, &claim->key, &claim->message);
    return WATTLE_OK;
}

void wt_mldsa_stream_update(void *stream, const uint8_t *piece, size_t len) {
    wt_sponge_absorb(stream, piece, len);
}

wattle_status wt_mldsa_stream_sign(void *stream, uint8_t *signature, size_t *signature_len,
                                   const wt_input *claim, const wt_randomness *randomness) {
    uint8_t mu[WT_MLDSA_HASH];
    const wt_message message = finish_mu(stream, mu);
    return wt_mldsa_family.sign(signature, signature_len, &claim->key, &message, randomness);
}

wattle_status wt_mldsa_stream_verify(void *stream, const wt_input *claim) {
    uint8_t mu[WT_MLDSA_HASH];
    wt_input with_mu = *claim;
    with_mu.message = finish_mu(stream, mu);
    return wt_mldsa_family.verify(&with_mu);
}
