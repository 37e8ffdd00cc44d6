#include "schemes/lms/links.h"

#include "base/bytes.h"

/* Takes a signature under `public_key` from the front of `len` bytes. */
static bool read_link(wt_lms_link *read, const uint8_t *public_key, const uint8_t *bytes,
                      size_t len) {
    if (!wt_lms_read_types(&read->set, public_key)) {
        return false;
    }
    read->at = wt_lms_lay_out(read->set);
    read->public_key = public_key;
    read->signature = bytes;
    return len >= read->at.size && wt_load_be32(bytes) >> wt_lms_height(read->set) == 0 &&
           wt_load_be32(bytes + 4) == wt_lms_one_time_type(read->set) &&
           wt_load_be32(bytes + read->at.path_at - 4) == wt_lms_tree_type(read->set);
}

/* A level that the scheme leaves open may have any parameters. */
static bool fits_scheme(wt_lms_set set, wattle_scheme scheme, unsigned level) {
    const wt_lms_set named = wt_lms_level(scheme, level);
    return named.height == 0 ||
           (named.hash == set.hash && named.height == set.height && named.width == set.width);
}

bool wt_lms_read_links(wt_lms_links *read, wattle_scheme scheme, const uint8_t *public_key,
                       const uint8_t *signature, size_t signature_len) {
    const uint8_t *next = signature;
    size_t left = signature_len;
    read->depth = wt_lms_depth(scheme);
    /* A raw key of one level may come in either form, and no tree has the type code 1. */
    public_key += wt_load_be32(public_key) == read->depth ? 4 : 0;
    if (wt_lms_is_hss(scheme)) {
        if (left < 4 || wt_load_be32(next) != read->depth - 1) {
            return false;
        }
        next += 4;
        left -= 4;
    }
    for (unsigned level = 0;; level++) {
        wt_lms_link *current = &read->links[level];
        if (!read_link(current, public_key, next, left) ||
            !fits_scheme(current->set, scheme, level)) {
            return false;
        }
        next += current->at.size;
        left -= current->at.size;
        if (level + 1 >= read->depth) {
            return left == 0;
        }
        wt_lms_set child;
        if (left < WT_LMS_ROOT_AT + WT_LMS_MAX_N || !wt_lms_read_types(&child, next)) {
            return false;
        }
        public_key = next;
        next += wt_lms_public_size(child);
        left -= wt_lms_public_size(child);
    }
}
