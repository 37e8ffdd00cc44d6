/* XMSS and XMSS^MT (RFC 8391, SP 800-208), in the names of RFC 8391. WOTS+ and the trees are in
 * merkle/, and api/stateful keeps the state. A wattle_scheme is WATTLE_XMSS or WATTLE_XMSSMT, with
 * the set's number from the standards in bits 8 to 15. */
#ifndef WT_SCHEMES_XMSS_XMSS_H
#define WT_SCHEMES_XMSS_XMSS_H

#include "schemes/family.h"
#include "schemes/hypertree.h"

extern const wt_family wt_xmss_family;

/* params.c */

enum {
    WT_XMSS_HASHES = 7,
    WT_XMSS_SETS = 3 * WT_XMSS_HASHES,
    WT_XMSSMT_SETS = 8 * WT_XMSS_HASHES,
    WT_XMSS_LG_W = 4,
    /* A public key is the set's number, the root and SEED. */
    WT_XMSS_ROOT_AT = 4
};

/* A signature is idx_sig, r, and from the lowest layer up each layer's sig_ots and auth. */
typedef struct wt_xmss_set {
    unsigned hash_number; /* below WT_XMSS_HASHES */
    wt_merkle_hash hash;
    unsigned n;
    unsigned d;
    unsigned tree_height; /* h / d */
    size_t index_size;
    size_t wots_size;
    size_t layer_size;
    size_t signature_size;
} wt_xmss_set;

WT_INLINE wattle_scheme wt_xmss_kind(wattle_scheme scheme) {
    return scheme & ~UINT64_C(0xff00);
}

WT_INLINE unsigned wt_xmss_number(wattle_scheme scheme) {
    return (unsigned)(scheme >> 8 & 0xff);
}

WT_INLINE wattle_scheme wt_xmss_scheme(wattle_scheme kind, unsigned number) {
    return kind | (wattle_scheme)number << 8;
}

/* How many sets there are of the scheme's kind, numbered from 1. */
WT_INLINE unsigned wt_xmss_sets(wattle_scheme scheme) {
    return wt_xmss_kind(scheme) == WATTLE_XMSSMT ? WT_XMSSMT_SETS : WT_XMSS_SETS;
}

/* The scheme exists, and is not generic. */
wt_xmss_set wt_xmss_set_var(wattle_scheme scheme);

WT_INLINE size_t wt_xmss_public_size(const wt_xmss_set *set) {
    return WT_XMSS_ROOT_AT + 2 * (size_t)set->n;
}

WT_INLINE size_t wt_xmss_layer_at(const wt_xmss_set *set, unsigned layer) {
    return set->index_size + set->n + layer * set->layer_size;
}

/* As wt_family.read_public. */
wattle_status wt_xmss_read_public(uint8_t *copy, wattle_scheme *scheme, const uint8_t *bytes,
                                  size_t len);

/* False for a signature of the wrong length, or with an index past the key's last. */
bool wt_xmss_read_idx_sig(uint64_t *idx_sig, const wt_xmss_set *set, const uint8_t *signature,
                          size_t signature_len);

/* Begins a keyed function with its number, such as WT_XMSS_PRF. */
void wt_xmss_begin_hash(wt_tree_hash *hash, const wt_xmss_set *set, unsigned function);

/* Begins H_msg(r || root || idx_sig, M), from idx_sig and r at the start of `signature`. */
void wt_xmss_begin_h_msg(wt_tree_hash *hash, const wt_xmss_set *set, const uint8_t *public_key,
                         const uint8_t *signature);

/* sign.c */

extern const wt_hypertree_calls wt_xmss_hypertree;

/* verify.c: the members of wt_family. A stream is a wt_tree_hash. */

wattle_status wt_xmss_verify(const wt_input *input);
void wt_xmss_verify_group(wattle_status *verdicts, const wt_input *inputs, size_t count);
wattle_status wt_xmss_stream_begin(void *stream, const wt_input *input,
                                   const wt_randomness *randomness);
wattle_status wt_xmss_stream_verify(void *stream, const wt_input *input);

#endif
