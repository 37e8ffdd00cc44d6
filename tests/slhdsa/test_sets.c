/* Each of the twelve sets: its description, and its known answer from a plain and a prepared key.
 */
#include "slhdsa/pinned.h"

static void descriptions(void **state) {
    (void)state;
    static const size_t signature_sizes[] = {7856, 17088, 16224, 35664, 29792, 49856};
    for (size_t i = 0; i < SET_COUNT; i++) {
        const wattle_scheme_info info = describe(sets[i].scheme);
        const size_t n = 16 + 8 * (i % 6 / 2);
        wattle_scheme found = 0;
        assert_ok(wattle_scheme_find(&found, sets[i].name));
        assert_int_equal(found, sets[i].scheme);
        assert_string_equal(info.name, sets[i].name);
        assert_int_equal(info.level, 1 + 2 * (i % 6 / 2));
        assert_int_equal(info.seed_size, 3 * n);
        assert_int_equal(info.public_key_size, 2 * n);
        assert_int_equal(info.secret_key_size, 4 * n);
        assert_int_equal(info.signature_size, signature_sizes[i % 6]);
        assert_int_equal(info.oid_len, 9);
        assert_hex_equal(info.oid, 8, "6086480165030403");
        assert_int_equal(info.oid[8], 20 + i);
    }
    wattle_scheme_info info;
    assert_int_equal(wattle_scheme_describe(&info, 0x0003), WATTLE_ERR_SCHEME);
    assert_int_equal(wattle_scheme_describe(&info, 0x0d03), WATTLE_ERR_SCHEME);
    assert_int_equal(wattle_scheme_describe(&info, UINT64_C(0x10000000103)), WATTLE_ERR_SCHEME);
}

/* Only the widest back end signs with the "s" sets, to keep the test short. */
static void known_answers(void **state) {
    (void)state;
    for (size_t i = 0; i < SET_COUNT; i++) {
        if (signs_slowly(sets[i].scheme) && !on_widest_backend()) {
            continue;
        }
        wattle_key *key = counted_key(sets[i].scheme, 0);
        wattle_key *prepared = NULL;
        assert_ok(wattle_key_prepare(&prepared, key));
        assert_pinned(key, sets[i].digest);
        assert_pinned(prepared, sets[i].digest);
        wattle_key_free(prepared);
        wattle_key_free(key);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(descriptions),
                                       cmocka_unit_test(known_answers)};
    return run_on_each_backend(tests);
}
