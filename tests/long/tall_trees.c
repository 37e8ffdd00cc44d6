/* Trees too tall or too many for the quick tests. The tall ones run on the widest back end. */
#include "support/stateful.h"

#include <sys/resource.h>

static size_t regenerated;
static size_t left_out;

static void regenerate_if_tall(record *r) {
    const unsigned height = top_height(record_scheme(r));
    if (height == 16 || record_is(r, "scheme", "XMSS-SHA2_20_192")) {
        regenerate_xmss(r, true);
        regenerated++;
    } else if (height > 16) {
        left_out++;
    }
}

static void records_of_height_16_and_one_of_20_are_reproduced(void **state) {
    (void)state;
    for_each_record("xmss/sign.txt", regenerate_if_tall);
    print_message("%zu records only verified: each needs one to five trees of height 20\n",
                  left_out);
    assert_int_equal(regenerated, 5);
    assert_int_equal(left_out, 7);
}

static void regenerate_if_deep(record *r) {
    if (has_many_trees_of_height_10(record_scheme(r))) {
        regenerate_xmss(r, true);
        regenerated++;
    }
}

static void records_with_many_layers_of_height_10_are_reproduced(void **state) {
    (void)state;
    regenerated = 0;
    for_each_record("xmss/sign.txt", regenerate_if_deep);
    assert_int_equal(regenerated, 3);
}

static void every_leaf_of_height_20_signs_with_even_work(void **state) {
    (void)state;
    memory_store store;
    wattle_key *key = new_key(&store, "LMS-SHA256_192-H20-W2");
    assert_int_equal(sign_in_a_row(key, 0, 1 << 20), 1);
    assert_int_equal(wattle_key_reserve(key, 1), WATTLE_ERR_EXHAUSTED);
    assert_int_equal(store.builds, 0);
    discard_key(key, &store);
}

static void tall_levels_change_trees_with_even_work(void **state) {
    (void)state;
    static const char *const names[] = {"HSS-SHA256_192-H5-W2/H15-W2",
                                        "HSS-SHA256_192-H15-W2/H5-W2/H5-W2/H5-W2"};
    for (size_t i = 0; i < 2; i++) {
        memory_store store;
        wattle_key *key = new_key(&store, names[i]);
        assert_int_equal(sign_in_a_row(key, 0, 70000), 1);
        assert_int_equal(store.builds, 0);
        discard_key(key, &store);
    }
}

static void an_upper_level_of_height_20_changes_subtrees(void **state) {
    (void)state;
    memory_store store;
    wattle_key *key = new_key(&store, "HSS-SHA256_192-H20-W2/H5-W2");
    assert_int_equal(sign_in_a_row(key, 0, 2100), 1);
    wattle_key_free(key);
    key = open_key(&store);
    sign_note_at(key, 2100);
    assert_int_equal(store.builds + store.notices, 0);
    discard_key(key, &store);
}

static void all_that_took_under_64_megabytes(void **state) {
    (void)state;
    struct rusage usage;
    assert_int_equal(getrusage(RUSAGE_SELF, &usage), 0);
    print_message("peak memory: %ld KiB\n", usage.ru_maxrss);
    assert_in_range(usage.ru_maxrss, 1, 64000000 / 1024);
}

int main(void) {
    require_vectors();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tall_levels_change_trees_with_even_work),
        cmocka_unit_test(an_upper_level_of_height_20_changes_subtrees),
        cmocka_unit_test(every_leaf_of_height_20_signs_with_even_work),
        cmocka_unit_test(records_of_height_16_and_one_of_20_are_reproduced),
        cmocka_unit_test(all_that_took_under_64_megabytes),
    };
    const struct CMUnitTest everywhere[] = {
        cmocka_unit_test(records_with_many_layers_of_height_10_are_reproduced),
    };
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    return run_on_each_backend(everywhere) != 0 || failed != 0;
}
