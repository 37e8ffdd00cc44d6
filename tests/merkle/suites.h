/* Seeded keys of every shape that the layer has code for. */
#ifndef TESTS_MERKLE_SUITES_H
#define TESTS_MERKLE_SUITES_H

#include "base/cpu.h"
#include "merkle/kernels/engine.h"
#include "support/support.h"

typedef struct suite {
    wt_merkle_family family;
    wt_merkle_hash hash;
    unsigned n;
    unsigned width;
} suite;

static const suite suites[] = {
    {WT_MERKLE_LMS, WT_MERKLE_SHA2, 32, 1},      {WT_MERKLE_LMS, WT_MERKLE_SHA2, 32, 4},
    {WT_MERKLE_LMS, WT_MERKLE_SHA2, 32, 8},      {WT_MERKLE_LMS, WT_MERKLE_SHA2, 24, 2},
    {WT_MERKLE_LMS, WT_MERKLE_SHAKE256, 32, 1},  {WT_MERKLE_LMS, WT_MERKLE_SHAKE256, 32, 2},
    {WT_MERKLE_LMS, WT_MERKLE_SHAKE256, 24, 4},  {WT_MERKLE_XMSS, WT_MERKLE_SHA2, 24, 4},
    {WT_MERKLE_XMSS, WT_MERKLE_SHA2, 32, 4},     {WT_MERKLE_XMSS, WT_MERKLE_SHA2, 64, 4},
    {WT_MERKLE_XMSS, WT_MERKLE_SHAKE128, 32, 4}, {WT_MERKLE_XMSS, WT_MERKLE_SHAKE256, 24, 4},
    {WT_MERKLE_XMSS, WT_MERKLE_SHAKE256, 32, 4}, {WT_MERKLE_XMSS, WT_MERKLE_SHAKE256, 64, 4},
    {WT_MERKLE_SLH, WT_MERKLE_SHA2, 16, 4},      {WT_MERKLE_SLH, WT_MERKLE_SHA2, 24, 4},
    {WT_MERKLE_SLH, WT_MERKLE_SHA2, 32, 4},      {WT_MERKLE_SLH, WT_MERKLE_SHAKE256, 16, 4},
    {WT_MERKLE_SLH, WT_MERKLE_SHAKE256, 24, 4},  {WT_MERKLE_SLH, WT_MERKLE_SHAKE256, 32, 4}};

/* A tree of height 25 somewhere in a hypertree. It must not be moved. */
typedef struct sample {
    wt_merkle_key key;
    wt_merkle_tree tree;
} sample;

static inline void make_sample(sample *made, const suite *shape, uint64_t *seed) {
    uint8_t seeds[2][WT_MERKLE_MAX_N];
    seeded_fill(seed, seeds, sizeof seeds);
    made->tree = (wt_merkle_tree){.key = &made->key};
    if (shape->family == WT_MERKLE_LMS) {
        wt_merkle_key_lms(&made->key, shape->hash, shape->n, shape->width, seeds[0], seeds[1]);
        made->tree.height = WT_MERKLE_MAX_HEIGHT;
        return;
    }
    if (shape->family == WT_MERKLE_XMSS) {
        wt_merkle_key_xmss(&made->key, shape->hash, shape->n, seeds[0], seeds[1]);
    } else {
        wt_merkle_key_slh(&made->key, shape->hash, shape->n, seeds[0], seeds[1]);
    }
    made->tree.layer = (uint32_t)(seeded_next(seed) % 22);
    made->tree.index = seeded_next(seed);
}

static inline uint32_t any_leaf(uint64_t *seed) {
    return (uint32_t)(seeded_next(seed) >> (64 - WT_MERKLE_MAX_HEIGHT));
}

/* Makes the keys run as on a processor without the SHA instructions, until the next call. False if
 * they do so already. */
static inline bool drop_sha_instructions(sample *samples, size_t count) {
    static wt_merkle_engines without;
    const wt_merkle_engines *with = samples->key.chain_engines;
    if (!wt_merkle_has_special(with) || wattle_backend_current() == WATTLE_BACKEND_PORTABLE) {
        return false;
    }
    without = *with;
    without.special = NULL;
    for (wt_merkle_key *key; count-- > 0;) {
        key = &samples[count].key;
        key->node_engines = key->node_engines == with ? &without : key->node_engines;
        key->chain_engines = &without;
    }
    return true;
}

#endif
