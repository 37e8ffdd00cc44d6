/* The parameter sets, and the family's table. */
#include "schemes/mlkem/mlkem.h"

#include "base/cpu.h"

#define CATEGORY_1 .level = 1, .oid_arc = 1, .k = 2, .eta1 = 3, .du = 10, .dv = 4
#define CATEGORY_3 .level = 3, .oid_arc = 2, .k = 3, .eta1 = 2, .du = 10, .dv = 4
#define CATEGORY_5 .level = 5, .oid_arc = 3, .k = 4, .eta1 = 2, .du = 11, .dv = 5

static const wt_mlkem_params sets[] = {
    {WATTLE_ML_KEM_512, "ML-KEM-512", WT_MLKEM_STANDARD, CATEGORY_1},
    {WATTLE_ML_KEM_768, "ML-KEM-768", WT_MLKEM_STANDARD, CATEGORY_3},
    {WATTLE_ML_KEM_1024, "ML-KEM-1024", WT_MLKEM_STANDARD, CATEGORY_5},
    {WATTLE_KYBER_512, "Kyber512", WT_MLKEM_ROUND3, CATEGORY_1},
    {WATTLE_KYBER_768, "Kyber768", WT_MLKEM_ROUND3, CATEGORY_3},
    {WATTLE_KYBER_1024, "Kyber1024", WT_MLKEM_ROUND3, CATEGORY_5},
    {WATTLE_KYBER_512_90S, "Kyber512-90s", WT_MLKEM_ROUND3_90S, CATEGORY_1},
    {WATTLE_KYBER_768_90S, "Kyber768-90s", WT_MLKEM_ROUND3_90S, CATEGORY_3},
    {WATTLE_KYBER_1024_90S, "Kyber1024-90s", WT_MLKEM_ROUND3_90S, CATEGORY_5},
};

const wt_mlkem_params *wt_mlkem_params_at(size_t index) {
    return index < WT_COUNT(sets) ? &sets[index] : NULL;
}

const wt_mlkem_kernels *wt_mlkem_current(void) {
    const wattle_backend backend = wt_backend();
    return WT_VBMI_KERNELS_FOR(wt_mlkem, backend);
}

static wattle_scheme scheme_at(size_t index) {
    const wt_mlkem_params *params = wt_mlkem_params_at(index);
    return params != NULL ? params->scheme : 0;
}

static bool shape_of(wt_shape *shape, wattle_scheme scheme) {
    static const wattle_hash_id kdfs[] = {[WT_MLKEM_STANDARD] = WATTLE_HASH_NONE,
                                          [WT_MLKEM_ROUND3] = WATTLE_SHAKE_256,
                                          [WT_MLKEM_ROUND3_90S] = WATTLE_SHA2_256};
    const wt_mlkem_params *params = wt_mlkem_params_of(scheme);
    if (params == NULL || params->scheme != scheme) {
        return false;
    }
    *shape = (wt_shape){.abilities = WATTLE_CAN_ENCAP,
                        .seed_size = (size_t)2 * WT_MLKEM_SEED,
                        .public_key_size = wt_mlkem_public_size(params),
                        .secret_key_size = wt_mlkem_hash_offset(params) + (size_t)2 * WT_MLKEM_SEED,
                        .ciphertext_size = wt_mlkem_ciphertext_size(params),
                        .shared_secret_size = WT_MLKEM_SEED,
                        .exchange_hash = kdfs[params->variant]};
    return true;
}

static void describe(wattle_scheme_info *info, wattle_scheme scheme) {
    /* Less their last arcs: 2.16.840.1.101.3.4.4, and Botan's 1.3.6.1.4.1.25258.1.7 and .11. */
    static const struct {
        size_t len;
        uint8_t bytes[10];
    } oids[] = {[WT_MLKEM_STANDARD] = {8, {0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04, 0x04}},
                [WT_MLKEM_ROUND3] = {10, {0x2b, 6, 1, 4, 1, 0x81, 0xc5, 0x2a, 1, 7}},
                [WT_MLKEM_ROUND3_90S] = {10, {0x2b, 6, 1, 4, 1, 0x81, 0xc5, 0x2a, 1, 11}}};
    const wt_mlkem_params *params = wt_mlkem_params_of(scheme);
    const bool round3 = wt_mlkem_is_round3(params);
    wt_copy(info->name, params->name, sizeof params->name);
    info->family = round3 ? "Kyber" : "ML-KEM";
    info->specification = round3 ? "round 3, v3.02" : "FIPS 203";
    info->standing = round3 ? WATTLE_SUPERSEDED : WATTLE_STANDARD;
    info->level = params->level;
    info->oid_len = oids[params->variant].len;
    wt_copy(info->oid, oids[params->variant].bytes, info->oid_len);
    info->oid[info->oid_len++] = params->oid_arc;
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
};
