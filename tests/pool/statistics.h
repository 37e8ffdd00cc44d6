/* How many attempts a signature judges and spends. */
#ifndef TESTS_POOL_STATISTICS_H
#define TESTS_POOL_STATISTICS_H

#include "pool/fixtures.h"

/* Means for a signature, in hundredths. */
typedef struct consumption {
    uint64_t judged;
    uint64_t spent;
} consumption;

static inline consumption consume(wattle_scheme scheme, uint32_t lanes, uint64_t count) {
    uint64_t seed = scheme + lanes;
    wattle_key *key = seeded_key(scheme, 3);
    wattle_pool *pool = strict_pool(
        key, (wattle_pool_options){
                 .lanes = lanes, .capacity = 256, .random = seeded_random, .random_state = &seed});
    for (uint64_t i = 0; i < count; i++) {
        uint8_t signature[MOST_MLDSA_SIGNATURE];
        size_t len = 0;
        assert_ok(wattle_pool_fill(pool, pool_info(pool).level < 160 ? WATTLE_POOL_ALL : 0));
        assert_ok(wattle_pool_sign(signature, sizeof signature, &len, pool, &i, sizeof i, NULL));
    }
    const wattle_pool_info info = pool_info(pool);
    wattle_pool_free(pool);
    wattle_key_free(key);
    return (consumption){100 * info.judged / count, 100 * info.spent / count};
}

/* FIPS 204, Table 1, which leaves out the rare rejections for the hints. */
static inline uint64_t standard_repetitions(size_t set) {
    const uint64_t hundredths[] = {425, 510, 385};
    return hundredths[set];
}

/* A wave is followed by another if all of its attempts fail. */
static inline uint64_t expected_spent(uint64_t repetitions, uint32_t lanes) {
    double all_fail = 1;
    for (uint32_t i = 0; i < lanes; i++) {
        all_fail *= 1 - 100.0 / (double)repetitions;
    }
    return (uint64_t)(100 * lanes / (1 - all_fail));
}

static inline void assert_within(uint64_t value, uint64_t expected, uint64_t percent) {
    assert_in_range(value, expected * (100 - percent) / 100, expected * (100 + percent) / 100);
}

#endif
