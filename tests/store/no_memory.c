/* Each allocation of the file store fails in turn. The linker sends them here. */
#include "store/scratch.h"

#include <errno.h>
#include <unistd.h>

static unsigned calls, failing_call;

static bool fails(void) {
    errno = ++calls == failing_call ? ENOMEM : errno;
    return calls == failing_call;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names. */
void *__real_malloc(size_t size);
char *__real_realpath(const char *path, char *resolved);
void *__wrap_malloc(size_t size);
char *__wrap_realpath(const char *path, char *resolved);

void *__wrap_malloc(size_t size) {
    return fails() ? NULL : __real_malloc(size);
}

char *__wrap_realpath(const char *path, char *resolved) {
    return fails() ? NULL : __real_realpath(path, resolved);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* Tries until a run ends before its failing allocation, and gives how many runs failed. */
static unsigned fail_each(wattle_status (*attempt)(void), void (*check)(wattle_status)) {
    unsigned failures = 0;
    for (unsigned nth = 1, reached = 1; reached; nth++) {
        failing_call = calls + nth;
        last_report.system_error = 0;
        const wattle_status status = attempt();
        reached = calls >= failing_call;
        failing_call = 0;
        const bool names_cause = status == WATTLE_ERR_MEMORY || last_report.system_error == ENOMEM;
        assert_true(status == WATTLE_OK || (reached && names_cause));
        failures += status != WATTLE_OK;
        check(status);
    }
    return failures;
}

static wattle_status create(void) {
    wattle_scheme scheme = 0;
    wattle_key *key = NULL;
    assert_ok(wattle_scheme_find(&scheme, SMALL_SCHEME));
    const wattle_status status = wattle_file_store_create(&key, scheme, "k", &reporting, NULL);
    wattle_key_free(key);
    return status;
}

static void check_created(wattle_status status) {
    assert_int_equal(access("k", F_OK) == 0, status == WATTLE_OK);
    if (status == WATTLE_OK) {
        /* The key is kept even if its record could not be started. */
        adopt("k");
        assert_int_equal(next_leaf("k"), 0);
        assert_int_equal(unlink("k"), 0);
    }
}

static void a_key_is_made_whole_or_not_at_all(void **state) {
    (void)state;
    assert_true(fail_each(create, check_created) >= 2);
}

static uint32_t leaf, expected_leaf;

static wattle_status sign(void) {
    return sign_with_file(&leaf, "k");
}

static void check_signed(wattle_status status) {
    if (status == WATTLE_OK) {
        assert_int_equal(leaf, expected_leaf++);
    }
    assert_int_equal(remaining("k"), 32 - expected_leaf);
}

static wattle_status split_one(void) {
    return split("s", "k", 1);
}

static void check_split(wattle_status status) {
    assert_int_equal(access("s", F_OK) == 0, status == WATTLE_OK);
    if (status == WATTLE_OK) {
        leaf = next_leaf("s");
        assert_int_equal(unlink("s"), 0);
    }
    check_signed(status);
}

static void no_leaf_is_lost_or_repeated(void **state) {
    (void)state;
    create_key("k", SMALL_SCHEME);
    assert_true(fail_each(sign, check_signed) >= 2);
    assert_true(fail_each(split_one, check_split) >= 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(a_key_is_made_whole_or_not_at_all),
                                       scratch_test(no_leaf_is_lost_or_repeated)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
