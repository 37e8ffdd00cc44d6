/* The three standards as they are written, a hash at a time, to compare the layer against. */
#ifndef TESTS_MERKLE_MODEL_H
#define TESTS_MERKLE_MODEL_H

#include "hash/sha2.h"
#include "hash/sponge.h"
#include "merkle/merkle.h"

#include <string.h>

typedef struct text {
    uint8_t bytes[9000];
    size_t len;
} text;

static inline void add(text *t, const uint8_t *bytes, size_t len) {
    memcpy(t->bytes + t->len, bytes, len);
    t->len += len;
}

/* toByte(number, len) */
static inline void add_number(text *t, uint64_t number, size_t len) {
    while (len-- > 0) {
        t->bytes[t->len++] = len < 8 ? (uint8_t)(number >> (8 * len)) : 0;
    }
}

static inline void hash_text(uint8_t *output, const wt_merkle_key *key, bool sha512,
                             const text *t) {
    if (key->hash == WT_MERKLE_SHA2) {
        wt_sha2_hash(output, key->n, sha512 ? &wt_sha512 : &wt_sha256, t->bytes, t->len);
    } else {
        wt_sponge_hash(output, key->n, key->hash == WT_MERKLE_SHAKE128 ? WT_SHAKE128 : WT_SHAKE256,
                       t->bytes, t->len);
    }
}

/* H(I || u32str(number) || u16str(tag) || u8str(step) || input), without a step if it is -1. */
static inline void lms_hash(uint8_t *output, const wt_merkle_key *key, uint32_t number,
                            uint32_t tag, int step, const uint8_t *input, size_t values) {
    text t;
    t.len = 0;
    add(&t, key->public_seed, 16);
    add_number(&t, number, 4);
    add_number(&t, tag, 2);
    add_number(&t, (uint64_t)step, step < 0 ? 0 : 1);
    add(&t, input, values * key->n);
    hash_text(output, key, false, &t);
}

/* An address after its layer and tree: the type and three words. */
typedef struct address {
    uint32_t words[4];
} address;

static inline void begin_xmss(text *t, const wt_merkle_key *key, unsigned domain,
                              const uint8_t *hash_key) {
    t->len = 0;
    add_number(t, domain, key->n == 24 ? 4 : key->n);
    add(t, hash_key, key->n);
}

static inline void xmss_prf(uint8_t *output, const wt_merkle_tree *tree, bool keygen, address at,
                            size_t key_and_mask) {
    const wt_merkle_key *key = tree->key;
    text t;
    begin_xmss(&t, key, keygen ? 4 : 3, keygen ? key->secret_seed : key->public_seed);
    add(&t, key->public_seed, keygen ? key->n : 0);
    add_number(&t, tree->layer, 4);
    add_number(&t, tree->index, 8);
    for (size_t i = 0; i < 4; i++) {
        add_number(&t, at.words[i], 4);
    }
    add_number(&t, key_and_mask, 4);
    hash_text(output, key, key->n == 64, &t);
}

/* F with one value, RAND_HASH with two. */
static inline void xmss_hash(uint8_t *output, const wt_merkle_tree *tree, address at,
                             const uint8_t *input, size_t values) {
    const size_t n = tree->key->n;
    uint8_t random[WT_MERKLE_MAX_N];
    text t;
    xmss_prf(random, tree, false, at, 0);
    begin_xmss(&t, tree->key, values == 1 ? 0 : 1, random);
    for (size_t i = 0; i < values; i++) {
        xmss_prf(random, tree, false, at, i + 1);
        for (size_t j = 0; j < n; j++) {
            t.bytes[t.len++] = random[j] ^ input[i * n + j];
        }
    }
    hash_text(output, tree->key, n == 64, &t);
}

/* PRF or F with one value, H or T with more. */
static inline void slh_hash(uint8_t *output, const wt_merkle_tree *tree, address at,
                            const uint8_t *input, size_t values) {
    const wt_merkle_key *key = tree->key;
    const bool sha2 = key->hash == WT_MERKLE_SHA2;
    const bool sha512 = values > 1 && key->n > 16;
    text t;
    t.len = 0;
    add(&t, key->public_seed, key->n);
    add_number(&t, 0, sha2 ? (sha512 ? 128 : 64) - key->n : 0);
    add_number(&t, tree->layer, sha2 ? 1 : 4);
    add_number(&t, tree->index, sha2 ? 8 : 12);
    for (size_t i = 0; i < 4; i++) {
        add_number(&t, at.words[i], sha2 && i == 0 ? 1 : 4);
    }
    add(&t, input, values * key->n);
    hash_text(output, key, sha512, &t);
}

/* A chain's value after `steps` steps from its secret. */
static inline void model_chain(uint8_t *value, const wt_merkle_tree *tree, uint32_t leaf,
                               uint32_t chain, uint32_t steps) {
    const wt_merkle_key *key = tree->key;
    if (key->family == WT_MERKLE_LMS) {
        lms_hash(value, key, leaf, chain, 0xff, key->secret_seed, 1);
    } else if (key->family == WT_MERKLE_XMSS) {
        xmss_prf(value, tree, true, (address){{0, leaf, chain, 0}}, 0);
    } else {
        slh_hash(value, tree, (address){{5, leaf, chain, 0}}, key->secret_seed, 1);
    }
    for (uint32_t step = 0; step < steps; step++) {
        if (key->family == WT_MERKLE_LMS) {
            lms_hash(value, key, leaf, chain, (int)step, value, 1);
        } else if (key->family == WT_MERKLE_XMSS) {
            xmss_hash(value, tree, (address){{0, leaf, chain, step}}, value, 1);
        } else {
            slh_hash(value, tree, (address){{0, leaf, chain, step}}, value, 1);
        }
    }
}

static inline uint32_t model_digit(const uint8_t *bytes, unsigned index, unsigned width) {
    uint32_t digit = 0;
    for (unsigned bit = index * width; bit < (index + 1) * width; bit++) {
        digit = 2 * digit + ((uint32_t)bytes[bit / 8] >> (7 - bit % 8) & 1);
    }
    return digit;
}

static inline void model_sign(uint8_t *signature, const wt_merkle_tree *tree, uint32_t leaf,
                              const uint8_t *digest) {
    const wt_merkle_key *key = tree->key;
    const unsigned digits = 8 * key->n / key->width;
    uint32_t checksum = 0;
    for (unsigned i = 0; i < digits; i++) {
        checksum += (1U << key->width) - 1 - model_digit(digest, i, key->width);
    }
    text t;
    t.len = 0;
    add(&t, digest, key->n);
    add_number(&t, checksum << (16 - (key->chains - digits) * key->width), 2);
    for (unsigned i = 0; i < key->chains; i++) {
        model_chain(signature + (size_t)i * key->n, tree, leaf, i,
                    model_digit(t.bytes, i, key->width));
    }
}

static inline void model_fors_secret(uint8_t *secret, const wt_merkle_tree *tree, uint32_t leaf) {
    slh_hash(secret, tree, (address){{6, tree->key_pair, 0, leaf}}, tree->key->secret_seed, 1);
}

static inline void model_l_tree(uint8_t *node, const wt_merkle_tree *tree, uint32_t leaf,
                                uint8_t *ends) {
    const size_t n = tree->key->n;
    for (uint32_t height = 0, len = tree->key->chains; len > 1; height++, len = (len + 1) / 2) {
        for (uint32_t i = 0; i < len / 2; i++) {
            xmss_hash(ends + i * n, tree, (address){{1, leaf, height, i}}, ends + 2 * n * i, 2);
        }
        if (len % 2 == 1) {
            memcpy(ends + len / 2 * n, ends + (len - 1) * n, n);
        }
    }
    memcpy(node, ends, n);
}

static inline void model_leaf(uint8_t *node, const wt_merkle_tree *tree, uint32_t leaf) {
    const wt_merkle_key *key = tree->key;
    uint8_t ends[WT_MERKLE_MAX_CHAINS * 32];
    if (tree->fors) {
        model_fors_secret(node, tree, leaf);
        slh_hash(node, tree, (address){{3, tree->key_pair, 0, leaf}}, node, 1);
        return;
    }
    for (uint32_t i = 0; i < key->chains; i++) {
        model_chain(ends + (size_t)i * key->n, tree, leaf, i, (1U << key->width) - 1);
    }
    if (key->family == WT_MERKLE_LMS) {
        lms_hash(node, key, leaf, 0x8080, -1, ends, key->chains);
        lms_hash(node, key, (1U << tree->height) + leaf, 0x8282, -1, node, 1);
    } else if (key->family == WT_MERKLE_XMSS) {
        model_l_tree(node, tree, leaf, ends);
    } else {
        slh_hash(node, tree, (address){{1, leaf, 0, 0}}, ends, key->chains);
    }
}

static inline void model_parent(uint8_t *node, const wt_merkle_tree *tree, uint32_t height,
                                uint32_t index, const uint8_t *children) {
    if (tree->key->family == WT_MERKLE_LMS) {
        const uint32_t number = (1U << (tree->height - height)) + index;
        lms_hash(node, tree->key, number, 0x8383, -1, children, 2);
    } else if (tree->key->family == WT_MERKLE_XMSS) {
        xmss_hash(node, tree, (address){{2, 0, height - 1, index}}, children, 2);
    } else {
        const address at = {{tree->fors ? 3 : 2, tree->key_pair, height, index}};
        slh_hash(node, tree, at, children, 2);
    }
}

/* From the node of `leaf` up its path. */
static inline void model_climb(uint8_t *node, const wt_merkle_tree *tree, uint32_t leaf,
                               const uint8_t *path, unsigned height) {
    const size_t n = tree->key->n;
    for (unsigned i = 0; i < height; i++) {
        uint8_t children[2 * WT_MERKLE_MAX_N];
        const size_t own = leaf >> i & 1;
        memcpy(children + own * n, node, n);
        memcpy(children + (1 - own) * n, path + i * n, n);
        model_parent(node, tree, i + 1, leaf >> (i + 1), children);
    }
}

#endif
