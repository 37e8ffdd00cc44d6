/* Refusals, an empty pool, an exhausted key, and failing sources and stores. */
#include "pool/recover.h"

static signed_note signature;

static void assert_not_created(wattle_status expected, const wattle_key *key,
                               wattle_pool_options options) {
    wattle_pool *pool = (wattle_pool *)(void *)&options;
    assert_int_equal(wattle_pool_create(&pool, key, &options), expected);
    assert_null(pool);
    pool = (wattle_pool *)(void *)&options;
    assert_int_equal(wattle_pool_create_in(&pool, NULL, 0, key, &options), expected);
    assert_null(pool);
}

static void what_cannot_have_a_pool(void **state) {
    (void)state;
    const wattle_pool_options plain = {0};
    const wattle_scheme others[] = {WATTLE_ML_KEM_512, WATTLE_DILITHIUM_2};
    for (size_t i = 0; i < WT_COUNT(others); i++) {
        wattle_key *other = seeded_key(others[i], 1);
        assert_not_created(WATTLE_ERR_OPERATION, other, plain);
        wattle_key_free(other);
    }
    wattle_key *key = seeded_key(WATTLE_ML_DSA_44, 1);
    wattle_key *public_key = NULL;
    assert_ok(wattle_key_import(&public_key, WATTLE_ML_DSA_44, WATTLE_KEY_PUBLIC,
                                key->view.public_key, 1312));
    assert_not_created(WATTLE_ERR_NO_SECRET, public_key, plain);
    assert_not_created(WATTLE_ERR_ARGUMENT, NULL, plain);
    assert_not_created(WATTLE_ERR_OPTION, key, (wattle_pool_options){.flags = 2});
    assert_not_created(WATTLE_ERR_OPTION, key, (wattle_pool_options){.lanes = 9});
    assert_not_created(WATTLE_ERR_OPTION, key, (wattle_pool_options){.reserved[7] = key});
    assert_not_created(WATTLE_ERR_POOL_CAPACITY, key,
                       (wattle_pool_options){.capacity = WATTLE_MAX_POOL_CAPACITY + 1});
    assert_int_equal(wattle_pool_create(NULL, key, NULL), WATTLE_ERR_ARGUMENT);
    assert_int_equal(wattle_pool_fill(NULL, 1), WATTLE_ERR_ARGUMENT);
    assert_int_equal(wattle_pool_start(NULL, 0), WATTLE_ERR_ARGUMENT);
    assert_int_equal(pool_sign_note(&signature, NULL), WATTLE_ERR_ARGUMENT);
    assert_int_equal(pool_info(NULL).capacity, 0);
    wattle_pool_stop(NULL);
    wattle_pool_free(NULL);
    wattle_key_free(public_key);
    wattle_key_free(key);
}

static void a_refused_request_spends_nothing(void **state) {
    (void)state;
    memory_store store;
    wattle_key *keys[] = {seeded_key(WATTLE_ML_DSA_44, 1), new_key(&store, SMALL_HSS)};
    for (size_t i = 0; i < 2; i++) {
        const size_t size = wattle_signature_size(keys[i]);
        const wattle_options deterministic = {.flags = WATTLE_DETERMINISTIC};
        wattle_pool *pool = NULL;
        uint8_t *out = signature.bytes;
        size_t len = 1;
        assert_ok(wattle_pool_create(&pool, keys[i], &(wattle_pool_options){.capacity = 8}));
        /* Empty, and then full. */
        for (size_t pass = 0; pass < 2; pass++) {
            memset(out, 1, size);
            assert_int_equal(wattle_pool_sign(out, size, &len, pool, "", 0, &deterministic),
                             WATTLE_ERR_OPTION);
            assert_true(len == 0 && all_zero(out, size));
            assert_ok(wattle_pool_fill(pool, WATTLE_POOL_ALL));
        }
        assert_int_equal(wattle_pool_sign(out, size - 1, &len, pool, "", 0, NULL),
                         WATTLE_ERR_BUFFER);
        assert_int_equal(wattle_pool_sign(out, size, NULL, pool, "", 0, NULL), WATTLE_ERR_ARGUMENT);
        assert_int_equal(wattle_pool_sign(out, size, &len, pool, NULL, 1, NULL),
                         WATTLE_ERR_ARGUMENT);
        assert_true(pool_info(pool).level == 8 && pool_info(pool).misses == 0);
        wattle_pool_free(pool);
    }
    wattle_key_free(keys[0]);
    discard_key(keys[1], &store);
}

static void in_the_callers_memory(void **state) {
    (void)state;
    memory_store store;
    wattle_key *keys[] = {seeded_key(WATTLE_ML_DSA_87, 1), new_key(&store, SMALL_HSS)};
    for (size_t i = 0; i < 4; i++) {
        const wattle_key *key = keys[i / 2];
        const wattle_pool_options options = {.capacity = 70};
        const size_t size = wattle_pool_memory_size(wattle_key_scheme(key), &options);
        const size_t skew = i % 2 * 33;
        uint8_t *block = calloc(skew + size, 1);
        wattle_pool *pool = NULL;
        assert_int_equal(wattle_pool_create_in(&pool, block + skew, size - 1, key, &options),
                         WATTLE_ERR_BUFFER);
        assert_ok(wattle_pool_create_in(&pool, block + skew, size, key, &options));
        assert_ok(wattle_pool_fill(pool, WATTLE_POOL_ALL));
        online_note(pool, key);
        assert_true(pool_info(pool).signatures == 1 && pool_info(pool).protection == 0);
        wattle_pool_free(pool);
        assert_true(all_zero(block, skew + size));
        assert_int_equal(pool_sign_note(&signature, pool), WATTLE_ERR_ARGUMENT);
        free(block);
    }
    wattle_key_free(keys[0]);
    discard_key(keys[1], &store);
}

/* Three attempts often run out in the middle of a signature. */
static void running_out_of_attempts(void **state) {
    (void)state;
    wattle_key *key = prepared_key(WATTLE_ML_DSA_44);
    for (uint32_t flags = 0; flags <= WATTLE_POOL_NO_FALLBACK; flags++) {
        uint64_t seed = 5;
        wattle_pool *pool = repeatable_pool(key, (wattle_pool_options){.flags = flags,
                                                                       .lanes = 2,
                                                                       .capacity = 3,
                                                                       .random = seeded_random,
                                                                       .random_state = &seed});
        uint64_t fingerprints[60];
        size_t count = 0;
        for (uint64_t i = 0; i < 60; i++) {
            assert_ok(wattle_pool_fill(pool, WATTLE_POOL_ALL));
            const uint64_t misses = pool_info(pool).misses;
            const wattle_status status = sign_and_recover(&fingerprints[count], pool, key, i);
            const bool missed = pool_info(pool).misses > misses;
            assert_int_equal(status, missed && flags != 0 ? WATTLE_ERR_POOL_EMPTY : WATTLE_OK);
            assert_true(!missed || pool_info(pool).level == 0);
            count += status == WATTLE_OK;
        }
        const wattle_pool_info info = pool_info(pool);
        assert_in_range(info.misses, 10, 50);
        assert_int_equal(info.signatures + info.misses, 60);
        assert_int_equal(info.made, info.spent + info.level);
        assert_int_equal(count_repeats(fingerprints, count), 0);
        wattle_pool_free(pool);
    }
    wattle_key_free(key);
}

static void a_weak_prehash_signs_only_if_allowed(void **state) {
    (void)state;
    wattle_key *key = prepared_key(WATTLE_ML_DSA_87);
    wattle_pool *pool =
        strict_pool(key, (wattle_pool_options){.capacity = 64, .random = zero_random});
    wattle_options options = {.prehash = WATTLE_SHA2_256};
    assert_ok(wattle_pool_fill(pool, WATTLE_POOL_ALL));
    assert_int_equal(wattle_pool_sign(signature.bytes, sizeof signature.bytes, &signature.len, pool,
                                      "m", 1, &options),
                     WATTLE_ERR_WEAK_HASH);
    assert_int_equal(pool_info(pool).level, 64);
    options.flags = WATTLE_ALLOW_BROKEN;
    assert_ok(wattle_pool_sign(signature.bytes, sizeof signature.bytes, &signature.len, pool, "m",
                               1, &options));
    assert_ok(wattle_verify(key, signature.bytes, signature.len, "m", 1, &options));
    wattle_pool_free(pool);
    wattle_key_free(key);
}

static void a_failing_source_adds_nothing(void **state) {
    (void)state;
    wattle_key *key = prepared_key(WATTLE_ML_DSA_44);
    uint8_t fresh[32] = {1};
    wattle_bytes source = {fresh, sizeof fresh};
    wattle_pool *pool = NULL;
    assert_ok(wattle_pool_create(
        &pool, key, &(wattle_pool_options){.random = fixed_random, .random_state = &source}));
    assert_ok(wattle_pool_fill(pool, 100));
    uint64_t fingerprints[100];
    size_t count = 0;
    for (; pool_info(pool).level > 0; count++) {
        assert_int_equal(wattle_pool_fill(pool, WATTLE_POOL_ALL), WATTLE_ERR_RANDOM);
        assert_ok(sign_and_recover(&fingerprints[count], pool, key, count));
    }
    assert_int_equal(count_repeats(fingerprints, count), 0);
    assert_true(pool_info(pool).made == 100 && pool_info(pool).fill_status == WATTLE_ERR_RANDOM);
    assert_int_equal(wattle_pool_sign(signature.bytes, 2420, &signature.len, pool, "", 0,
                                      &(wattle_options){.random = failing_random}),
                     WATTLE_ERR_RANDOM);
    wattle_pool_free(pool);
    wattle_key_free(key);
}

static void failures_neither_lose_nor_repeat_leaves(void **state) {
    (void)state;
    memory_store store;
    wattle_key *key = new_key(&store, SMALL_HSS);
    uint8_t fresh[5 * 24] = {0};
    wattle_bytes source = {fresh, sizeof fresh};
    wattle_pool *pool = strict_pool(
        key, (wattle_pool_options){.capacity = 8, .random = fixed_random, .random_state = &source});
    assert_int_equal(wattle_pool_fill(pool, WATTLE_POOL_ALL), WATTLE_ERR_RANDOM);
    assert_true(pool_info(pool).level == 5 && wattle_key_held(key) == 3);
    source = (wattle_bytes){fresh, sizeof fresh};
    store.failure = WATTLE_ERR_STORE;
    assert_int_equal(wattle_pool_fill(pool, WATTLE_POOL_ALL), WATTLE_ERR_STORE);
    for (uint64_t leaf = 0; leaf < 5; leaf++) {
        assert_int_equal(index_of(online_note(pool, key), key), leaf);
    }
    assert_int_equal(pool_sign_note(&signature, pool), WATTLE_ERR_POOL_EMPTY);
    store.failure = WATTLE_OK;
    assert_ok(wattle_pool_fill(pool, 3));
    assert_int_equal(index_of(online_note(pool, key), key), 5);
    assert_int_equal(store.reservations, 1);
    wattle_pool_free(pool);
    sign_note_at(key, 8);
    discard_key(key, &store);
}

static void a_key_is_used_to_its_last_leaf(void **state) {
    (void)state;
    memory_store store;
    wattle_key *key = new_key(&store, "LMS-SHA256-H5-W2");
    wattle_pool *pool = NULL;
    assert_ok(wattle_pool_create(&pool, key, &(wattle_pool_options){.capacity = 7}));
    for (uint64_t leaf = 0; leaf < 32; leaf++) {
        /* So that two in every nine fall back. */
        if (leaf % 9 == 0) {
            assert_ok(wattle_pool_fill(pool, WATTLE_POOL_ALL));
            assert_int_equal(wattle_count_clamp(&store.next), leaf + pool_info(pool).level);
        }
        assert_int_equal(index_of(online_note(pool, key), key), leaf);
    }
    assert_true(pool_info(pool).signatures == 26 && pool_info(pool).misses == 6);
    assert_int_equal(store.reservations, 4 + 6);
    assert_int_equal(wattle_pool_fill(pool, 1), WATTLE_ERR_EXHAUSTED);
    assert_int_equal(pool_sign_note(&signature, pool), WATTLE_ERR_EXHAUSTED);
    wattle_pool_free(pool);
    discard_key(key, &store);
}

/* As another thread might, between the miss and the fallback's taking a leaf. */
static int filling_random(void *pool, uint8_t *output, size_t len) {
    memset(output, 1, len);
    return wattle_pool_fill(pool, WATTLE_POOL_ALL) != WATTLE_OK;
}

static void a_miss_finds_the_last_leaf_in_the_pool(void **state) {
    (void)state;
    memory_store store;
    wattle_key *key = new_key(&store, "LMS-SHA256-H5-W2");
    store.end = wattle_count_of(1);
    wattle_pool *pool = NULL;
    assert_ok(wattle_pool_create(&pool, key, NULL));
    assert_ok(wattle_pool_sign(signature.bytes, sizeof signature.bytes, &signature.len, pool, NOTE,
                               sizeof NOTE,
                               &(wattle_options){.random = filling_random, .random_state = pool}));
    assert_true(note_verifies(&signature, key));
    assert_true(pool_info(pool).signatures == 1 && pool_info(pool).misses == 0);
    wattle_pool_free(pool);
    discard_key(key, &store);
}

static void the_default_pool_is_a_small_share_of_what_remains(void **state) {
    (void)state;
    const uint64_t cases[][2] = {{1024, 16}, {640, 10}, {127, 1}, {1, 1}};
    for (size_t i = 0; i < WT_COUNT(cases); i++) {
        memory_store store;
        wattle_key *key = new_key(&store, SMALL_HSS);
        store.end = wattle_count_of(cases[i][0]);
        wattle_pool *pool = strict_pool(key, (wattle_pool_options){0});
        assert_int_equal(store.reservations, 0);
        assert_ok(wattle_pool_fill(pool, WATTLE_POOL_ALL));
        assert_ok(wattle_pool_fill(pool, WATTLE_POOL_ALL));
        assert_int_equal(pool_info(pool).level, cases[i][1]);
        assert_int_equal(pool_info(pool).capacity, cases[i][1]);
        assert_int_equal(wattle_count_clamp(&store.next), cases[i][1]);
        wattle_pool_free(pool);
        discard_key(key, &store);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_cannot_have_a_pool),
        cmocka_unit_test(a_refused_request_spends_nothing),
        cmocka_unit_test(in_the_callers_memory),
        cmocka_unit_test(running_out_of_attempts),
        cmocka_unit_test(a_weak_prehash_signs_only_if_allowed),
        cmocka_unit_test(a_failing_source_adds_nothing),
        cmocka_unit_test(failures_neither_lose_nor_repeat_leaves),
        cmocka_unit_test(a_key_is_used_to_its_last_leaf),
        cmocka_unit_test(a_miss_finds_the_last_leaf_in_the_pool),
        cmocka_unit_test(the_default_pool_is_a_small_share_of_what_remains)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
