/* The tree cache costs or saves time, and changes no byte of a signature. */
#include "support/stateful.h"

#include "api/key.h"
#include "api/stateful/signer.h"

#include <string.h>
#include <wattle/pool.h>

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

/* Flips a bit of the top tree in memory, on the path of its leaf 0 or 1. */
static void spoil_top_tree(const wattle_key *key) {
    *wt_partial_node(key->signer->trees.levels[0].upper, 1, 1) ^= 4;
}

static void sign_by_stream(signed_note *signature, const wattle_key *key) {
    wattle_stream *stream = NULL;
    assert_ok(wattle_sign_begin(&stream, key, NULL));
    assert_ok(wattle_stream_update(stream, NOTE, sizeof NOTE));
    assert_ok(
        wattle_sign_finish(stream, signature->bytes, sizeof signature->bytes, &signature->len));
    wattle_stream_free(stream);
}

static void sign_by_pool(signed_note *signature, const wattle_key *key) {
    const wattle_pool_options options = {.capacity = 1, .flags = WATTLE_POOL_NO_FALLBACK};
    wattle_pool *pool = NULL;
    assert_ok(wattle_pool_create(&pool, key, &options));
    assert_ok(wattle_pool_fill(pool, 1));
    assert_ok(wattle_pool_sign(signature->bytes, sizeof signature->bytes, &signature->len, pool,
                               NOTE, sizeof NOTE, NULL));
    wattle_pool_free(pool);
}

/* With `is_saved` the bit flipped before the cache was written, so that its tag is right. */
static void assert_flip_is_mended(const char *name, bool is_saved,
                                  void (*sign)(signed_note *, const wattle_key *)) {
    memory_store store;
    wattle_key *key = new_key(&store, name);
    spoil_top_tree(key);
    if (is_saved) {
        wt_cache_save_top(&key->signer->trees);
        wattle_key_free(key);
        key = open_key(&store);
    }
    sign(&expected, key);
    assert_ok(wattle_verify(key, expected.bytes, expected.len, NOTE, sizeof NOTE, NULL));
    assert_int_equal(index_of(&expected, key), 0);
    assert_int_equal(store.last_notice, WATTLE_ERR_CACHE_DAMAGED);
    wattle_key_free(key);

    store.notices = 0;
    key = open_key(&store);
    sign_note_at(key, 1);
    assert_int_equal(store.notices, 0);
    discard_key(key, &store);
}

static void a_flipped_bit_in_the_top_tree_costs_no_leaf_and_spoils_no_signature(void **state) {
    (void)state;
    const char *const schemes[] = {"LMS-SHA256-H5-W2", names[0], names[1]};
    void (*const ways[])(signed_note *, const wattle_key *) = {sign_note, sign_by_stream,
                                                               sign_by_pool};
    for (size_t i = 0; i < 18; i++) {
        assert_flip_is_mended(schemes[i / 6], i % 2 != 0, ways[i / 2 % 3]);
    }
}

static void a_flipped_bit_in_the_signed_upper_levels_spoils_no_signature(void **state) {
    (void)state;
    for (size_t i = 0; i < 2; i++) {
        memory_store store;
        wattle_key *key = new_key(&store, names[i]);
        const wt_trees *trees = &key->signer->trees;
        sign_note_at(key, 0);
        trees->links[trees->key.levels[0].chains_at + 5] ^= 1;
        sign_note_at(key, 1);
        assert_int_equal(store.last_notice, WATTLE_ERR_CACHE_DAMAGED);
        discard_key(key, &store);
    }
}

/* Trimmed to each span of a tree, and again to a part of it. Other leaves build the tree anew. */
static void a_trimmed_top_tree_serves_just_its_own_leaves(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (size_t round = 0; round < 24; round++) {
        const char *name = round % 4 == 0 ? names[0] : "LMS-SHA256_192-H5-W2";
        const uint64_t leaves = round % 4 == 0 ? 32768 : 32;
        memory_store store;
        wattle_key_free(new_key(&store, name));
        uint64_t first = 0;
        uint64_t end = leaves;
        for (size_t step = 0; step < 2; step++) {
            first += seeded_next(&seed) % (end - first);
            end -= seeded_next(&seed) % (end - first);
            const wattle_count range[] = {wattle_count_of(first), wattle_count_of(end)};
            store.cache_len[0] = wt_cache_trim(store.cache[0], store.cache_len[0],
                                               scheme_named(name), &range[0], &range[1]);
            assert_true(store.cache_len[0] > 0);
        }
        const uint64_t beyond = (end - 1) / (leaves / 32) * (leaves / 32) + leaves / 32;
        const uint64_t indices[] = {first, end - 1, beyond};
        for (size_t i = 0; i < 3 && indices[i] < leaves; i++) {
            store.next = wattle_count_of(indices[i]);
            wattle_key *key = open_key(&store);
            sign_note_at(key, indices[i]);
            wattle_key_free(key);
            assert_int_equal(store.last_notice, i < 2 ? WATTLE_OK : WATTLE_ERR_CACHE_MISSING);
        }
        memory_store_drop_cache(&store);
    }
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
        cmocka_unit_test(a_flipped_bit_in_the_top_tree_costs_no_leaf_and_spoils_no_signature),
        cmocka_unit_test(a_flipped_bit_in_the_signed_upper_levels_spoils_no_signature),
        cmocka_unit_test(a_trimmed_top_tree_serves_just_its_own_leaves),
        cmocka_unit_test(one_signature_for_each_opening_never_waits_for_a_tree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
