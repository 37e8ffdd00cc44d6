/* Pooled signatures of every ML-DSA set, and of every kind of one-time key, are ordinary ones. */
#include "pool/every_set.h"

#include <stdio.h>

static void ml_dsa_with_each_option(void **state) {
    (void)state;
    static uint8_t message[1000];
    uint64_t seed = 1;
    seeded_fill(&seed, message, sizeof message);
    const struct {
        size_t len;
        wattle_options options;
    } cases[] = {
        {0, {0}},
        {70, {0}},
        {1000, {.context = message, .context_len = 255}},
        {1000, {.prehash = WATTLE_SHA2_512, .context = "a", .context_len = 1}},
        {64, {.flags = WATTLE_MESSAGE_IS_DIGEST, .prehash = WATTLE_SHA2_512}},
        {64, {.flags = WATTLE_MESSAGE_IS_MU}},
    };
    for (size_t set = 0; set < 3; set++) {
        wattle_key *key = seeded_key(mldsa_set(set), 2);
        for (uint32_t lanes = 0; lanes <= 8; lanes++) {
            wattle_pool *pool = strict_pool(key, (wattle_pool_options){.lanes = lanes,
                                                                       .capacity = 61,
                                                                       .random = seeded_random,
                                                                       .random_state = &seed});
            const size_t i = lanes % WT_COUNT(cases);
            uint8_t signature[MOST_MLDSA_SIGNATURE];
            size_t len = 0;
            assert_ok(wattle_pool_fill(pool, WATTLE_POOL_ALL));
            assert_ok(wattle_pool_sign(signature, sizeof signature, &len, pool, message,
                                       cases[i].len, &cases[i].options));
            assert_ok(wattle_verify(key, signature, len, message, cases[i].len, &cases[i].options));
            wattle_pool_free(pool);
        }
        wattle_key_free(key);
    }
}

static void lms_with_each_hash_and_width(void **state) {
    (void)state;
    const char *hashes[] = {"SHA256", "SHA256_192", "SHAKE256", "SHAKE256_192"};
    for (size_t i = 0; i < 16; i++) {
        char name[WATTLE_MAX_NAME_SIZE];
        (void)snprintf(name, sizeof name, "LMS-%s-H5-W%d", hashes[i / 4], 1 << i % 4);
        assert_leaves_sign_alike(name);
    }
    assert_leaves_sign_alike("HSS-SHA256-H5-W4");
    assert_leaves_sign_alike("HSS-SHA256-H5-W1/H5-W2/H5-W4");
}

/* Their trees take longer, so they run on one back end. */
static void xmss_with_each_hash(void **state) {
    (void)state;
    size_t count = 0;
    for (size_t i = 0; wattle_scheme_at(i) != 0; i++) {
        const wattle_scheme_info info = scheme_info(wattle_scheme_at(i));
        if (strstr(info.name, "_20/4_") != NULL) {
            assert_leaves_sign_alike(info.name);
            count++;
        }
    }
    assert_int_equal(count, 7);
    assert_leaves_sign_alike("XMSS-SHA2_10_192");
}

static void the_ability_tells_which_schemes_have_pools(void **state) {
    (void)state;
    for (size_t i = 0; wattle_scheme_at(i) != 0; i++) {
        const wattle_scheme_info info = scheme_info(wattle_scheme_at(i));
        const bool expected =
            (info.abilities & WATTLE_IS_STATEFUL) != 0 || strcmp(info.family, "ML-DSA") == 0;
        const size_t size = wattle_pool_memory_size(wattle_scheme_at(i), NULL);
        assert_int_equal((info.abilities & WATTLE_CAN_POOL) != 0, expected);
        assert_int_equal(size != 0, expected);
        assert_true(size < 6000000);
    }
    assert_int_equal(wattle_pool_memory_size(WATTLE_LMS, NULL), 0);
    assert_int_equal(wattle_pool_memory_size(WATTLE_XMSSMT, NULL), 0);
}

int main(void) {
    const struct CMUnitTest once[] = {cmocka_unit_test(xmss_with_each_hash),
                                      cmocka_unit_test(the_ability_tells_which_schemes_have_pools)};
    const struct CMUnitTest tests[] = {cmocka_unit_test(ml_dsa_with_each_option),
                                       cmocka_unit_test(lms_with_each_hash_and_width)};
    const int failed = cmocka_run_group_tests(once, NULL, NULL);
    return failed + run_on_each_backend(tests);
}
