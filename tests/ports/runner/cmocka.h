/* The few names of cmocka that the tests use, for targets that Debian has no cmocka for. The first
 * failure ends the program. */
#ifndef TESTS_PORTS_CMOCKA_H
#define TESTS_PORTS_CMOCKA_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct CMUnitTest {
    const char *name;
    void (*test_func)(void **state);
    int (*setup_func)(void **state);
};

/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
int _cmocka_run_group_tests(const char *name, const struct CMUnitTest *tests, size_t count,
                            int (*setup)(void **state), int (*teardown)(void **state));
_Noreturn void runner_fail(const char *what, const char *file, int line);
bool runner_in_range(uint64_t value, uint64_t least, uint64_t most);

#define cmocka_unit_test(function)                                                                 \
    { #function, function, NULL }
#define cmocka_run_group_tests(tests, setup, teardown)                                             \
    _cmocka_run_group_tests(#tests, tests, sizeof(tests) / sizeof(*(tests)), setup, teardown)

#define assert_true(condition) ((condition) ? (void)0 : runner_fail(#condition, __FILE__, __LINE__))
#define assert_false(condition) assert_true(!(condition))
#define assert_int_equal(a, b) assert_true((uint64_t)(a) == (uint64_t)(b))
#define assert_int_not_equal(a, b) assert_true((uint64_t)(a) != (uint64_t)(b))
#define assert_in_range(value, least, most)                                                        \
    assert_true(runner_in_range((uint64_t)(value), (uint64_t)(least), (uint64_t)(most)))
#define assert_ptr_equal(a, b) assert_int_equal((uintptr_t)(a), (uintptr_t)(b))
#define assert_null(pointer) assert_ptr_equal(pointer, NULL)
#define assert_non_null(pointer) assert_int_not_equal((uintptr_t)(pointer), 0)
#define assert_memory_equal(a, b, len) assert_true(memcmp(a, b, len) == 0)
#define assert_memory_not_equal(a, b, len) assert_true(memcmp(a, b, len) != 0)
#define assert_string_equal(a, b) assert_true(strcmp(a, b) == 0)
#define fail_msg(...) ((void)printf(__VA_ARGS__), runner_fail("", __FILE__, __LINE__))
#define print_message (void)printf
#define print_error (void)printf
#define test_malloc malloc
#define test_calloc calloc
#define test_free free

#endif
