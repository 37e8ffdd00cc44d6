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

/* An engine of twice the lanes, made of two calls to the vector one. */
static inline void run_in_halves(const wt_merkle_jobs *jobs, wt_merkle_operation operation) {
    const wt_merkle_key *key = jobs->parameters;
    const wt_merkle_engine *half =
        (operation == WT_MERKLE_WALK ? key->chain_engines : key->node_engines)->avx512;
    static wt_merkle_carry carries[2];
    for (unsigned first = 0; first < jobs->count; first += half->lanes) {
        wt_merkle_jobs part = *jobs;
        part.count = (unsigned)wt_min(jobs->count - first, half->lanes);
        part.carry = jobs->carry != NULL ? &carries[first > 0] : NULL;
        for (unsigned lane = 0; lane < half->lanes; lane++) {
            for (size_t word = 0; word < WT_ADDRESS_WORDS; word++) {
                part.address[word][lane] = jobs->address[word][first + lane];
            }
            part.keys[lane] = jobs->keys[first + lane];
            part.from[lane] = jobs->from[first + lane];
            part.right[lane] = jobs->right[first + lane];
            part.to[lane] = jobs->to[first + lane];
        }
        half->run[operation](&part);
    }
}

static inline void walk_in_halves(const wt_merkle_jobs *jobs) {
    run_in_halves(jobs, WT_MERKLE_WALK);
}

static inline void pair_in_halves(const wt_merkle_jobs *jobs) {
    run_in_halves(jobs, WT_MERKLE_PAIR);
}

static inline void join_in_halves(const wt_merkle_jobs *jobs) {
    run_in_halves(jobs, WT_MERKLE_JOIN);
}

/* On AVX2, gives the keys as many lanes as AVX-512 has, so that any x86 machine tests how the layer
 * fills those. False if there is nothing to widen. */
static inline bool double_the_lanes(sample *samples, size_t count) {
    static wt_merkle_engine wide[2];
    static wt_merkle_engines engines[2];
    if (wattle_backend_current() != WATTLE_BACKEND_AVX2 || samples->key.chain_engines == engines ||
        samples->key.chain_engines->vector->lanes == WT_MERKLE_LANES) {
        return false;
    }
    for (size_t i = 0; i < 2; i++) {
        const wt_merkle_engines *real =
            i == 0 ? samples->key.chain_engines : samples->key.node_engines;
        wide[i] = (wt_merkle_engine){
            2 * real->vector->lanes, {walk_in_halves, pair_in_halves, join_in_halves}, NULL};
        /* This back end never picks the fourth, so it keeps the real engine. */
        engines[i] = (wt_merkle_engines){real->core, real->single, &wide[i], real->vector, NULL};
    }
    for (size_t i = 0; i < count; i++) {
        samples[i].key.chain_engines = &engines[0];
        samples[i].key.node_engines = &engines[1];
    }
    return true;
}

/* Moves the keys on to other engines. False once they have had all. */
static inline bool next_engines(sample *samples, size_t count) {
    return drop_sha_instructions(samples, count) || double_the_lanes(samples, count);
}

#endif
