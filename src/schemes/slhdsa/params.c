/* The parameter sets of SLH-DSA, and their names. */
#include "schemes/slhdsa/slhdsa.h"

/* FIPS 205, Table 2, in the order of the OIDs: n, d, h', a and k. */
static const wt_slh_params sets[] = {
    {"SLH-DSA-SHA2-128s", WT_MERKLE_SHA2, 16, 7, 9, 12, 14},
    {"SLH-DSA-SHA2-128f", WT_MERKLE_SHA2, 16, 22, 3, 6, 33},
    {"SLH-DSA-SHA2-192s", WT_MERKLE_SHA2, 24, 7, 9, 14, 17},
    {"SLH-DSA-SHA2-192f", WT_MERKLE_SHA2, 24, 22, 3, 8, 33},
    {"SLH-DSA-SHA2-256s", WT_MERKLE_SHA2, 32, 8, 8, 14, 22},
    {"SLH-DSA-SHA2-256f", WT_MERKLE_SHA2, 32, 17, 4, 9, 35},
    {"SLH-DSA-SHAKE-128s", WT_MERKLE_SHAKE256, 16, 7, 9, 12, 14},
    {"SLH-DSA-SHAKE-128f", WT_MERKLE_SHAKE256, 16, 22, 3, 6, 33},
    {"SLH-DSA-SHAKE-192s", WT_MERKLE_SHAKE256, 24, 7, 9, 14, 17},
    {"SLH-DSA-SHAKE-192f", WT_MERKLE_SHAKE256, 24, 22, 3, 8, 33},
    {"SLH-DSA-SHAKE-256s", WT_MERKLE_SHAKE256, 32, 8, 8, 14, 22},
    {"SLH-DSA-SHAKE-256f", WT_MERKLE_SHAKE256, 32, 17, 4, 9, 35},
};

const wt_slh_params *wt_slh_params_of(wattle_scheme scheme) {
    const wattle_scheme row = (scheme >> 8) - 1;
    return (scheme & 0xff) == WT_SLH_FAMILY_ID && row < WT_COUNT(sets) ? &sets[row] : NULL;
}

wattle_scheme wt_slh_scheme_at(size_t index) {
    const wattle_scheme scheme = ((wattle_scheme)index + 1) << 8 | WT_SLH_FAMILY_ID;
    return wt_slh_params_of(scheme) != NULL ? scheme : 0;
}

bool wt_slh_shape(wt_shape *shape, wattle_scheme scheme) {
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

void wt_slh_describe(wattle_scheme_info *info, wattle_scheme scheme) {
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
