/* Which XMSS and XMSS^MT schemes exist, and their names: XMSS-SHA2_10_256, XMSSMT-SHA2_60/12_256.
 */
#include "schemes/xmss/xmss.h"

#include "base/name.h"

/* In the order of params.c. */
static const struct {
    const char *name;
    const char *bits;
    const char *specification;
    uint32_t level;
} hashes[WT_XMSS_HASHES] = {
    {"-SHA2", "_256", "RFC 8391, SP 800-208", 5},
    {"-SHA2", "_512", "RFC 8391", 5},
    {"-SHAKE", "_256", "RFC 8391", 1}, /* SHAKE128 resists preimages only to 128 bits */
    {"-SHAKE", "_512", "RFC 8391", 5},
    {"-SHA2", "_192", "SP 800-208", 3},
    {"-SHAKE256", "_256", "SP 800-208", 5},
    {"-SHAKE256", "_192", "SP 800-208", 3}};

static wattle_scheme scheme_at(size_t index) {
    if (index < WT_XMSS_SETS) {
        return wt_xmss_scheme(WATTLE_XMSS, (unsigned)index + 1);
    }
    index -= WT_XMSS_SETS;
    return index < WT_XMSSMT_SETS ? wt_xmss_scheme(WATTLE_XMSSMT, (unsigned)index + 1) : 0;
}

static wattle_scheme find(const char *name) {
    if (wt_same_name(name, "XMSSMT") || wt_same_name(name, "XMSS^MT")) {
        return WATTLE_XMSSMT;
    }
    return wt_same_name(name, "XMSS") ? WATTLE_XMSS : 0;
}

/* XMSS-SHA2_10_256 and XMSSMT-SHA2_60/12_256. */
static bool is_common(wattle_scheme scheme) {
    return scheme == wt_xmss_scheme(WATTLE_XMSS, 1) || scheme == wt_xmss_scheme(WATTLE_XMSSMT, 8);
}

static bool get_shape(wt_shape *shape, wattle_scheme scheme) {
    const wattle_scheme kind = wt_xmss_kind(scheme);
    if ((kind != WATTLE_XMSS && kind != WATTLE_XMSSMT) ||
        wt_xmss_number(scheme) > wt_xmss_sets(scheme)) {
        return false;
    }
    /* The last set of the second hash is the largest. */
    const unsigned largest = kind == WATTLE_XMSS ? 6 : 16;
    const wt_xmss_set set =
        wt_xmss_set_var(scheme == kind ? wt_xmss_scheme(kind, largest) : scheme);
    *shape = (wt_shape){.abilities = WATTLE_CAN_SIGN | WATTLE_IS_STATEFUL |
                                     (scheme == kind ? WATTLE_IS_GENERIC : WATTLE_CAN_POOL) |
                                     (is_common(scheme) ? 0 : WATTLE_IS_UNCOMMON),
                        .public_key_size = wt_xmss_public_size(&set),
                        .signature_size = set.signature_size};
    return true;
}

static void describe(wattle_scheme_info *info, wattle_scheme scheme) {
    const bool multiple = wt_xmss_kind(scheme) == WATTLE_XMSSMT;
    /* RFC 9802: 1.3.6.1.5.5.7.6.34 and .35 */
    const uint8_t oid[] = {0x2b, 6, 1, 5, 5, 7, 6, multiple ? 35 : 34};
    info->oid_len = sizeof oid;
    wt_copy(info->oid, oid, sizeof oid);
    info->family = "XMSS";
    info->standing = WATTLE_STANDARD;
    char *end = wt_put_text(info->name, multiple ? "XMSSMT" : "XMSS");
    if (wt_xmss_number(scheme) == 0) {
        info->specification = hashes[0].specification;
        info->level = 1;
        return;
    }
    const wt_xmss_set set = wt_xmss_set_var(scheme);
    info->specification = hashes[set.hash_number].specification;
    info->level = hashes[set.hash_number].level;
    end = wt_put_text(end, hashes[set.hash_number].name);
    end = wt_put_number(end, "_", set.d * set.tree_height);
    if (multiple) {
        end = wt_put_number(end, "/", set.d);
    }
    wt_put_text(end, hashes[set.hash_number].bits);
}

const wt_family wt_xmss_family = {
    .id = WT_FAMILY_ID(WATTLE_XMSS),
    .scheme_at = scheme_at,
    .find = find,
    .shape = get_shape,
    .describe = describe,
    .read_public = wt_xmss_read_public,
    .hypertree = &wt_xmss_hypertree,
    .verify = wt_xmss_verify,
    .verify_group = wt_xmss_verify_group,
    .stream_size = sizeof(wt_tree_hash),
    .stream_begin = wt_xmss_stream_begin,
    .stream_update = wt_tree_hash_stream,
    .stream_verify = wt_xmss_stream_verify,
};
