#include "cmocka.h"

void runner_fail(const char *what, const char *file, int line) {
    printf("%s:%d: FAILED: %s\n", file, line, what);
    exit(1);
}

bool runner_in_range(uint64_t value, uint64_t least, uint64_t most) {
    return value >= least && value <= most;
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
int _cmocka_run_group_tests(const char *name, const struct CMUnitTest *tests, size_t count,
                            int (*setup)(void **state), int (*teardown)(void **state)) {
    void *state = NULL;
    assert_true(count > 0 && (setup == NULL || setup(&state) == 0));
    for (const struct CMUnitTest *test = tests; test < tests + count; test++) {
        printf("%s: %s\n", name, test->name);
        assert_true(test->setup_func == NULL || test->setup_func(&state) == 0);
        test->test_func(&state);
    }
    return teardown != NULL ? teardown(&state) : 0;
}
