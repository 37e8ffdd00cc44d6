/* Falcon's entry in the registry. */
#include "schemes/falcon/falcon.h"

#include "ntru/solve.h"

static wattle_scheme scheme_at(size_t index) {
    const wt_falcon_params *params = wt_falcon_params_at(index);
    return params != NULL ? params->scheme : 0;
}

static bool shape_of(wt_shape *shape, wattle_scheme scheme) {
    const wt_falcon_params *params = wt_falcon_params_of(scheme);
    if (params == NULL || params->scheme != scheme) {
        return false;
    }
    *shape = (wt_shape){.abilities = WATTLE_CAN_SIGN | (params->padded ? 0 : WATTLE_LENGTH_VARIES),
                        .seed_size = WT_FALCON_KEYGEN_SEED_BYTES,
                        .public_key_size = wt_falcon_public_size(params->logn),
                        .secret_key_size = wt_falcon_secret_size(params->logn),
                        .signature_size = params->signature_size,
                        .room_size = WT_NTRU_ROOM(params->logn)};
    return true;
}

static void describe(wattle_scheme_info *info, wattle_scheme scheme) {
    const wt_falcon_params *params = wt_falcon_params_of(scheme);
    /* 1.3.9999.3.n, from the Open Quantum Safe project */
    const uint8_t oid[] = {0x2b, 0xce, 0x0f, 0x03, params->oid_arc};
    wt_copy(info->name, params->name, sizeof params->name);
    info->family = "Falcon";
    info->specification = "Falcon 1.2";
    info->standing = WATTLE_PRE_STANDARD;
    info->level = params->level;
    wt_copy(info->oid, oid, sizeof oid);
    info->oid_len = sizeof oid;
}

/* Verifying uses only the sponge of a stream. The salt is hashed before the message, so the
 * signature cannot come last. */
static wattle_status stream_begin(void *state, const wt_input *input,
                                  const wt_randomness *randomness) {
    wt_falcon_stream *stream = state;
    if (randomness != NULL) {
        return wt_falcon_sign_begin(stream, &input->key, randomness);
    }
    wt_falcon_verify_begin(&stream->sponge, input);
    return WATTLE_OK;
}

static void stream_update(void *stream, const uint8_t *piece, size_t len) {
    wt_sponge_absorb(&((wt_falcon_stream *)stream)->sponge, piece, len);
}

static wattle_status stream_sign(void *stream, uint8_t *signature, size_t *signature_len,
                                 const wt_input *input, const wt_randomness *randomness) {
    (void)randomness;
    return wt_falcon_sign_finish(stream, signature, signature_len, &input->key);
}

static wattle_status stream_verify(void *stream, const wt_input *input) {
    return wt_falcon_verify_finish(&((wt_falcon_stream *)stream)->sponge, input);
}

const wt_family wt_falcon_family = {
    .id = WT_FAMILY_ID(WATTLE_FALCON_512),
    .scheme_at = scheme_at,
    .shape = shape_of,
    .describe = describe,
    .keygen = wt_falcon_keygen,
    .keygen_in = wt_falcon_keygen_in,
    .check_public = wt_falcon_check_public,
    .check_secret = wt_falcon_check_secret,
    .check_secret_in = wt_falcon_check_secret_in,
    .prepared_size = wt_falcon_prepared_size,
    .prepare = wt_falcon_prepare,
    .sign = wt_falcon_sign,
    .verify = wt_falcon_verify,
    .verify_group = wt_falcon_verify_group,
    .stream_size = sizeof(wt_falcon_stream),
    .stream_begin = stream_begin,
    .stream_update = stream_update,
    .stream_sign = stream_sign,
    .stream_verify = stream_verify,
};
