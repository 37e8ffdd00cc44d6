/* The parameters of LMS and HSS, and how keys and signatures state them. */
#include "schemes/lms/lms.h"

#include "base/bytes.h"

wt_lms_layout wt_lms_lay_out(wt_lms_set set) {
    const size_t n = wt_lms_n(set);
    wt_lms_layout at;
    at.y_at = WT_LMS_C_AT + n;
    at.path_at = at.y_at + n * wt_merkle_chain_count(wt_lms_n(set), wt_lms_w(set)) + 4;
    at.size = at.path_at + n * wt_lms_h(set);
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

/* The hash and the width, with the least height. */
WT_INLINE wt_lms_set read_ots_type(const uint8_t *type) {
    const uint32_t number = wt_load_be32(type) - 1;
    return (wt_lms_set){number / WT_LMS_WIDTHS + 1, 1, number % WT_LMS_WIDTHS + 1};
}

bool wt_lms_read_types(wt_lms_set *set, const uint8_t *public_key) {
    *set = read_ots_type(public_key + 4);
    set->height = wt_load_be32(public_key) - WT_LMS_HEIGHTS * set->hash + 1;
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

/* Algorithm 6a, step 2: takes a signature under `pub` from the front of `len` bytes. */
static bool lms_parse(wt_lms_signature *lms, const uint8_t *pub, const uint8_t *sig, size_t len) {
    if (!wt_lms_read_types(&lms->set, pub)) {
        return false;
    }
    lms->at = wt_lms_lay_out(lms->set);
    lms->pub = pub;
    lms->sig = sig;
    /* q is below 2^h, and otssigtype and sigtype are the key's. */
    return len >= lms->at.size && wt_load_be32(sig) >> wt_lms_h(lms->set) == 0 &&
           wt_load_be32(sig + 4) == wt_lms_ots_type(lms->set) &&
           wt_load_be32(sig + lms->at.path_at - 4) == wt_lms_tree_type(lms->set);
}

/* A level that the scheme leaves open may have any parameters. */
static bool fits_scheme(wt_lms_set set, wattle_scheme scheme, unsigned level) {
    const wt_lms_set named = wt_lms_level(scheme, level);
    return named.height == 0 ||
           (named.hash == set.hash && named.height == set.height && named.width == set.width);
}

/* Section 6.3. */
bool wt_hss_parse(wt_hss_signature *hss, wattle_scheme scheme, const uint8_t *public_key,
                  const uint8_t *signature, size_t signature_len) {
    const uint8_t *next = signature;
    size_t left = signature_len;
    hss->count = wt_lms_depth(scheme);
    /* A raw key of one level may come in either form, and no tree has the type code 1. */
    const uint8_t *pub = public_key + (wt_load_be32(public_key) == hss->count ? 4 : 0);
    if (wt_lms_is_hss(scheme)) {
        /* Nspk + 1 = L */
        if (left < 4 || wt_load_be32(next) != hss->count - 1) {
            return false;
        }
        next += 4;
        left -= 4;
    }
    for (unsigned i = 0;; i++) {
        wt_lms_signature *lms = &hss->levels[i];
        if (!lms_parse(lms, pub, next, left) || !fits_scheme(lms->set, scheme, i)) {
            return false;
        }
        next += lms->at.size;
        left -= lms->at.size;
        if (i + 1 >= hss->count) {
            return left == 0;
        }
        wt_lms_set child;
        if (left < WT_LMS_ROOT_AT + WT_LMS_MAX_N || !wt_lms_read_types(&child, next)) {
            return false;
        }
        pub = next;
        next += wt_lms_public_size(child);
        left -= wt_lms_public_size(child);
    }
}

/* Parsing needs only the front of the public key: L and the top level's type codes. The signature
 * repeats those, and the first of them says where the second lies. */
bool wt_hss_read_index(wattle_count *index, wattle_scheme scheme, const uint8_t *signature,
                       size_t signature_len) {
    const size_t prefix = wt_lms_prefix_size(scheme);
    if (signature_len < prefix + WT_LMS_C_AT) {
        return false;
    }
    const uint8_t *sig = signature + prefix;
    uint8_t public_key[4 + WT_LMS_ROOT_AT + WT_LMS_MAX_N] = {0};
    const wt_lms_set ots = read_ots_type(sig + 4);
    if (!wt_lms_is_set(ots) || signature_len < prefix + wt_lms_lay_out(ots).path_at) {
        return false;
    }
    wt_store_be32(public_key, prefix > 0 ? wt_load_be32(signature) + 1 : 1);
    wt_copy(public_key + 4, sig + wt_lms_lay_out(ots).path_at - 4, 4);
    wt_copy(public_key + 8, sig + 4, 4);
    wt_hss_signature hss;
    if (wt_lms_read_public(NULL, &scheme, public_key, 4 + wt_lms_public_size(ots)) != WATTLE_OK ||
        !wt_hss_parse(&hss, scheme, public_key, signature, signature_len)) {
        return false;
    }
    *index = (wattle_count){{0}};
    for (unsigned i = 0; i < hss.count; i++) {
        wt_index_append(index, wt_load_be32(hss.levels[i].sig), wt_lms_h(hss.levels[i].set));
    }
    return true;
}

void wt_lms_begin_hash(wt_tree_hash *hash, wt_lms_set set, const uint8_t *identifier, uint32_t q,
                       uint32_t i) {
    uint8_t prefix[WT_LMS_ID_BYTES + 6];
    wt_copy(prefix, identifier, WT_LMS_ID_BYTES);
    /* q then overwrites the upper half of this. */
    wt_store_be32(prefix + WT_LMS_ID_BYTES + 2, i);
    wt_store_be32(prefix + WT_LMS_ID_BYTES, q);
    wt_tree_hash_begin_narrow(hash, wt_lms_hash(set), wt_lms_n(set));
    wt_tree_hash_update(hash, prefix, sizeof prefix);
}

void wt_lms_begin_q(wt_tree_hash *hash, wt_lms_set set, const uint8_t *identifier,
                    const uint8_t *sig) {
    wt_lms_begin_hash(hash, set, identifier, wt_load_be32(sig), WT_LMS_D_MESG);
    wt_tree_hash_update(hash, sig + WT_LMS_C_AT, wt_lms_n(set));
}
