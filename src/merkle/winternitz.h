/* What signing and verifying share: chains of unequal length, and from chain ends to a leaf. */
#ifndef WT_MERKLE_WINTERNITZ_H
#define WT_MERKLE_WINTERNITZ_H

#include "merkle/batch.h"

/* A group of one-time keys is worked on together. It holds a common key (67 chains of 32 bytes) for
 * every lane, and at least one of the largest. */
enum {
    WT_GROUP_CHAINS = WT_MERKLE_LANES > 1 ? WT_MERKLE_LANES * 67 : WT_MERKLE_MAX_CHAINS,
    WT_GROUP_BYTES = WT_GROUP_CHAINS * 32
};

typedef struct wt_one_time_key {
    const wt_merkle_tree *tree;
    uint32_t leaf;
    const uint8_t *digest;
    uint8_t *values; /* one for each chain */
    uint8_t *node;
} wt_one_time_key;

/* How many keys with these parameters fit a group: 1 to WT_MERKLE_LANES. */
size_t wt_group_capacity(const wt_merkle_key *key);

typedef enum wt_chain_part { WT_CHAIN_BELOW_DIGIT, WT_CHAIN_ABOVE_DIGIT } wt_chain_part;

/* Takes each value along one part of its chain, in place. `batch` is for walks, and empty. */
void wt_group_walk(wt_batch *batch, const wt_one_time_key *group, size_t count, wt_chain_part part);

/* From chain ends, which it overwrites, to each `node`. */
void wt_group_to_leaves(const wt_one_time_key *group, size_t count);

/* The last step of that in LMS: from the one-time public key in each `node` to the leaf node. */
void wt_group_lms_leaves(const wt_one_time_key *group, size_t count);

/* Digit `index` of `width` bits (at most 24) in a big-endian string; FIPS 205 Algorithm 4. */
WT_INLINE uint32_t wt_merkle_digit(const uint8_t *bytes, unsigned index, unsigned width) {
    const unsigned end = (index + 1) * width;
    uint32_t window = 0;
    for (unsigned at = index * width / 8; 8 * at < end; at++) {
        window = window << 8 | bytes[at];
    }
    return window >> (-end & 7) & (((uint32_t)1 << width) - 1);
}

/* The digits of the digest and of its checksum (RFC 8554 section 4.4, RFC 8391 Algorithm 5), each
 * xored with `flip`. */
WT_INLINE void wt_merkle_write_digits(uint8_t *digits, const uint8_t *digest, size_t n,
                                      unsigned width, size_t chains, unsigned flip) {
    const unsigned largest = (1U << width) - 1;
    unsigned checksum = 0;
    size_t count = 0;
    for (size_t i = 0; i < n; i++) {
        const unsigned byte = digest[i];
        for (unsigned below = 8; below > 0;) {
            below -= width;
            const unsigned digit = byte >> below & largest;
            checksum += largest - digit;
            digits[count++] = (uint8_t)(digit ^ flip);
        }
    }
    for (size_t i = chains; i > count; i--, checksum >>= width) {
        digits[i - 1] = (uint8_t)((checksum & largest) ^ flip);
    }
}

/* The same digits without room for them all. Start with a checksum of zero. */
typedef struct wt_merkle_digits {
    const uint8_t *digest;
    unsigned n, width, chains;
    unsigned checksum;
} wt_merkle_digits;

/* `chain` counts up from zero. */
WT_INLINE unsigned wt_merkle_next_digit(wt_merkle_digits *digits, unsigned chain) {
    const unsigned largest = (1U << digits->width) - 1;
    if (chain * digits->width >= 8 * digits->n) {
        return digits->checksum >> (digits->chains - 1 - chain) * digits->width & largest;
    }
    const unsigned digit = wt_merkle_digit(digits->digest, chain, digits->width);
    digits->checksum += largest - digit;
    return digit;
}

enum { WT_FORS_MAX_TREES = 35 };

/* FIPS 205 Algorithm 17, lines 21 to 24. */
WT_INLINE void wt_fors_begin_joins(wt_batch *joins, const wt_merkle_key *key, unsigned trees) {
    wt_batch_begin(joins, key, WT_MERKLE_JOIN);
    joins->jobs.values = trees;
}

WT_INLINE void wt_fors_push_roots(wt_batch *joins, const wt_merkle_tree *tree, const uint8_t *roots,
                                  uint8_t *public_key) {
    wt_batch_push(joins, tree, (wt_merkle_place){WT_TYPE_FORS_ROOTS, tree->key_pair, 0, 0}, roots,
                  public_key);
}

#endif
