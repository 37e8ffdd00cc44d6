/* The tree cache costs or saves time, and changes no byte of a signature. */
#include "support/stateful.h"

#include <string.h>

static const char *const names[] = {"HSS-SHA256_192-H5-W2/H5-W1/H5-W2", "XMSSMT-SHA2_20/4_192"};
static signed_note expected;

enum { INDEX = 1000 };

/* A key that was last used at INDEX, with that signature in `expected`. */
static void use_new_key(memory_store *store, const char *name) {
    wattle_key *key = new_key(store, name);
    store->next = wattle_count_of(INDEX);
    sign_note(&expected, key);
    wattle_key_free(key);
}

/* Opens the key, signs at INDEX again, and expects the same bytes and just this notice. */
static void assert_same_signature(memory_store *store, wattle_status notice) {
    static signed_note again;
    store->next = wattle_count_of(INDEX);
    store->notices = store->builds = 0;
    store->last_notice = WATTLE_OK;
    wattle_key *key = open_key(store);
    sign_note(&again, key);
    wattle_key_free(key);
    assert_memory_equal(again.bytes, expected.bytes, expected.len);
    assert_int_equal(store->last_notice, notice);
    assert_int_equal(store->notices, notice != WATTLE_OK);
    assert_int_equal(store->builds, notice != WATTLE_OK);
}

static void a_missing_cache_is_reported_rebuilt_and_saved(void **state) {
    (void)state;
    for (size_t i = 0; i < 2; i++) {
        memory_store store;
        use_new_key(&store, names[i]);
        assert_same_signature(&store, WATTLE_OK);
        assert_int_equal(store.saves[0], 1);
        memory_store_drop_cache(&store);
        assert_same_signature(&store, WATTLE_ERR_CACHE_MISSING);
        assert_same_signature(&store, WATTLE_OK);
        memory_store_drop_cache(&store);
    }
}

static void any_damage_is_reported_and_repaired(void **state) {
    (void)state;
    memory_store store;
    use_new_key(&store, names[0]);
    for (size_t part = 0; part < 2; part++) {
        const size_t len = store.cache_len[part];
        const size_t places[] = {0, 1, 2, 33, 37, 38, len / 2, len - 33, len - 32, len - 1};
        for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
            store.cache[part][places[i]] ^= 1;
            assert_same_signature(&store, WATTLE_ERR_CACHE_DAMAGED);
            store.cache_len[part] = places[i];
            assert_same_signature(&store, WATTLE_ERR_CACHE_DAMAGED);
        }
        store.cache_len[part] = len + 1;
        assert_same_signature(&store, WATTLE_ERR_CACHE_DAMAGED);
        assert_same_signature(&store, WATTLE_OK);
    }
    memory_store_drop_cache(&store);
}

static void another_keys_cache_is_not_used(void **state) {
    (void)state;
    memory_store store;
    use_new_key(&store, names[0]);
    memory_store other = {0};
    const wattle_store calls = memory_store_calls(&other);
    wattle_key *key = NULL;
    assert_ok(wattle_key_create(&key, scheme_named(names[0]), &calls, NULL));
    for (size_t part = 0; part < 2; part++) {
        memcpy(store.cache[part], other.cache[part], other.cache_len[part]);
        assert_same_signature(&store, WATTLE_ERR_CACHE_DAMAGED);
    }
    discard_key(key, &other);
    memory_store_drop_cache(&store);
}

static void a_cache_from_elsewhere_in_the_key_does_not_move_the_index(void **state) {
    (void)state;
    memory_store store;
    use_new_key(&store, names[0]);
    static const uint64_t indices[] = {3, 32767, INDEX + 1024, INDEX - 1};
    for (size_t i = 0; i < 4; i++) {
        store.next = wattle_count_of(indices[i]);
        wattle_key *key = open_key(&store);
        sign_note_at(key, indices[i]);
        wattle_key_free(key);
    }
    assert_int_equal(store.notices, 0);
    assert_same_signature(&store, WATTLE_OK);
    memory_store_drop_cache(&store);
}

static void a_key_signs_without_a_working_cache(void **state) {
    (void)state;
    memory_store store;
    use_new_key(&store, names[0]);
    store.cache_failure = WATTLE_ERR_STORE;
    wattle_key *key = open_key(&store);
    sign_note_at(key, INDEX + 1);
    assert_int_equal(store.last_notice, WATTLE_ERR_CACHE_NOT_SAVED);
    wattle_key_free(key);

    wattle_store calls = memory_store_calls(&store);
    calls.save_cache = NULL;
    calls.load_cache = NULL;
    const wattle_state_options options = memory_store_options(&store);
    store.notices = 0;
    assert_ok(wattle_key_open(&key, &calls, &options));
    sign_note_at(key, INDEX + 2);
    discard_key(key, &store);
    assert_int_equal(store.notices, 0);
}

/* As a command line does it. */
static void one_signature_for_each_opening_never_waits_for_a_tree(void **state) {
    (void)state;
    memory_store store;
    wattle_key_free(new_key(&store, names[0]));
    for (uint64_t index = 0; index < 1100; index++) {
        wattle_key *key = open_key(&store);
        sign_note_at(key, index);
        wattle_key_free(key);
    }
    assert_int_equal(store.builds + store.notices, 0);
    assert_int_equal(store.saves[0], 1);
    memory_store_drop_cache(&store);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_missing_cache_is_reported_rebuilt_and_saved),
        cmocka_unit_test(any_damage_is_reported_and_repaired),
        cmocka_unit_test(another_keys_cache_is_not_used),
        cmocka_unit_test(a_cache_from_elsewhere_in_the_key_does_not_move_the_index),
        cmocka_unit_test(a_key_signs_without_a_working_cache),
        cmocka_unit_test(one_signature_for_each_opening_never_waits_for_a_tree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
