/* RFC 8554, Algorithms 4b and 6a and section 6.3, one hash at a time. */
#include "schemes/boot.h"

#include "base/bytes.h"
#include "schemes/lms/lms.h"

_Static_assert(sizeof(wt_tree_hash) <= WT_BOOT_HASH_SIZE, "the state holds it");

/* All the levels are on the stack only for the moment. */
static WT_NOINLINE bool parse_level(wt_lms_signature *lms, const wt_boot *boot, unsigned level) {
    wt_hss_signature hss;
    if (!wt_hss_parse(&hss, boot->scheme, boot->public_key, boot->signature, boot->signature_len)) {
        return false;
    }
    *lms = hss.levels[level];
    return true;
}

static void begin_hash(wt_tree_hash *hash, const wt_lms_signature *lms, uint32_t q, uint32_t i) {
    wt_lms_begin_hash(hash, lms->set, lms->pub + WT_LMS_I_AT, q, i);
}

/* Algorithm 4b, step 3: replaces Q in `node` by the candidate Kc, which `kc` is room to hash. */
static void compute_kc(uint8_t *node, wt_tree_hash *kc, const wt_lms_signature *lms) {
    const unsigned n = wt_lms_n(lms->set);
    const unsigned w = wt_lms_w(lms->set);
    const unsigned p = wt_merkle_chain_count(n, w);
    const uint32_t q = wt_load_be32(lms->sig);
    const uint8_t *y = lms->sig + lms->at.y_at;
    wt_merkle_digits a = {node, n, w, p, 0};
    begin_hash(kc, lms, q, WT_LMS_D_PBLC);
    /*@ loop unroll 265; */
    for (unsigned i = 0; i < p; i++, y += n) {
        uint8_t j_and_tmp[1 + WT_LMS_MAX_N];
        uint8_t *tmp = j_and_tmp + 1;
        wt_copy(tmp, y, n);
        for (unsigned j = wt_merkle_next_digit(&a, i); j + 1 < 1U << w; j++) {
            wt_tree_hash hash;
            j_and_tmp[0] = (uint8_t)j;
            begin_hash(&hash, lms, q, i);
            wt_tree_hash_update(&hash, j_and_tmp, 1 + n);
            wt_tree_hash_finish(&hash, tmp);
        }
        wt_tree_hash_update(kc, tmp, n);
    }
    wt_tree_hash_finish(kc, node);
}

/* Algorithms 6 and 6a. `hash` is Q, with what the level signs absorbed. */
static bool lms_verify(wt_tree_hash *hash, const wt_lms_signature *lms) {
    const size_t m = wt_lms_n(lms->set);
    const unsigned h = wt_lms_h(lms->set);
    uint8_t tmp[WT_LMS_MAX_N];
    wt_tree_hash_finish(hash, tmp);
    compute_kc(tmp, hash, lms);
    uint32_t node_num = ((uint32_t)1 << h) + wt_load_be32(lms->sig);
    begin_hash(hash, lms, node_num, WT_LMS_D_LEAF);
    wt_tree_hash_update(hash, tmp, m);
    wt_tree_hash_finish(hash, tmp);
    /*@ loop unroll 25; */
    for (const uint8_t *path = lms->sig + lms->at.path_at; node_num > 1; node_num /= 2, path += m) {
        begin_hash(hash, lms, node_num / 2, WT_LMS_D_INTR);
        wt_tree_hash_update(hash, node_num % 2 == 0 ? tmp : path, m);
        wt_tree_hash_update(hash, node_num % 2 == 0 ? path : tmp, m);
        wt_tree_hash_finish(hash, tmp);
    }
    return wt_compare_var(tmp, lms->pub + WT_LMS_ROOT_AT, m) == 0;
}

/* From the lowest level up, each signing the public key of the one before. */
static wattle_status finish(wt_boot *boot) {
    wt_tree_hash *hash = (void *)boot->hash;
    wattle_bytes child = {NULL, 0};
    for (unsigned level = wt_lms_depth(boot->scheme); level-- > 0;) {
        wt_lms_signature lms;
        if (!parse_level(&lms, boot, level)) {
            return WATTLE_ERR_SIGNATURE;
        }
        if (child.data != NULL) {
            wt_lms_begin_message(hash, &lms);
            wt_tree_hash_update(hash, child.data, child.len);
        }
        if (!lms_verify(hash, &lms)) {
            return WATTLE_ERR_SIGNATURE;
        }
        child = (wattle_bytes){lms.pub, wt_lms_public_size(lms.set)};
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
    wt_lms_signature lowest;
    if (status != WATTLE_OK || !parse_level(&lowest, boot, wt_lms_depth(boot->scheme) - 1)) {
        return status != WATTLE_OK ? status : WATTLE_ERR_SIGNATURE;
    }
    wt_lms_begin_message((void *)boot->hash, &lowest);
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
