/* A message in pieces is hashed to mu, from which the operation then starts. */
#include "schemes/haetae/calls.h"
#include "schemes/haetae/prepared.h"

wattle_status wt_haetae_stream_begin(void *stream, const wt_input *claim,
                                     const wt_randomness *randomness) {
    (void)randomness;
    const wt_haetae_prepared *prepared = claim->key.prepared;
    const uint8_t context_len = (uint8_t)claim->message.context_len;
    wt_sponge *sponge = stream;
    if (prepared != NULL) {
        *sponge = prepared->after_key;
    } else {
        wt_sponge_begin(sponge, WT_SHAKE256);
        wt_sponge_absorb(sponge, claim->key.public_key,
                         wt_haetae_public_size(wt_haetae_params_of(claim->key.scheme)));
    }
    wt_sponge_absorb(sponge, &context_len, 1);
    wt_sponge_absorb(sponge, claim->message.context, context_len);
    return WATTLE_OK;
}

void wt_haetae_stream_update(void *stream, const uint8_t *piece, size_t len) {
    wt_sponge_absorb(stream, piece, len);
}

static wt_message finish_mu(wt_sponge *sponge, uint8_t *mu) {
    wt_sponge_squeeze(sponge, mu, WT_HAETAE_HASH);
    return (wt_message){.body = mu, .body_len = WT_HAETAE_HASH, .is_mu = true};
}

wattle_status wt_haetae_stream_sign(void *stream, uint8_t *signature, size_t *signature_len,
                                    const wt_input *claim, const wt_randomness *randomness) {
    uint8_t mu[WT_HAETAE_HASH];
    const wt_message message = finish_mu(stream, mu);
    return wt_haetae_sign(signature, signature_len, &claim->key, &message, randomness);
}

wattle_status wt_haetae_stream_verify(void *stream, const wt_input *claim) {
    uint8_t mu[WT_HAETAE_HASH];
    wt_input hashed = *claim;
    hashed.message = finish_mu(stream, mu);
    return wt_haetae_verify(&hashed);
}
