/* Pools of every listed stateful set whose trees have a height of at most 10, and of two taller
 * ones that keep only their upper parts. */
#include "pool/every_set.h"

static void every_set(void **state) {
    (void)state;
    size_t count = 0;
    for (size_t i = 0; wattle_scheme_at(i) != 0; i++) {
        const wattle_scheme_info info = scheme_info(wattle_scheme_at(i));
        if ((info.abilities & WATTLE_IS_STATEFUL) != 0 && top_height(wattle_scheme_at(i)) <= 10) {
            assert_leaves_sign_alike(info.name);
            count++;
        }
    }
    print_message("%zu sets\n", count);
    assert_true(count > 32);
    assert_leaves_sign_alike("LMS-SHA256_192-H20-W1");
    assert_leaves_sign_alike("HSS-SHA256_192-H5-W2/H15-W2");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_set)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
