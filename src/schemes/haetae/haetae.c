/* HAETAE's entry in the registry, and its streams. */
#include "schemes/haetae/haetae.h"

#include "base/secret.h"

static wattle_scheme scheme_at(size_t index) {
    const wt_haetae_params *params = wt_haetae_params_at(index);
    return params != NULL ? params->scheme : 0;
}

static bool shape_of(wt_shape *shape, wattle_scheme scheme) {
    const wt_haetae_params *params = wt_haetae_params_of(scheme);
    if (params == NULL || params->scheme != scheme) {
        return false;
    }
    *shape = (wt_shape){.abilities = WATTLE_CAN_SIGN | WATTLE_CAN_CONTEXT |
                                     WATTLE_CAN_DETERMINISTIC | WATTLE_CAN_SIGNATURE_LAST,
                        .seed_size = WT_HAETAE_SEED,
                        .public_key_size = wt_haetae_public_size(params),
                        .secret_key_size = wt_haetae_k_offset(params) + WT_HAETAE_SEED,
                        .signature_size = params->signature_size,
                        .room_size = wt_haetae_prepared_size(scheme, true)};
    return true;
}

static void describe(wattle_scheme_info *info, wattle_scheme scheme) {
    const wt_haetae_params *params = wt_haetae_params_of(scheme);
    /* Bouncy Castle's 1.3.6.1.4.1.22554.2.18.n, which counts the sets as the scheme does. */
    const uint8_t oid[] = {0x2b, 6, 1, 4, 1, 0x81, 0xb0, 0x1a, 2, 18, (uint8_t)(scheme >> 8)};
    wt_copy(info->name, params->name, sizeof params->name);
    info->family = "HAETAE";
    info->specification = "KpqC, release 1.2.0";
    info->standing = WATTLE_PRE_STANDARD;
    info->level = params->level;
    wt_copy(info->oid, oid, sizeof oid);
    info->oid_len = sizeof oid;
}

static wattle_status check_public(wattle_scheme scheme, const uint8_t *public_key) {
    return wt_haetae_public_in_range(wt_haetae_params_of(scheme), public_key)
               ? WATTLE_OK
               : WATTLE_ERR_KEY_RANGE;
}

/* A message in pieces is hashed to mu, from which the operation then starts. */
static wattle_status stream_begin(void *stream, const wt_input *input,
                                  const wt_randomness *randomness) {
    (void)randomness;
    const wt_haetae_prepared *prepared = input->key.prepared;
    const uint8_t context_len = (uint8_t)input->message.context_len;
    wt_sponge *sponge = stream;
    if (prepared != NULL) {
        *sponge = prepared->after_key;
    } else {
        wt_sponge_begin(sponge, WT_SHAKE256);
        wt_sponge_absorb(sponge, input->key.public_key,
                         wt_haetae_public_size(wt_haetae_params_of(input->key.scheme)));
    }
    wt_sponge_absorb(sponge, &context_len, 1);
    wt_sponge_absorb(sponge, input->message.context, context_len);
    return WATTLE_OK;
}

static void stream_update(void *stream, const uint8_t *piece, size_t len) {
    wt_sponge_absorb(stream, piece, len);
}

static wt_message finish_mu(wt_sponge *sponge, uint8_t *mu) {
    wt_sponge_squeeze(sponge, mu, WT_HAETAE_HASH);
    return (wt_message){.body = mu, .body_len = WT_HAETAE_HASH, .is_mu = true};
}

static wattle_status stream_sign(void *stream, uint8_t *signature, size_t *signature_len,
                                 const wt_input *input, const wt_randomness *randomness) {
    uint8_t mu[WT_HAETAE_HASH];
    const wt_message message = finish_mu(stream, mu);
    const wattle_status status =
        wt_haetae_sign(signature, signature_len, &input->key, &message, randomness);
    wt_wipe(mu, sizeof mu);
    return status;
}

static wattle_status stream_verify(void *stream, const wt_input *input) {
    uint8_t mu[WT_HAETAE_HASH];
    wt_input hashed = *input;
    hashed.message = finish_mu(stream, mu);
    const wattle_status status = wt_haetae_verify(&hashed);
    wt_wipe(mu, sizeof mu);
    return status;
}

const wt_family wt_haetae_family = {
    .id = WT_FAMILY_ID(WATTLE_HAETAE_2),
    .scheme_at = scheme_at,
    .shape = shape_of,
    .describe = describe,
    .keygen = wt_haetae_keygen,
    .check_public = check_public,
    .check_secret = wt_haetae_check_secret,
    .prepared_size = wt_haetae_prepared_size,
    .prepare = wt_haetae_prepare,
    .sign = wt_haetae_sign,
    .verify = wt_haetae_verify,
    .verify_group = wt_haetae_verify_group,
    .stream_size = sizeof(wt_sponge),
    .stream_begin = stream_begin,
    .stream_update = stream_update,
    .stream_sign = stream_sign,
    .stream_verify = stream_verify,
};
