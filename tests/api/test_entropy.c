/* The system's randomness never repeats: not across a fork, and not between threads. */
#include "support/support.h"

#include "base/system.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { DRAW = 16, THREADS = 48, DRAWS = 500 };

/* Each round leaves the generator at another place in its batch of bytes. */
static void a_child_draws_other_bytes(void **state) {
    (void)state;
    for (int round = 0; round < 8; round++) {
        uint8_t ours[DRAW];
        uint8_t theirs[DRAW];
        int ends[2];
        assert_true(wt_system_entropy(ours, DRAW));
        assert_int_equal(pipe(ends), 0);
        const pid_t child = fork();
        const bool drawn = wt_system_entropy(ours, DRAW);
        if (child == 0) {
            _exit(!drawn || write(ends[1], ours, DRAW) != DRAW);
        }
        assert_true(drawn);
        assert_int_equal(close(ends[1]), 0);
        assert_int_equal(read(ends[0], theirs, DRAW), DRAW);
        assert_int_equal(close(ends[0]), 0);
        assert_int_equal(waitpid(child, NULL, 0), child);
        assert_memory_not_equal(ours, theirs, DRAW);
    }
}

static void *draw_many(void *output) {
    bool ok = true;
    for (size_t i = 0; i < DRAWS; i++) {
        ok &= wt_system_entropy((uint8_t *)output + i * DRAW, DRAW);
    }
    return ok ? output : NULL;
}

static int compare_draws(const void *a, const void *b) {
    return memcmp(a, b, DRAW);
}

static void threads_draw_other_bytes(void **state) {
    (void)state;
    static uint8_t draws[THREADS * DRAWS][DRAW];
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, draw_many, draws + i * DRAWS), 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        void *result = NULL;
        assert_int_equal(pthread_join(threads[i], &result), 0);
        assert_non_null(result);
    }
    qsort(draws, WT_COUNT(draws), DRAW, compare_draws);
    for (size_t i = 1; i < WT_COUNT(draws); i++) {
        assert_memory_not_equal(draws[i - 1], draws[i], DRAW);
    }
}

static void a_long_request_is_filled_exactly(void **state) {
    (void)state;
    enum { LEN = 1000 };
    uint8_t bytes[LEN + DRAW] = {0};
    assert_true(wt_system_entropy(bytes, LEN));
    for (size_t at = 0; at + DRAW <= LEN; at++) {
        assert_false(all_zero(bytes + at, DRAW));
    }
    assert_true(all_zero(bytes + LEN, DRAW));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_child_draws_other_bytes),
                                       cmocka_unit_test(threads_draw_other_bytes),
                                       cmocka_unit_test(a_long_request_is_filled_exactly)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
