#include "schemes/lms/params.h"

#include "base/bytes.h"

wt_lms_layout wt_lms_lay_out(wt_lms_set set) {
    const size_t n = wt_lms_n(set);
    wt_lms_layout at;
    at.chains_at = WT_LMS_RANDOMISER_AT + n;
    at.path_at = at.chains_at + n * wt_merkle_chain_count(wt_lms_n(set), wt_lms_width(set)) + 4;
    at.size = at.path_at + n * wt_lms_height(set);
    return at;
}

int wt_lms_stated_levels(wattle_scheme scheme) {
    if (scheme == WATTLE_LMS || scheme == WATTLE_HSS) {
        return 0;
    }
    const unsigned depth = wt_lms_depth(scheme);
    uint64_t levels = scheme >> 16;
    unsigned stated = 0;
    for (; wt_lms_is_set(wt_lms_set_of(scheme, (unsigned)levels)); levels >>= 6) {
        stated++;
    }
    const bool valid = depth >= 1 && depth <= (wt_lms_is_hss(scheme) ? WT_LMS_MAX_LEVELS : 1) &&
                       (stated == depth || stated == 1) && levels == 0;
    return valid ? (int)stated : -1;
}

bool wt_lms_read_types(wt_lms_set *set, const uint8_t *public_key) {
    const uint32_t tree_type = wt_load_be32(public_key);
    const uint32_t one_time_type = wt_load_be32(public_key + 4);
    set->hash = (one_time_type - 1) / WT_LMS_WIDTHS + 1;
    set->width = (one_time_type - 1) % WT_LMS_WIDTHS + 1;
    set->height = tree_type - WT_LMS_HEIGHTS * set->hash + 1;
    return wt_lms_is_set(*set);
}

wattle_status wt_lms_read_public(uint8_t *copy, wattle_scheme *scheme, const uint8_t *bytes,
                                 size_t len) {
    /* Bare keys have 48 or 56 bytes, and HSS keys four more. */
    const size_t prefix = len % 8;
    if (len < 48 || len > 60 || prefix % 4 != 0) {
        return WATTLE_ERR_KEY_LENGTH;
    }
    const uint32_t depth = prefix != 0 ? wt_load_be32(bytes) : 1;
    wt_lms_set top;
    if (depth < 1 || depth > WT_LMS_MAX_LEVELS || !wt_lms_read_types(&top, bytes + prefix)) {
        return WATTLE_ERR_KEY_PARAMETERS;
    }
    if (len != prefix + wt_lms_public_size(top)) {
        return WATTLE_ERR_KEY_LENGTH;
    }
    const wattle_scheme stated = wt_lms_depth_bits(depth) | wt_lms_level_bits(top, 0);
    const wattle_scheme named =
        wt_lms_depth_bits(wt_lms_depth(*scheme)) | wt_lms_level_bits(wt_lms_level(*scheme, 0), 0);
    if (named != 0 && named != stated) {
        return WATTLE_ERR_KEY_PARAMETERS;
    }
    const bool as_hss = depth > 1 || wt_lms_is_hss(*scheme);
    *scheme = (*scheme & ~WATTLE_HSS) | stated | (as_hss ? WATTLE_HSS : WATTLE_LMS);
    if (copy != NULL) {
        wt_store_be32(copy, depth);
        wt_copy(copy + wt_lms_prefix_size(*scheme), bytes + prefix, len - prefix);
    }
    return WATTLE_OK;
}

void wt_lms_begin_digest(wt_tree_hash *hash, wt_lms_set set, const uint8_t *identifier,
                         const uint8_t *bare_signature) {
    enum { LEAF_AT = WT_LMS_ID_BYTES, DOMAIN_AT = LEAF_AT + 4, RANDOMISER_AT = DOMAIN_AT + 2 };
    uint8_t prefix[RANDOMISER_AT + WT_LMS_MAX_N];
    wt_copy(prefix, identifier, WT_LMS_ID_BYTES);
    wt_copy(prefix + LEAF_AT, bare_signature, 4);
    wt_fill(prefix + DOMAIN_AT, 0x81, 2); /* D_MESG */
    wt_copy(prefix + RANDOMISER_AT, bare_signature + WT_LMS_RANDOMISER_AT, wt_lms_n(set));
    wt_tree_hash_begin_narrow(hash, wt_lms_hash(set), wt_lms_n(set));
    wt_tree_hash_update(hash, prefix, RANDOMISER_AT + wt_lms_n(set));
}
