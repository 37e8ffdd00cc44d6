#include "schemes/mldsa/mldsa.h"

#include "schemes/mldsa/dsa.h"
#include "schemes/mldsa/lean.h"
#include "schemes/mldsa/online.h"
#include "schemes/mldsa/params.h"

static wattle_scheme scheme_at(size_t index) {
    const wt_mldsa_params *params = wt_mldsa_params_at(index);
    return params != NULL ? params->scheme : 0;
}

static bool shape_of(wt_shape *shape, wattle_scheme scheme) {
    const wt_mldsa_params *params = wt_mldsa_params_of(scheme);
    if (params == NULL || params->scheme != scheme) {
        return false;
    }
    const uint32_t standard_only =
        WATTLE_CAN_CONTEXT | WATTLE_CAN_PREHASH | WATTLE_CAN_MU | WATTLE_CAN_POOL;
    *shape = (wt_shape){.abilities = WATTLE_CAN_SIGN | WATTLE_CAN_DETERMINISTIC |
                                     (params->round3 ? 0 : standard_only),
                        .seed_size = WT_MLDSA_SEED,
                        .public_key_size = wt_mldsa_t1_offset(params->k),
                        .secret_key_size = wt_mldsa_t0_offset(params, params->k),
                        .signature_size = wt_mldsa_signature_size(params)};
    return true;
}

static void describe_standard(wattle_scheme_info *info, const wt_mldsa_params *params) {
    /* 2.16.840.1.101.3.4.3.n */
    const uint8_t oid[] = {0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04, 0x03, params->oid_arc};
    info->family = "ML-DSA";
    info->specification = "FIPS 204";
    info->standing = WATTLE_STANDARD;
    wt_copy(info->oid, oid, sizeof oid);
    info->oid_len = sizeof oid;
}

static void describe_round3(wattle_scheme_info *info, const wt_mldsa_params *params) {
    /* 1.3.6.1.4.1.2.267.7.k.l */
    const uint8_t oid[] = {
        0x2b, 6, 1, 4, 1, 2, 0x82, 0x0b, 7, (uint8_t)params->k, (uint8_t)params->l};
    info->family = "Dilithium";
    info->specification = "round 3, v3.1";
    info->standing = WATTLE_SUPERSEDED;
    wt_copy(info->oid, oid, sizeof oid);
    info->oid_len = sizeof oid;
}

static void describe(wattle_scheme_info *info, wattle_scheme scheme) {
    const wt_mldsa_params *params = wt_mldsa_params_of(scheme);
    wt_copy(info->name, params->name, sizeof params->name);
    info->level = params->level;
    (params->round3 ? describe_round3 : describe_standard)(info, params);
}

/* Every string of the right length is a public key. */
static wattle_status check_public(wattle_scheme scheme, const uint8_t *public_key) {
    (void)scheme;
    (void)public_key;
    return WATTLE_OK;
}

const wt_family wt_mldsa_family = {
    .id = WT_FAMILY_ID(WATTLE_ML_DSA_44),
    .scheme_at = scheme_at,
    .shape = shape_of,
    .describe = describe,
    .keygen = WT_LOW_MEMORY ? wt_mldsa_lean_keygen : wt_mldsa_keygen,
    .check_public = check_public,
    .check_secret = WT_LOW_MEMORY ? wt_mldsa_lean_check_secret : wt_mldsa_check_secret,
    .prepared_size = wt_mldsa_prepared_size,
    .prepare = wt_mldsa_prepare,
    .sign = WT_LOW_MEMORY ? wt_mldsa_lean_sign : wt_mldsa_sign,
    .verify = WT_LOW_MEMORY ? wt_mldsa_lean_verify : wt_mldsa_verify,
    .verify_group = WT_LOW_MEMORY ? NULL : wt_mldsa_verify_group,
    .compute_mu = wt_mldsa_compute_mu,
    .pooling = &wt_mldsa_pooling,
    .stream_size = sizeof(wt_sponge),
    .stream_begin = wt_mldsa_stream_begin,
    .stream_update = wt_mldsa_stream_update,
    .stream_sign = wt_mldsa_stream_sign,
    .stream_verify = wt_mldsa_stream_verify,
};
