/* Hawk's entry in the registry. A stream is a SHAKE256 sponge over the message. */
#include "schemes/hawk/hawk.h"

#include "ntru/solve.h"

static wattle_scheme scheme_at(size_t index) {
    const wt_hawk_params *params = wt_hawk_params_at(index);
    return params != NULL ? params->scheme : 0;
}

static bool shape_of(wt_shape *shape, wattle_scheme scheme) {
    const wt_hawk_params *params = wt_hawk_params_of(scheme);
    if (params == NULL || params->scheme != scheme) {
        return false;
    }
    *shape = (wt_shape){.abilities = WATTLE_CAN_SIGN | WATTLE_CAN_DETERMINISTIC |
                                     WATTLE_CAN_SIGNATURE_LAST | WATTLE_IS_BROKEN,
                        .seed_size = params->seed_size,
                        .public_key_size = params->public_key_size,
                        .secret_key_size = wt_hawk_secret_key_size(params),
                        .signature_size = params->signature_size,
                        .room_size = WT_NTRU_ROOM(params->logn)};
    return true;
}

static void describe(wattle_scheme_info *info, wattle_scheme scheme) {
    const wt_hawk_params *params = wt_hawk_params_of(scheme);
    /* Bouncy Castle's 1.3.6.1.4.1.22554.2.15.n */
    const uint8_t oid[] = {0x2b, 6, 1, 4, 1, 0x81, 0xb0, 0x1a, 2, 15, params->oid_arc};
    wt_copy(info->name, params->name, sizeof params->name);
    info->family = "Hawk";
    info->specification = "Hawk v1.0";
    info->standing = WATTLE_BROKEN;
    info->level = params->level;
    wt_copy(info->oid, oid, sizeof oid);
    info->oid_len = sizeof oid;
}

static wattle_status check_public(wattle_scheme scheme, const uint8_t *public_key) {
    return wt_hawk_is_public_key(wt_hawk_params_of(scheme), public_key) ? WATTLE_OK
                                                                        : WATTLE_ERR_KEY_RANGE;
}

static wattle_status stream_begin(void *stream, const wt_input *input,
                                  const wt_randomness *randomness) {
    (void)input;
    (void)randomness;
    wt_sponge_begin(stream, WT_SHAKE256);
    return WATTLE_OK;
}

static void stream_update(void *stream, const uint8_t *piece, size_t len) {
    wt_sponge_absorb(stream, piece, len);
}

const wt_family wt_hawk_family = {
    .id = WT_FAMILY_ID(WATTLE_HAWK_512),
    .scheme_at = scheme_at,
    .shape = shape_of,
    .describe = describe,
    .keygen = wt_hawk_keygen,
    .keygen_in = wt_hawk_keygen_in,
    .check_public = check_public,
    .check_secret = wt_hawk_check_secret,
    .check_secret_in = wt_hawk_check_secret_in,
    .prepared_size = wt_hawk_prepared_size,
    .prepare = wt_hawk_prepare,
    .sign = wt_hawk_sign,
    .verify = wt_hawk_verify,
    .verify_group = wt_hawk_verify_group,
    .stream_size = sizeof(wt_sponge),
    .stream_begin = stream_begin,
    .stream_update = stream_update,
    .stream_sign = wt_hawk_stream_sign,
    .stream_verify = wt_hawk_stream_verify,
};
