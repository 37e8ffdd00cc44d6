/* The names of LMS and HSS sets, and the bare and HSS forms of one-level keys. */
#include "support/stateful.h"

#include <stdio.h>
#include <string.h>

static void assert_name(wattle_scheme scheme, const char *name) {
    wattle_scheme_info info;
    assert_ok(wattle_scheme_describe(&info, scheme));
    assert_string_equal(info.name, name);
}

static void any_mixture_of_levels_has_a_name(void **state) {
    (void)state;
    static const char *const hashes[] = {"SHA256", "SHA256_192", "SHAKE256", "SHAKE256_192"};
    uint64_t seed = 1;
    for (size_t round = 0; round < 400; round++) {
        char name[WATTLE_MAX_NAME_SIZE];
        size_t len = (size_t)snprintf(name, sizeof name, "HSS-%s", hashes[seeded_next(&seed) % 4]);
        for (size_t level = 0; level <= round % 8; level++) {
            len += (size_t)snprintf(name + len, sizeof name - len, "%cH%d-W%d",
                                    level == 0 ? '-' : '/', (int)(seeded_next(&seed) % 5 + 1) * 5,
                                    1 << seeded_next(&seed) % 4);
        }
        assert_name(scheme_named(name), name);
    }
    assert_name(scheme_named("hss sha256 192 h10w4 h5w8"), "HSS-SHA256_192-H10-W4/H5-W8");
    assert_name(scheme_named("lmsshake256h25w1"), "LMS-SHAKE256-H25-W1");
    assert_name(scheme_named("HSS-SHA256-H5-W1/any/any"), "HSS-SHA256-H5-W1/any/any");
}

/* Stored secrets hold these numbers. */
static void scheme_numbers_never_change(void **state) {
    (void)state;
    assert_int_equal(scheme_named("LMS"), WATTLE_LMS);
    assert_int_equal(scheme_named("hss"), WATTLE_HSS);
    assert_int_equal(scheme_named("LMS-SHA256-H10-W4"), 0x1a1104);
    assert_int_equal(scheme_named("HSS-SHAKE256_192-H10-W4/H5-W8"), 0x85a2c04);
}

static void near_misses_are_not_names(void **state) {
    (void)state;
    static const char *const names[] = {
        "LMS-SHA256",
        "LMS-H10-W4",
        "LMS-SHA256-H10",
        "LMS-SHA256-H11-W4",
        "LMS-SHA256-H10-W16",
        "LMS-SHA512-H10-W4",
        "HSS-SHA256-any",
        "HSS-SHA256-H5-W1/any/H5-W1",
        "HSS-SHA256-H5-W1/H5-W1/any",
        "HSS-SHA256-H5-W1/H5-W1/H5-W1/H5-W1/H5-W1/H5-W1/H5-W1/H5-W1/H5-W1"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        wattle_scheme scheme = 0;
        assert_int_equal(wattle_scheme_find(&scheme, names[i]), WATTLE_ERR_SCHEME);
    }
}

static wattle_status open_as(wattle_key **key, memory_store *store, wattle_scheme scheme) {
    const wattle_store calls = memory_store_calls(store);
    return wattle_key_open(key, &calls, &(wattle_state_options){.scheme = scheme});
}

static wattle_bytes public_bytes(uint8_t buffer[64], const wattle_key *key) {
    size_t len = 0;
    assert_ok(wattle_key_export(buffer, 64, &len, key, WATTLE_KEY_PUBLIC));
    return (wattle_bytes){buffer, len};
}

static void the_scheme_decides_the_form_of_a_signature(void **state) {
    (void)state;
    static signed_note signatures[2];
    uint8_t buffers[3][64];
    memory_store store;
    wattle_key *keys[2] = {new_key(&store, "LMS-SHA256-H5-W2"), NULL};
    assert_ok(open_as(&keys[1], &store, WATTLE_HSS));
    assert_name(wattle_key_scheme(keys[1]), "HSS-SHA256-H5-W2");
    const wattle_bytes encodings[2] = {public_bytes(buffers[0], keys[0]),
                                       public_bytes(buffers[1], keys[1])};
    assert_int_equal(encodings[0].len, 56);
    assert_int_equal(encodings[1].len, 60);
    sign_note(&signatures[0], keys[0]);
    store.next = wattle_count_of(0);
    sign_note(&signatures[1], keys[1]);
    assert_hex_equal(signatures[1].bytes, 4, "00000000");
    assert_memory_equal(signatures[1].bytes + 4, signatures[0].bytes, signatures[0].len);

    const wattle_scheme schemes[4] = {WATTLE_LMS, WATTLE_HSS, wattle_key_scheme(keys[0]),
                                      wattle_key_scheme(keys[1])};
    for (size_t i = 0; i < 16; i++) {
        const wattle_bytes given = encodings[i / 4 % 2];
        const signed_note *signature = &signatures[i / 8];
        assert_verdict(i / 8 == i % 2 ? WATTLE_OK : WATTLE_ERR_SIGNATURE, schemes[i % 4], given,
                       (wattle_bytes){signature->bytes, signature->len},
                       (wattle_bytes){NOTE, sizeof NOTE});
        wattle_key *key = NULL;
        assert_ok(
            wattle_key_import(&key, schemes[i % 4], WATTLE_KEY_PUBLIC, given.data, given.len));
        assert_int_equal(wattle_key_scheme(key), schemes[2 + i % 2]);
        assert_int_equal(public_bytes(buffers[2], key).len, encodings[i % 2].len);
        assert_memory_equal(buffers[2], buffers[i % 2], encodings[i % 2].len);
        wattle_key_free(key);
    }
    wattle_key_free(keys[1]);
    assert_int_equal(open_as(&keys[1], &store, WATTLE_XMSS), WATTLE_ERR_KEY_PARAMETERS);
    assert_int_equal(open_as(&keys[1], &store, scheme_named("LMS-SHA256-H5-W4")),
                     WATTLE_ERR_KEY_PARAMETERS);
    discard_key(keys[0], &store);
}

static void a_public_key_states_only_its_top_level(void **state) {
    (void)state;
    static signed_note note;
    uint8_t buffer[64];
    memory_store store;
    wattle_key *key = new_key(&store, "HSS-SHA256-H5-W2/H5-W1");
    sign_note(&note, key);
    const wattle_bytes public_key = public_bytes(buffer, key);
    wattle_key *other = NULL;
    assert_ok(wattle_key_import(&other, WATTLE_LMS, WATTLE_KEY_PUBLIC, buffer, public_key.len));
    assert_name(wattle_key_scheme(other), "HSS-SHA256-H5-W2/any");
    assert_true(wattle_signature_size(other) > note.len);
    wattle_key_free(other);

    const wattle_bytes signature = {note.bytes, note.len};
    const wattle_bytes message = {NOTE, sizeof NOTE};
    const wattle_scheme sibling = scheme_named("HSS-SHA256-H5-W2/H5-W4");
    assert_verdict(WATTLE_OK, WATTLE_HSS, public_key, signature, message);
    assert_verdict(WATTLE_ERR_SIGNATURE, sibling, public_key, signature, message);
    assert_int_equal(open_as(&other, &store, sibling), WATTLE_ERR_KEY_PARAMETERS);
    assert_ok(open_as(&other, &store, WATTLE_LMS));
    assert_int_equal(wattle_key_scheme(other), wattle_key_scheme(key));
    wattle_key_free(other);
    discard_key(key, &store);
}

static void xmss_of_one_tree_and_of_several_are_not_forms_of_each_other(void **state) {
    (void)state;
    const char *const names[2][2] = {{"XMSS-SHA2_10_256", "XMSS"},
                                     {"XMSSMT-SHA2_20/4_256", "XMSSMT"}};
    for (size_t i = 0; i < 2; i++) {
        memory_store store;
        wattle_key *key = new_key(&store, names[i][0]);
        wattle_key *other = NULL;
        assert_int_equal(open_as(&other, &store, scheme_named(names[1 - i][1])),
                         WATTLE_ERR_KEY_PARAMETERS);
        assert_ok(open_as(&other, &store, scheme_named(names[i][1])));
        assert_int_equal(wattle_key_scheme(other), wattle_key_scheme(key));
        wattle_key_free(other);
        discard_key(key, &store);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_mixture_of_levels_has_a_name),
        cmocka_unit_test(scheme_numbers_never_change),
        cmocka_unit_test(near_misses_are_not_names),
        cmocka_unit_test(the_scheme_decides_the_form_of_a_signature),
        cmocka_unit_test(a_public_key_states_only_its_top_level),
        cmocka_unit_test(xmss_of_one_tree_and_of_several_are_not_forms_of_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
