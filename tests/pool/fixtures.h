/* What the tests of pools share. */
#ifndef TESTS_POOL_FIXTURES_H
#define TESTS_POOL_FIXTURES_H

#include "support/stateful.h"

#include "api/pool/pool.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_MLDSA_SIGNATURE = 4627 };

/* 1,024 leaves, and quick to make. */
#define SMALL_HSS "HSS-SHA256_192-H5-W2/H5-W2"

static inline wattle_scheme mldsa_set(size_t index) {
    const wattle_scheme sets[] = {WATTLE_ML_DSA_44, WATTLE_ML_DSA_65, WATTLE_ML_DSA_87};
    return sets[index];
}

/* With a source of its own, it gets zeros for the system's entropy, so that runs are alike. */
static inline wattle_pool *repeatable_pool(const wattle_key *key, wattle_pool_options options) {
    wattle_pool *pool = NULL;
    assert_ok(wattle_pool_create(&pool, key, &options));
    pool->system_randomness.source = zero_random;
    return pool;
}

/* It never falls back, so every signature from it is an online one. */
static inline wattle_pool *strict_pool(const wattle_key *key, wattle_pool_options options) {
    options.flags |= WATTLE_POOL_NO_FALLBACK;
    return repeatable_pool(key, options);
}

static inline wattle_pool_info pool_info(const wattle_pool *pool) {
    wattle_pool_info info;
    wattle_pool_describe(&info, pool);
    return info;
}

static inline wattle_status pool_sign_note(signed_note *signature, wattle_pool *pool) {
    return wattle_pool_sign(signature->bytes, sizeof signature->bytes, &signature->len, pool, NOTE,
                            sizeof NOTE, NULL);
}

static inline bool note_verifies(const signed_note *signature, const wattle_key *key) {
    return wattle_verify(key, signature->bytes, signature->len, NOTE, sizeof NOTE, NULL) ==
           WATTLE_OK;
}

/* Signs NOTE online and verifies it. */
static inline const signed_note *online_note(wattle_pool *pool, const wattle_key *key) {
    static signed_note signature;
    assert_ok(pool_sign_note(&signature, pool));
    assert_true(note_verifies(&signature, key));
    return &signature;
}

/* As a wattle_random_fn. */
static inline int failing_random(void *state, uint8_t *output, size_t len) {
    (void)state;
    memset(output, 0, len);
    return 1;
}

static inline int rising(const void *a, const void *b) {
    const uint64_t left = *(const uint64_t *)a;
    const uint64_t right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

/* How many values equal an earlier one. It sorts them. */
static inline size_t count_repeats(uint64_t *values, size_t count) {
    qsort(values, count, sizeof *values, rising);
    size_t repeats = 0;
    for (size_t i = 1; i < count; i++) {
        repeats += values[i] == values[i - 1];
    }
    return repeats;
}

#endif
