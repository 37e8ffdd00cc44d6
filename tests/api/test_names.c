/* The words that the library has for its statuses, back ends and release. */
#include "support/support.h"

#include <string.h>

static void each_status_has_a_message_of_its_own(void **state) {
    (void)state;
    const char *unknown = wattle_status_message((wattle_status)255);
    const char *seen[255];
    size_t count = 0;
    for (int status = 0; status < 255; status++) {
        const char *message = wattle_status_message((wattle_status)status);
        if (strcmp(message, unknown) != 0) {
            /* Callers put it inside a sentence of theirs. */
            assert_true(strlen(message) > 0 && message[strlen(message) - 1] != '.');
            for (size_t i = 0; i < count; i++) {
                assert_string_not_equal(seen[i], message);
            }
            seen[count++] = message;
        }
    }
    assert_string_equal(seen[0], "success");
    assert_string_not_equal(wattle_status_message(WATTLE_ERR_THREAD), unknown);
}

static void back_ends_are_found_by_their_names(void **state) {
    (void)state;
    wattle_backend found = WATTLE_BACKEND_AUTO;
    wattle_backend backend = WATTLE_BACKEND_AUTO;
    for (; wattle_backend_name(backend) != NULL; backend++) {
        assert_ok(wattle_backend_find(&found, wattle_backend_name(backend)));
        assert_int_equal(found, backend);
    }
    assert_true(backend > WATTLE_BACKEND_NEON);
    assert_ok(wattle_backend_find(&found, "AVX2"));
    assert_int_equal(found, WATTLE_BACKEND_AVX2);
    assert_int_equal(wattle_backend_find(&found, "sse2"), WATTLE_ERR_BACKEND);
    assert_int_equal(found, WATTLE_BACKEND_AUTO);
    assert_int_equal(wattle_backend_find(&found, NULL), WATTLE_ERR_ARGUMENT);

    const wattle_backend before = wattle_backend_current();
    assert_false(wattle_backend_available(backend));
    assert_int_equal(wattle_backend_select(backend), WATTLE_ERR_BACKEND);
    assert_int_equal(wattle_backend_current(), before);
}

static void the_library_is_of_the_headers_release(void **state) {
    (void)state;
    assert_string_equal(wattle_version(), WATTLE_VERSION);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_status_has_a_message_of_its_own),
                                       cmocka_unit_test(back_ends_are_found_by_their_names),
                                       cmocka_unit_test(the_library_is_of_the_headers_release)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
