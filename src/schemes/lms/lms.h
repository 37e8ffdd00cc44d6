/* LMS and HSS (RFC 8554, RFC 9858, SP 800-208), in the names of RFC 8554. The chains of LM-OTS and
 * the trees are in merkle/, and api/stateful keeps the state. A wattle_scheme holds the parameters:
 *
 *   bits 8-10   the hash, from 1        bit 11      keys and signatures are written as HSS
 *   bits 12-15  the number of levels    bits 16-63  six bits a level, from the top: height / 5,
 *                                                   then the width's number, from 1
 *
 * Zero means unknown: everything in a generic name, or all levels below the top, of which an HSS
 * public key says nothing. */
#ifndef WT_SCHEMES_LMS_LMS_H
#define WT_SCHEMES_LMS_LMS_H

#include "schemes/family.h"
#include "schemes/hypertree.h"

extern const wt_family wt_lms_family;

/* params.c */

enum {
    WT_LMS_MAX_LEVELS = 8,
    WT_LMS_MAX_N = 32,
    WT_LMS_HASHES = 4,
    WT_LMS_HEIGHTS = 5,
    WT_LMS_WIDTHS = 4,
    /* In a bare public key, after its two type codes. */
    WT_LMS_I_AT = 8,
    WT_LMS_ROOT_AT = WT_LMS_I_AT + WT_LMS_ID_BYTES,
    /* In a bare signature, after q and the one-time type code. */
    WT_LMS_C_AT = 8
};

/* One tree's parameters, each counted from 1 in the order of the type codes. */
typedef struct wt_lms_set {
    unsigned hash;   /* SHA-256, SHA-256/192, SHAKE256/256, SHAKE256/192 */
    unsigned height; /* 5, 10, 15, 20, 25 */
    unsigned width;  /* 1, 2, 4, 8 */
} wt_lms_set;

WT_INLINE bool wt_lms_is_set(wt_lms_set set) {
    return set.hash >= 1 && set.hash <= WT_LMS_HASHES && set.height >= 1 &&
           set.height <= WT_LMS_HEIGHTS && set.width >= 1 && set.width <= WT_LMS_WIDTHS;
}

WT_INLINE wt_merkle_hash wt_lms_hash(wt_lms_set set) {
    return set.hash <= 2 ? WT_MERKLE_SHA2 : WT_MERKLE_SHAKE256;
}

WT_INLINE unsigned wt_lms_n(wt_lms_set set) {
    return set.hash % 2 == 0 ? 24 : 32;
}

WT_INLINE unsigned wt_lms_h(wt_lms_set set) {
    return 5 * set.height;
}

WT_INLINE unsigned wt_lms_w(wt_lms_set set) {
    return (1U << set.width) / 2;
}

WT_INLINE uint32_t wt_lms_tree_type(wt_lms_set set) {
    return WT_LMS_HEIGHTS * set.hash + set.height - 1;
}

WT_INLINE uint32_t wt_lms_ots_type(wt_lms_set set) {
    return WT_LMS_WIDTHS * (set.hash - 1) + set.width;
}

WT_INLINE size_t wt_lms_public_size(wt_lms_set set) {
    return WT_LMS_ROOT_AT + wt_lms_n(set);
}

/* Offsets in a bare signature. The tree's type code lies just before the path. */
typedef struct wt_lms_layout {
    size_t y_at;
    size_t path_at;
    size_t size;
} wt_lms_layout;

wt_lms_layout wt_lms_lay_out(wt_lms_set set);

/* From the first eight bytes of a bare public key. False if a type code is unknown, or if the two
 * name different hashes. */
bool wt_lms_read_types(wt_lms_set *set, const uint8_t *public_key);

WT_INLINE bool wt_lms_is_hss(wattle_scheme scheme) {
    return (scheme & WATTLE_HSS) == WATTLE_HSS;
}

/* The length of what HSS puts before a bare public key or signature. */
WT_INLINE size_t wt_lms_prefix_size(wattle_scheme scheme) {
    return wt_lms_is_hss(scheme) ? 4 : 0;
}

WT_INLINE unsigned wt_lms_depth(wattle_scheme scheme) {
    return (unsigned)(scheme >> 12 & 15);
}

/* The scheme's hash, with the level in the lowest six of `bits`. */
WT_INLINE wt_lms_set wt_lms_set_of(wattle_scheme scheme, unsigned bits) {
    return (wt_lms_set){(unsigned)(scheme >> 8 & 7), bits & 7, bits >> 3 & 7};
}

WT_INLINE wt_lms_set wt_lms_level(wattle_scheme scheme, unsigned level) {
    return wt_lms_set_of(scheme, (unsigned)(scheme >> (16 + 6 * level)));
}

/* A scheme is the OR of WATTLE_LMS or WATTLE_HSS, its depth's bits and each known level's. */
WT_INLINE wattle_scheme wt_lms_depth_bits(unsigned depth) {
    return (wattle_scheme)depth << 12;
}

WT_INLINE wattle_scheme wt_lms_level_bits(wt_lms_set set, unsigned level) {
    return (wattle_scheme)set.hash << 8 | (wattle_scheme)(set.height | set.width << 3)
                                              << (16 + 6 * level);
}

/* How many levels, from the top, the scheme states; -1 if it is no scheme. */
int wt_lms_stated_levels(wattle_scheme scheme);

/* As wt_family.read_public. A key of one level may come in either form. *scheme keeps its own, and
 * so decides which form its signatures must have (section 6.3). */
wattle_status wt_lms_read_public(uint8_t *copy, wattle_scheme *scheme, const uint8_t *bytes,
                                 size_t len);

/* One level of an HSS signature: a bare signature, and the bare public key that it must lead to. */
typedef struct wt_lms_signature {
    wt_lms_set set;
    wt_lms_layout at;
    const uint8_t *pub;
    const uint8_t *sig;
} wt_lms_signature;

typedef struct wt_hss_signature {
    unsigned count; /* L */
    wt_lms_signature levels[WT_LMS_MAX_LEVELS];
} wt_hss_signature;

/* `scheme` is what wt_lms_read_public() gave for the key. False for a malformed signature. */
bool wt_hss_parse(wt_hss_signature *hss, wattle_scheme scheme, const uint8_t *public_key,
                  const uint8_t *signature, size_t signature_len);

/* As wt_hypertree_calls.read_index. */
bool wt_hss_read_index(wattle_count *index, wattle_scheme scheme, const uint8_t *signature,
                       size_t signature_len);

/* Begins H(I || u32str(q) || u16str(i) || ...), as every hash of section 7.1 does. In a tree, q is
 * the node's number; outside a chain, i is one of the D_ constants. */
void wt_lms_begin_hash(wt_tree_hash *hash, wt_lms_set set, const uint8_t *identifier, uint32_t q,
                       uint32_t i);

/* Begins Q = H(I || q || D_MESG || C || message), with q and C from a bare signature. */
void wt_lms_begin_q(wt_tree_hash *hash, wt_lms_set set, const uint8_t *identifier,
                    const uint8_t *sig);

WT_INLINE void wt_lms_begin_message(wt_tree_hash *hash, const wt_lms_signature *lms) {
    wt_lms_begin_q(hash, lms->set, lms->pub + WT_LMS_I_AT, lms->sig);
}

/* keygen.c and sign.c: the members of wt_hypertree_calls. A key's seed is the top tree's SEED, and
 * then its I. */

void wt_lms_plan(wt_hypertree *key);
void wt_lms_frame_public_key(wt_hypertree *key);
void wt_lms_find_tree(wt_tree *tree, const wt_hypertree *key, unsigned level,
                      const wattle_count *index);
extern const wt_hypertree_calls wt_lms_hypertree;

/* Writes the type codes and I of a bare public key, which T[1] then follows. */
void wt_lms_begin_public_key(uint8_t *pub, wt_lms_set set, const uint8_t *identifier);

/* Values of i that no chain has, for all else that derives from a leaf. Stored keys depend on them:
 * with another derivation, an upper leaf would sign a second message. They reproduce test case 2 of
 * RFC 8554. */
enum { WT_LMS_DERIVE_C = 0xfffd, WT_LMS_DERIVE_SEED = 0xfffe, WT_LMS_DERIVE_I = 0xffff };

/* Appendix A: H(I || u32str(q) || u16str(i) || u8str(0xff) || SEED), n bytes. */
void wt_lms_derive(uint8_t *value, const wt_merkle_key *key, uint32_t q, unsigned i);

/* verify.c: the members of wt_family. A stream is a wt_tree_hash. */

wattle_status wt_lms_verify(const wt_input *input);
void wt_lms_verify_group(wattle_status *verdicts, const wt_input *inputs, size_t count);
wattle_status wt_lms_stream_begin(void *stream, const wt_input *input,
                                  const wt_randomness *randomness);
wattle_status wt_lms_stream_verify(void *stream, const wt_input *input);

#endif
