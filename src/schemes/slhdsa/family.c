#include "schemes/slhdsa/slhdsa.h"

#include "schemes/slhdsa/crown.h"
#include "schemes/slhdsa/keys.h"
#include "schemes/slhdsa/sign.h"
#include "schemes/slhdsa/stream.h"
#include "schemes/slhdsa/verify.h"

static wattle_scheme scheme_at(size_t index) {
    const wattle_scheme scheme = ((wattle_scheme)index + 1) << 8 | WT_SLH_FAMILY_ID;
    return wt_slh_params_of(scheme) != NULL ? scheme : 0;
}

static bool get_shape(wt_shape *shape, wattle_scheme scheme) {
    const wt_slh_params *params = wt_slh_params_of(scheme);
    if (params == NULL) {
        return false;
    }
    const size_t n = params->n;
    *shape =
        (wt_shape){.abilities = WATTLE_CAN_SIGN | WATTLE_CAN_CONTEXT | WATTLE_CAN_DETERMINISTIC |
                                WATTLE_CAN_PREHASH | WATTLE_TWO_PASS,
                   .seed_size = 3 * n,
                   .public_key_size = 2 * n,
                   .secret_key_size = 4 * n,
                   .signature_size = wt_slh_signature_size(params),
                   .secret_starts_with_seed = true};
    return true;
}

static void describe(wattle_scheme_info *info, wattle_scheme scheme) {
    /* RFC 9909: 2.16.840.1.101.3.4.3.20 to 31. */
    const uint8_t oid[] = {
        0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04, 0x03, (uint8_t)(19 + (scheme >> 8))};
    const wt_slh_params *params = wt_slh_params_of(scheme);
    for (size_t i = 0; params->name[i] != '\0'; i++) {
        info->name[i] = params->name[i];
    }
    info->family = "SLH-DSA";
    info->specification = "FIPS 205";
    info->standing = WATTLE_STANDARD;
    info->level = params->n / 4 - 3; /* 1, 3 or 5 */
    info->oid_len = sizeof oid;
    wt_copy(info->oid, oid, sizeof oid);
}

/* Any 2n bytes are a public key. */
static wattle_status check_public(wattle_scheme scheme, const uint8_t *public_key) {
    (void)scheme;
    (void)public_key;
    return WATTLE_OK;
}

const wt_family wt_slhdsa_family = {
    .id = WT_SLH_FAMILY_ID,
    .scheme_at = scheme_at,
    .shape = get_shape,
    .describe = describe,
    .keygen = wt_slh_keygen,
    .check_public = check_public,
    .check_secret = wt_slh_check_secret,
    .prepared_size = wt_slh_prepared_size,
    .prepare = wt_slh_prepare,
    .sign = wt_slh_sign,
    .verify = wt_slh_verify,
    .verify_group = wt_slh_verify_group,
    .stream_size = sizeof(wt_slh_stream),
    .stream_begin = wt_slh_stream_begin,
    .stream_rewind = wt_slh_stream_rewind,
    .stream_update = wt_slh_stream_update,
    .stream_sign = wt_slh_stream_sign,
    .stream_verify = wt_slh_stream_verify,
};
