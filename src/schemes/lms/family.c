/* Which LMS and HSS schemes exist, and their names: LMS-SHA256-H10-W4, HSS-SHA256-H10-W4/H5-W8, and
 * HSS-SHA256-H10-W4/any for a key whose second level is not known. */
#include "schemes/lms/lms.h"

#include "base/name.h"

static const char *const hash_names[WT_LMS_HASHES] = {"SHA256", "SHA256_192", "SHAKE256",
                                                      "SHAKE256_192"};

enum { BARE_SETS = WT_LMS_HASHES * WT_LMS_HEIGHTS * WT_LMS_WIDTHS };

/* Of the millions of HSS sets, those that are listed: `depth` levels of SHA-256, all alike. */
static const struct {
    unsigned depth;
    wt_lms_set set;
} listed_hss[] = {{2, {1, 2, 3}}, {2, {1, 2, 4}}, {2, {1, 3, 4}}, {6, {1, 2, 3}}};

static WT_NOINLINE wattle_scheme bare_scheme_var(unsigned i) {
    const wt_lms_set set = {i / (WT_LMS_HEIGHTS * WT_LMS_WIDTHS) + 1,
                            i / WT_LMS_WIDTHS % WT_LMS_HEIGHTS + 1, i % WT_LMS_WIDTHS + 1};
    return WATTLE_LMS | wt_lms_depth_bits(1) | wt_lms_level_bits(set, 0);
}

static wattle_scheme scheme_at(size_t index) {
    if (index < BARE_SETS) {
        return bare_scheme_var((unsigned)index);
    }
    index -= BARE_SETS;
    if (index >= WT_COUNT(listed_hss)) {
        return 0;
    }
    wattle_scheme scheme = WATTLE_HSS | wt_lms_depth_bits(listed_hss[index].depth);
    for (unsigned level = 0; level < listed_hss[index].depth; level++) {
        scheme |= wt_lms_level_bits(listed_hss[index].set, level);
    }
    return scheme;
}

/* SHA-256 with H10: W4 and W8 alone, and two levels of W4. */
static bool is_common(wattle_scheme scheme) {
    return scheme == scheme_at(WT_LMS_WIDTHS + 2) || scheme == scheme_at(WT_LMS_WIDTHS + 3) ||
           scheme == scheme_at(BARE_SETS);
}

static bool get_shape(wt_shape *shape, wattle_scheme scheme) {
    const int stated = wt_lms_stated_levels(scheme);
    if (stated < 0) {
        return false;
    }
    const wt_lms_set largest = {1, WT_LMS_HEIGHTS, 1};
    const int depth = stated > 0 ? (int)wt_lms_depth(scheme) : WT_LMS_MAX_LEVELS;
    const size_t prefix = wt_lms_prefix_size(stated > 0 ? scheme : WATTLE_HSS);
    *shape = (wt_shape){.abilities = WATTLE_CAN_SIGN | WATTLE_IS_STATEFUL |
                                     (stated < depth ? WATTLE_IS_GENERIC : WATTLE_CAN_POOL) |
                                     (is_common(scheme) ? 0 : WATTLE_IS_UNCOMMON),
                        .public_key_size = prefix,
                        .signature_size = prefix};
    for (int level = 0; level < depth; level++) {
        const wt_lms_set set = level < stated ? wt_lms_level(scheme, (unsigned)level) : largest;
        *(level == 0 ? &shape->public_key_size : &shape->signature_size) += wt_lms_public_size(set);
        shape->signature_size += wt_lms_lay_out(set).size;
    }
    return true;
}

static char *put_level(char *end, wt_lms_set set) {
    if (set.height == 0) {
        return wt_put_text(end, "any");
    }
    return wt_put_number(wt_put_number(end, "H", wt_lms_h(set)), "-W", wt_lms_w(set));
}

static void describe(wattle_scheme_info *info, wattle_scheme scheme) {
    /* id-alg-hss-lms-hashsig, 1.2.840.113549.1.9.16.3.17 */
    static const uint8_t oid[] = {0x2a, 0x86, 0x48, 0x86, 0xf7, 0x0d, 1, 9, 16, 3, 17};
    const wt_lms_set top = wt_lms_level(scheme, 0);
    char *end = wt_put_text(info->name, wt_lms_is_hss(scheme) ? "HSS" : "LMS");
    if (top.hash != 0) {
        end = wt_put_text(wt_put_text(end, "-"), hash_names[top.hash - 1]);
    }
    for (unsigned level = 0; level < wt_lms_depth(scheme); level++) {
        end = put_level(wt_put_text(end, level == 0 ? "-" : "/"), wt_lms_level(scheme, level));
    }
    info->family = "LMS";
    info->specification = top.hash <= 1 ? "RFC 8554, SP 800-208" : "RFC 9858, SP 800-208";
    info->standing = WATTLE_STANDARD;
    info->level = wt_lms_n(top) == 32 ? 5 : 3;
    info->oid_len = sizeof oid;
    wt_copy(info->oid, oid, sizeof oid);
}

/* Takes one level from the front of `name`. No level's text begins with another's. */
static bool take_level(wt_lms_set *set, const char **name) {
    for (unsigned i = 0; i < WT_LMS_HEIGHTS * WT_LMS_WIDTHS; i++) {
        set->height = i / WT_LMS_WIDTHS + 1;
        set->width = i % WT_LMS_WIDTHS + 1;
        char text[8] = {0};
        put_level(text, *set);
        if (wt_take_name(name, text)) {
            return true;
        }
    }
    set->height = set->width = 0;
    return wt_take_name(name, "any");
}

static wattle_scheme find(const char *name) {
    wattle_scheme scheme = WATTLE_LMS;
    if (wt_take_name(&name, "HSS")) {
        scheme = WATTLE_HSS;
    } else if (!wt_take_name(&name, "LMS")) {
        return 0;
    }
    /* Backwards, so that SHA256_192 is tried before SHA256. */
    wt_lms_set set = {.hash = WT_LMS_HASHES};
    while (set.hash > 0 && !wt_take_name(&name, hash_names[set.hash - 1])) {
        set.hash--;
    }
    unsigned depth = 0;
    scheme |= wt_lms_level_bits(set, 0);
    while (depth < WT_LMS_MAX_LEVELS && take_level(&set, &name)) {
        scheme |= wt_lms_level_bits(set, depth++);
    }
    scheme |= wt_lms_depth_bits(depth);
    return wt_same_name(name, "") && wt_lms_stated_levels(scheme) >= 0 ? scheme : 0;
}

const wt_family wt_lms_family = {
    .id = WT_FAMILY_ID(WATTLE_LMS),
    .scheme_at = scheme_at,
    .find = find,
    .shape = get_shape,
    .describe = describe,
    .read_public = wt_lms_read_public,
    .hypertree = &wt_lms_hypertree,
    .verify = wt_lms_verify,
    .verify_group = wt_lms_verify_group,
    .stream_size = sizeof(wt_tree_hash),
    .stream_begin = wt_lms_stream_begin,
    .stream_update = wt_tree_hash_stream,
    .stream_verify = wt_lms_stream_verify,
};
