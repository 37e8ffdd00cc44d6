/* The small verifier of LMS and HSS. CASE is the hash and the width, with which it tries every
 * height as LMS. The least height is also the top of an HSS key, whose next level has another set.
 */
#include "verifier.h"

#include "schemes/lms/boot.c"
#include "schemes/lms/params.c"
#include "schemes/tree_hash.c"

static void put_types(uint8_t *key, wt_lms_set set) {
    wt_store_be32(key, wt_lms_tree_type(set));
    wt_store_be32(key + 4, wt_lms_ots_type(set));
}

/* Any q below 2^h, a byte at a time. */
static void put_leaf(uint8_t *signature, wt_lms_set set) {
    /*@ loop unroll 4; */
    for (unsigned i = 0; i < 4; i++) {
        const uint32_t most = ((UINT32_C(1) << wt_lms_h(set)) - 1) >> (24 - 8 * i) & 0xff;
        signature[i] = (uint8_t)any_between(0, most);
    }
}

/* Every other q has a byte that is too large. */
static void refuse_other_leaves(const verifier *v, wt_lms_set set, size_t size) {
    /*@ loop unroll 4; */
    for (unsigned i = 0; 24 - 8 * i + 8 > wt_lms_h(set); i++) {
        const uint32_t most = ((UINT32_C(1) << wt_lms_h(set)) - 1) >> (24 - 8 * i) & 0xff;
        uint8_t *signature = any_bytes(size);
        signature[i] = (uint8_t)any_between(most + 1, 255);
        claim_refused(v, signature, size, size);
    }
}

static void verify_lms(wt_lms_set set) {
    const size_t size = wt_lms_lay_out(set).size;
    uint8_t *key = any_bytes(wt_lms_public_size(set));
    uint8_t *signature = any_bytes(size);
    put_types(key, set);
    put_leaf(signature, set);
    const verifier v = {wattle_boot_begin_lms, WATTLE_LMS, key, wt_lms_public_size(set)};
    verify_whole(&v, signature, size);
    claim_refused(&v, any_bytes(0), 0, size - 1);
    claim_refused(&v, signature, size + 1, INT64_MAX);
    refuse_other_leaves(&v, set, size);
}

/* The first `len` bytes of a signature of two levels. */
static const uint8_t *hss_signature(wt_lms_set top, wt_lms_set child, size_t len) {
    const size_t child_at = 4 + wt_lms_lay_out(top).size;
    const size_t last_at = child_at + wt_lms_public_size(child);
    uint8_t *signature = any_bytes(len);
    put_leaf(signature + 4, top);
    if (len > child_at) {
        put_types(signature + child_at, child);
    }
    if (len >= last_at + 4) {
        put_leaf(signature + last_at, child);
    }
    return signature;
}

static void verify_hss(wt_lms_set top, wt_lms_set child) {
    const size_t child_at = 4 + wt_lms_lay_out(top).size;
    const size_t checked = child_at + WT_LMS_ROOT_AT + WT_LMS_MAX_N;
    const size_t size = child_at + wt_lms_public_size(child) + wt_lms_lay_out(child).size;
    uint8_t *key = any_bytes(4 + wt_lms_public_size(top));
    wt_store_be32(key, 2);
    put_types(key + 4, top);
    const verifier v = {wattle_boot_begin_lms, WATTLE_HSS, key, 4 + wt_lms_public_size(top)};
    verify_whole(&v, hss_signature(top, child, size), size);
    claim_refused(&v, any_bytes(0), 0, 3);
    claim_refused(&v, any_bytes(4), 4, child_at - 1);
    claim_refused(&v, hss_signature(top, child, child_at), child_at, checked - 1);
    claim_refused(&v, hss_signature(top, child, checked), checked, size - 1);
    claim_refused(&v, hss_signature(top, child, size), size + 1, INT64_MAX);
}

int main(void) {
    const unsigned hash = CASE / WT_LMS_WIDTHS + 1;
    const unsigned width = CASE % WT_LMS_WIDTHS + 1;
    /*@ loop unroll 5; */
    for (unsigned height = 1; height <= WT_LMS_HEIGHTS; height++) {
        verify_lms((wt_lms_set){hash, height, width});
    }
    verify_hss((wt_lms_set){hash, 1, width}, (wt_lms_set){5 - hash, 2, 5 - width});
    /*@ loop unroll 70; */
    for (size_t len = 0; len < 70; len++) {
        wattle_scheme scheme = WATTLE_HSS;
        (void)wt_lms_read_public(NULL, &scheme, any_bytes(len), len);
    }
    return 0;
}
