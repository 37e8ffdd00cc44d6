/* Bound keys: a file with the secret, and a counter of the caller's. */
#include "store/scratch.h"

#include <string.h>

typedef struct test_counter {
    uint64_t next;
    unsigned closings;
} test_counter;

static wattle_status reserve(void *state, wattle_count *first, uint64_t count) {
    test_counter *counter = state;
    *first = wattle_count_of(counter->next);
    counter->next += count;
    return WATTLE_OK;
}

static wattle_status seven_remain(void *state, wattle_count *count) {
    (void)state;
    *count = wattle_count_of(7);
    return WATTLE_OK;
}

static void count_closing(void *state) {
    ((test_counter *)state)->closings++;
}

static wattle_status open_bound(wattle_key **key, const char *path, const uint8_t *id,
                                test_counter *counter) {
    const wattle_store calls = {
        .state = counter, .reserve = reserve, .remaining = seven_remain, .close = count_closing};
    return wattle_file_store_open_bound(key, path, id, &calls, NULL, NULL);
}

/* Leaves 1 to 3 of "k" go to "b". */
static wattle_file_store_info bind_some(const uint8_t *binding, size_t binding_len) {
    const wattle_count three = wattle_count_of(3);
    wattle_file_store_info info;
    create_key("k", SMALL_SCHEME);
    assert_int_equal(next_leaf("k"), 0);
    assert_int_equal(wattle_file_store_bind("b", "k", &three, binding, binding_len, NULL),
                     WATTLE_OK);
    assert_int_equal(wattle_file_store_describe(&info, "b", NULL), WATTLE_OK);
    return info;
}

static void the_file_alone_has_no_leaves(void **state) {
    (void)state;
    uint8_t binding[WATTLE_MAX_BINDING_SIZE + 1];
    memset(binding, 0xa5, sizeof binding);
    wattle_file_store_info info = bind_some(binding, sizeof binding - 1);
    const wattle_count one = wattle_count_of(1);
    assert_int_equal(wattle_file_store_bind("c", "k", &one, binding, sizeof binding, NULL),
                     WATTLE_ERR_ARGUMENT);
    assert_int_equal(wattle_file_store_bind("c", "k", &one, binding, 0, NULL), WATTLE_ERR_ARGUMENT);
    assert_int_equal(next_leaf("k"), 4);

    assert_int_equal(wattle_file_store_reseal("b", NULL), WATTLE_OK);
    assert_int_equal(wattle_file_store_describe(&info, "b", NULL), WATTLE_OK);
    assert_int_equal(info.binding_len, sizeof binding - 1);
    assert_memory_equal(info.binding, binding, info.binding_len);
    assert_int_equal(remaining("b"), 0);
    wattle_key *key = NULL;
    assert_int_equal(wattle_file_store_open(&key, "b", NULL, NULL), WATTLE_ERR_STORE_BOUND);
    assert_int_equal(split("c", "b", 1), WATTLE_ERR_STORE_BOUND);
    assert_int_equal(wattle_file_store_bind("c", "b", &one, binding, 1, NULL),
                     WATTLE_ERR_STORE_BOUND);
}

static void the_counter_gives_the_leaves_of_the_range_and_no_others(void **state) {
    (void)state;
    const wattle_file_store_info info = bind_some((const uint8_t *)"x", 1);
    for (uint32_t start = 0; start <= 4; start++) {
        test_counter counter = {.next = start};
        wattle_key *key = NULL;
        wattle_count left;
        uint32_t leaf = 0;
        assert_int_equal(open_bound(&key, "b", info.id, &counter), WATTLE_OK);
        if (start >= 1 && start <= 3) {
            assert_int_equal(sign_with(&leaf, key), WATTLE_OK);
            assert_int_equal(leaf, start);
        } else {
            assert_int_equal(sign_with(&leaf, key), WATTLE_ERR_STORE_RANGE);
        }
        assert_int_equal(wattle_key_remaining(&left, key), WATTLE_OK);
        assert_int_equal(wattle_count_clamp(&left), 7);
        wattle_key_free(key);
        assert_int_equal(counter.closings, 1);
    }
}

static void a_counter_opens_no_other_file(void **state) {
    (void)state;
    wattle_file_store_info parent;
    (void)bind_some((const uint8_t *)"x", 1);
    assert_int_equal(wattle_file_store_describe(&parent, "k", NULL), WATTLE_OK);
    test_counter counter = {0};
    wattle_key *key = NULL;
    assert_int_equal(open_bound(&key, "b", parent.id, &counter), WATTLE_ERR_STORE_REPLACED);
    assert_int_equal(open_bound(&key, "k", parent.id, &counter), WATTLE_ERR_STORE_REPLACED);
    assert_int_equal(counter.closings, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_file_alone_has_no_leaves),
        scratch_test(the_counter_gives_the_leaves_of_the_range_and_no_others),
        scratch_test(a_counter_opens_no_other_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
