/* The parameters of LMS and HSS (RFC 8554, RFC 9858), and how a wattle_scheme holds them.
 *
 *   bits 8-10   the hash, from 1        bit 11      keys and signatures are written as HSS
 *   bits 12-15  the number of levels    bits 16-63  six bits a level, from the top: height / 5,
 *                                                   then the width's number, from 1
 *
 * Zero means unknown: everything in a generic name, or all levels below the top, of which an HSS
 * public key says nothing. */
#ifndef WT_LMS_PARAMS_H
#define WT_LMS_PARAMS_H

#include "schemes/family.h"
#include "schemes/tree_hash.h"

enum {
    WT_LMS_MAX_LEVELS = 8,
    WT_LMS_MAX_N = 32,
    WT_LMS_HASHES = 4,
    WT_LMS_HEIGHTS = 5,
    WT_LMS_WIDTHS = 4,
    /* In a bare public key, after its two type codes. */
    WT_LMS_ID_AT = 8,
    WT_LMS_ROOT_AT = WT_LMS_ID_AT + WT_LMS_ID_BYTES,
    /* In a bare signature, after q and the one-time type code. */
    WT_LMS_RANDOMISER_AT = 8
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

WT_INLINE unsigned wt_lms_height(wt_lms_set set) {
    return 5 * set.height;
}

WT_INLINE unsigned wt_lms_width(wt_lms_set set) {
    return (1U << set.width) / 2;
}

WT_INLINE uint32_t wt_lms_tree_type(wt_lms_set set) {
    return WT_LMS_HEIGHTS * set.hash + set.height - 1;
}

WT_INLINE uint32_t wt_lms_one_time_type(wt_lms_set set) {
    return WT_LMS_WIDTHS * (set.hash - 1) + set.width;
}

WT_INLINE size_t wt_lms_public_size(wt_lms_set set) {
    return WT_LMS_ROOT_AT + wt_lms_n(set);
}

/* Offsets in a bare signature. The tree's type code lies just before the path. */
typedef struct wt_lms_layout {
    size_t chains_at;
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

/* As wt_family.read_public. */
wattle_status wt_lms_read_public(uint8_t *copy, wattle_scheme *scheme, const uint8_t *bytes,
                                 size_t len);

/* Begins Q of RFC 8554 Algorithm 3, step 4: all that comes before the message. */
void wt_lms_begin_digest(wt_tree_hash *hash, wt_lms_set set, const uint8_t *identifier,
                         const uint8_t *bare_signature);

#endif
