/* RFC 8554, Algorithms 4b and 6a, one hash at a time. */
#include "schemes/boot.h"

#include "base/bytes.h"
#include "merkle/winternitz.h"
#include "schemes/lms/links.h"

_Static_assert(sizeof(wt_tree_hash) <= WT_BOOT_HASH_SIZE, "the state holds it");

enum { NUMBER_AT = WT_LMS_ID_BYTES, DOMAIN_AT = NUMBER_AT + 4, BODY_AT = DOMAIN_AT + 2 };

/* The whole chain is on the stack only for the moment. */
static WT_NOINLINE bool find_link(wt_lms_link *link, const wt_boot *boot, unsigned level) {
    wt_lms_links all;
    if (!wt_lms_read_links(&all, boot->scheme, boot->public_key, boot->signature,
                           boot->signature_len)) {
        return false;
    }
    *link = all.links[level];
    return true;
}

static void begin_hash(wt_tree_hash *hash, const wt_lms_link *link, uint32_t number,
                       uint32_t domain) {
    uint8_t prefix[BODY_AT];
    wt_copy(prefix, link->public_key + WT_LMS_ID_AT, WT_LMS_ID_BYTES);
    wt_store_be32(prefix + DOMAIN_AT - 2, domain);
    wt_store_be32(prefix + NUMBER_AT, number);
    wt_tree_hash_begin_narrow(hash, wt_lms_hash(link->set), wt_lms_n(link->set));
    wt_tree_hash_update(hash, prefix, sizeof prefix);
}

/* Replaces the digest in `node` by the one-time public key. `ends` is room for a hash. */
static void recover_key(uint8_t *node, wt_tree_hash *ends, const wt_lms_link *link) {
    const unsigned n = wt_lms_n(link->set);
    const unsigned width = wt_lms_width(link->set);
    const unsigned chains = wt_merkle_chain_count(n, width);
    const uint32_t leaf = wt_load_be32(link->signature);
    wt_merkle_digits digits = {node, n, width, chains, 0};
    begin_hash(ends, link, leaf, WT_LMS_PUBLIC);
    for (unsigned chain = 0; chain < chains; chain++) {
        uint8_t input[1 + WT_LMS_MAX_N];
        wt_copy(input + 1, link->signature + link->at.chains_at + chain * n, n);
        for (unsigned step = wt_merkle_next_digit(&digits, chain); step + 1 < 1U << width; step++) {
            wt_tree_hash hash;
            input[0] = (uint8_t)step;
            begin_hash(&hash, link, leaf, chain);
            wt_tree_hash_update(&hash, input, 1 + n);
            wt_tree_hash_finish(&hash, input + 1);
        }
        wt_tree_hash_update(ends, input + 1, n);
    }
    wt_tree_hash_finish(ends, node);
}

/* `hash` has absorbed what the link signs. */
static bool link_holds(wt_tree_hash *hash, const wt_lms_link *link) {
    const size_t n = wt_lms_n(link->set);
    uint8_t node[WT_LMS_MAX_N];
    wt_tree_hash_finish(hash, node);
    recover_key(node, hash, link);
    uint32_t number = ((uint32_t)1 << wt_lms_height(link->set)) + wt_load_be32(link->signature);
    begin_hash(hash, link, number, WT_LMS_LEAF);
    wt_tree_hash_update(hash, node, n);
    wt_tree_hash_finish(hash, node);
    const uint8_t *sibling = link->signature + link->at.path_at;
    for (unsigned left = wt_lms_height(link->set); left > 0; left--, number /= 2, sibling += n) {
        begin_hash(hash, link, number / 2, WT_LMS_INTERIOR);
        wt_tree_hash_update(hash, number % 2 == 0 ? node : sibling, n);
        wt_tree_hash_update(hash, number % 2 == 0 ? sibling : node, n);
        wt_tree_hash_finish(hash, node);
    }
    return wt_compare_var(node, link->public_key + WT_LMS_ROOT_AT, n) == 0;
}

/* From the lowest level up, each signing the public key of the one before. */
static wattle_status finish(wt_boot *boot) {
    wt_tree_hash *hash = (void *)boot->hash;
    wattle_bytes child = {NULL, 0};
    for (unsigned level = wt_lms_depth(boot->scheme); level-- > 0;) {
        wt_lms_link link;
        if (!find_link(&link, boot, level)) {
            return WATTLE_ERR_SIGNATURE;
        }
        if (child.data != NULL) {
            wt_lms_begin_link(hash, &link);
            wt_tree_hash_update(hash, child.data, child.len);
        }
        if (!link_holds(hash, &link)) {
            return WATTLE_ERR_SIGNATURE;
        }
        child = (wattle_bytes){link.public_key, wt_lms_public_size(link.set)};
    }
    return child.data != NULL ? WATTLE_OK : WATTLE_ERR_SIGNATURE;
}

static wattle_status start(wt_boot *boot, size_t public_key_len, const wattle_options *options) {
    (void)options;
    if (WT_FAMILY_ID(boot->scheme) != WT_FAMILY_ID(WATTLE_LMS) ||
        wt_lms_stated_levels(boot->scheme) < 0) {
        return WATTLE_ERR_SCHEME;
    }
    const wattle_status status =
        wt_lms_read_public(NULL, &boot->scheme, boot->public_key, public_key_len);
    wt_lms_link lowest;
    if (status != WATTLE_OK || !find_link(&lowest, boot, wt_lms_depth(boot->scheme) - 1)) {
        return status != WATTLE_OK ? status : WATTLE_ERR_SIGNATURE;
    }
    wt_lms_begin_link((void *)boot->hash, &lowest);
    boot->update = wt_tree_hash_stream;
    boot->finish = finish;
    return WATTLE_OK;
}

wattle_status wattle_boot_begin_lms(wattle_boot *boot, wattle_scheme scheme,
                                    const uint8_t *public_key, size_t public_key_len,
                                    const uint8_t *signature, size_t signature_len,
                                    const wattle_options *options) {
    return wt_boot_start(wt_boot_open(boot, scheme, (wattle_bytes){public_key, public_key_len},
                                      (wattle_bytes){signature, signature_len}, options, 0),
                         public_key_len, options, start);
}
