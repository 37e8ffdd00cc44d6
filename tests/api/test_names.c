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

static void schemes_are_found_by_their_oids(void **state) {
    (void)state;
    wattle_scheme found = 0;
    for (size_t i = 0; wattle_scheme_at(i) != 0; i++) {
        const wattle_scheme_info info = scheme_info(wattle_scheme_at(i));
        assert_ok(wattle_scheme_find_oid(&found, info.oid, info.oid_len));
        if ((info.abilities & WATTLE_IS_STATEFUL) == 0) {
            assert_int_equal(found, wattle_scheme_at(i));
        } else {
            assert_true((scheme_info(found).abilities & WATTLE_IS_GENERIC) != 0);
            assert_memory_equal(scheme_info(found).oid, info.oid, sizeof info.oid);
        }
    }
    const uint8_t ed25519[] = {0x2b, 0x65, 0x70};
    assert_int_equal(wattle_scheme_find_oid(&found, ed25519, sizeof ed25519), WATTLE_ERR_SCHEME);
    assert_int_equal(wattle_scheme_find_oid(&found, NULL, 0), WATTLE_ERR_SCHEME);
}

static void schemes_are_found_by_the_names_of_liboqs(void **state) {
    (void)state;
    static const char *const names[][2] = {{"SLH_DSA_PURE_SHAKE_192F", "SLH-DSA-SHAKE-192f"},
                                           {"LMS_SHA256_H5_W1", "HSS-SHA256-H5-W1"},
                                           {"LMS_SHA256_H10_W4_H5_W8", "HSS-SHA256-H10-W4/H5-W8"},
                                           {"Falcon-padded-512", "Falcon-padded-512"},
                                           {"XMSSMT-SHA2_20/2_256", "XMSSMT-SHA2_20/2_256"},
                                           {"Kyber768", "Kyber768"}};
    wattle_scheme found = 0;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        assert_ok(wattle_scheme_find_liboqs(&found, names[i][0]));
        assert_string_equal(scheme_info(found).name, names[i][1]);
    }
    assert_int_equal(wattle_scheme_find_liboqs(&found, "SPHINCS+-SHA2-128f-simple"),
                     WATTLE_ERR_SCHEME);
    assert_ok(wattle_scheme_find(&found, "SLH_DSA_PURE_SHA2_128S"));
    assert_int_equal(found, WATTLE_SLH_DSA_SHA2_128S);
    assert_ok(wattle_scheme_find(&found, "LMS_SHA256_H5_W1"));
    assert_string_equal(scheme_info(found).name, "LMS-SHA256-H5-W1");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(schemes_are_found_by_their_oids),
                                       cmocka_unit_test(schemes_are_found_by_the_names_of_liboqs),
                                       cmocka_unit_test(each_status_has_a_message_of_its_own),
                                       cmocka_unit_test(back_ends_are_found_by_their_names),
                                       cmocka_unit_test(the_library_is_of_the_headers_release)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
