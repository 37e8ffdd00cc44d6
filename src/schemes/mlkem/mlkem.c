#include "schemes/mlkem/mlkem.h"

#include "schemes/mlkem/kem.h"
#include "schemes/mlkem/params.h"

static wattle_scheme scheme_at(size_t index) {
    const wt_mlkem_params *params = wt_mlkem_params_at(index);
    return params != NULL ? params->scheme : 0;
}

static bool shape_of(wt_shape *shape, wattle_scheme scheme) {
    const wt_mlkem_params *params = wt_mlkem_params_of(scheme);
    if (params == NULL || params->scheme != scheme) {
        return false;
    }
    *shape = (wt_shape){.abilities = WATTLE_CAN_ENCAP,
                        .seed_size = (size_t)2 * WT_MLKEM_SEED,
                        .public_key_size = wt_mlkem_public_size(params),
                        .secret_key_size = wt_mlkem_hash_offset(params) + (size_t)2 * WT_MLKEM_SEED,
                        .ciphertext_size = wt_mlkem_ciphertext_size(params),
                        .shared_secret_size = WT_MLKEM_SEED};
    return true;
}

static void describe(wattle_scheme_info *info, wattle_scheme scheme) {
    const wt_mlkem_params *params = wt_mlkem_params_of(scheme);
    /* 2.16.840.1.101.3.4.4.n */
    const uint8_t oid[] = {0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04, 0x04, params->oid_arc};
    wt_copy(info->name, params->name, sizeof params->name);
    info->family = "ML-KEM";
    info->specification = "FIPS 203";
    info->standing = WATTLE_STANDARD;
    info->level = params->level;
    wt_copy(info->oid, oid, sizeof oid);
    info->oid_len = sizeof oid;
}

const wt_family wt_mlkem_family = {
    .id = WT_FAMILY_ID(WATTLE_ML_KEM_512),
    .scheme_at = scheme_at,
    .shape = shape_of,
    .describe = describe,
    .keygen = wt_mlkem_keygen,
    .check_public = wt_mlkem_check_public,
    .check_secret = wt_mlkem_check_secret,
    .prepared_size = wt_mlkem_prepared_size,
    .prepare = wt_mlkem_prepare,
    .encap = wt_mlkem_encap,
    .decap = wt_mlkem_decap,
    .part_name = wt_mlkem_part_name,
    .part_run = wt_mlkem_part_run,
    .run_hashing = wt_mlkem_run_hashing,
};
