/* An LMS or HSS signature taken apart into its levels (RFC 8554, section 6.3). */
#ifndef WT_LMS_LINKS_H
#define WT_LMS_LINKS_H

#include "schemes/lms/params.h"

/* A bare signature, and the bare public key that it has to lead to. */
typedef struct wt_lms_link {
    wt_lms_set set;
    wt_lms_layout at;
    const uint8_t *public_key;
    const uint8_t *signature;
} wt_lms_link;

typedef struct wt_lms_links {
    unsigned depth;
    wt_lms_link links[WT_LMS_MAX_LEVELS];
} wt_lms_links;

/* `scheme` is what wt_lms_read_public() gave for the key. False for a malformed signature. */
bool wt_lms_read_links(wt_lms_links *read, wattle_scheme scheme, const uint8_t *public_key,
                       const uint8_t *signature, size_t signature_len);

/* Begins the digest of what the link signs. */
WT_INLINE void wt_lms_begin_link(wt_tree_hash *hash, const wt_lms_link *signer) {
    wt_lms_begin_digest(hash, signer->set, signer->public_key + WT_LMS_ID_AT, signer->signature);
}

#endif
