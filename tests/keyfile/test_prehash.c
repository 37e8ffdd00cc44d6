/* Keys under NIST's pre-hash OIDs, 2.16.840.1.101.3.4.3.32 to .46. */
#include "support/support.h"

#include <stdio.h>

static const struct {
    const char *name;
    wattle_hash_id hash;
} registered[] = {
    {"ML-DSA-44", WATTLE_SHA2_512},           {"ML-DSA-65", WATTLE_SHA2_512},
    {"ML-DSA-87", WATTLE_SHA2_512},           {"SLH-DSA-SHA2-128s", WATTLE_SHA2_256},
    {"SLH-DSA-SHA2-128f", WATTLE_SHA2_256},   {"SLH-DSA-SHA2-192s", WATTLE_SHA2_512},
    {"SLH-DSA-SHA2-192f", WATTLE_SHA2_512},   {"SLH-DSA-SHA2-256s", WATTLE_SHA2_512},
    {"SLH-DSA-SHA2-256f", WATTLE_SHA2_512},   {"SLH-DSA-SHAKE-128s", WATTLE_SHAKE_128},
    {"SLH-DSA-SHAKE-128f", WATTLE_SHAKE_128}, {"SLH-DSA-SHAKE-192s", WATTLE_SHAKE_256},
    {"SLH-DSA-SHAKE-192f", WATTLE_SHAKE_256}, {"SLH-DSA-SHAKE-256s", WATTLE_SHAKE_256},
    {"SLH-DSA-SHAKE-256f", WATTLE_SHAKE_256}};

static wattle_key *through_a_file(const wattle_key *key, wattle_keyfile_form form,
                                  wattle_keyfile_info *info) {
    uint8_t file[4096];
    size_t len = 0;
    wattle_key *read = NULL;
    assert_ok(wattle_keyfile_write(file, sizeof file, &len, key, form, WATTLE_FORMAT_DER));
    assert_ok(wattle_keyfile_read(&read, info, file, len));
    return read;
}

static void each_oid_names_its_set_and_hash(void **state) {
    (void)state;
    static const uint8_t zeros[2592];
    for (unsigned i = 0; i < sizeof registered / sizeof *registered; i++) {
        wattle_scheme scheme = 0;
        wattle_key *key = NULL;
        assert_ok(wattle_scheme_find(&scheme, registered[i].name));
        assert_ok(wattle_key_import(&key, scheme, WATTLE_KEY_PUBLIC, zeros,
                                    scheme_info(scheme).public_key_size));
        assert_int_equal(wattle_key_prehash(key), WATTLE_HASH_NONE);
        assert_ok(wattle_key_imply_prehash(key));
        wattle_keyfile_info info;
        wattle_key *read = through_a_file(key, WATTLE_FORM_PUBLIC, &info);
        char oid[32];
        (void)snprintf(oid, sizeof oid, "2.16.840.1.101.3.4.3.%u", 32 + i);
        assert_string_equal(info.oid, oid);
        assert_int_equal(wattle_key_scheme(read), scheme);
        assert_int_equal(wattle_key_prehash(read), registered[i].hash);
        wattle_key_free(read);
        wattle_key_free(key);
    }
}

static void check_signing(const char *name, wattle_hash_id hash) {
    static uint8_t signature[17088];
    size_t len = 0;
    wattle_scheme scheme = 0;
    assert_ok(wattle_scheme_find(&scheme, name));
    wattle_key *pure = seeded_key(scheme, 1);
    wattle_key *marked = seeded_key(scheme, 1);
    assert_ok(wattle_key_imply_prehash(marked));
    wattle_key *read = through_a_file(marked, WATTLE_FORM_SECRET, NULL);
    wattle_key *key = NULL;
    assert_ok(wattle_key_prepare(&key, read));
    const wattle_options same = {.prehash = hash};
    const wattle_options other = {.prehash = WATTLE_SHA3_512};

    assert_ok(wattle_sign(signature, sizeof signature, &len, key, "text", 4, NULL));
    assert_ok(wattle_verify(pure, signature, len, "text", 4, &same));
    assert_ok(wattle_verify(key, signature, len, "text", 4, &same));
    assert_int_equal(wattle_verify(pure, signature, len, "text", 4, NULL), WATTLE_ERR_SIGNATURE);
    assert_int_equal(wattle_verify(key, signature, len, "text", 4, &other), WATTLE_ERR_OPTION);

    wattle_stream *stream = NULL;
    assert_int_equal(wattle_sign_begin(&stream, key, &other), WATTLE_ERR_OPTION);
    assert_ok(wattle_sign_begin(&stream, key, NULL));
    feed_in_pieces(stream, (wattle_bytes){"text", 4});
    assert_ok(wattle_sign_finish(stream, signature, sizeof signature, &len));
    assert_ok(wattle_verify(key, signature, len, "text", 4, NULL));
    assert_ok(wattle_verify(pure, signature, len, "text", 4, &same));

    assert_ok(wattle_sign(signature, sizeof signature, &len, pure, "text", 4, NULL));
    assert_int_equal(wattle_verify(key, signature, len, "text", 4, NULL), WATTLE_ERR_SIGNATURE);
    wattle_stream_free(stream);
    wattle_key_free(key);
    wattle_key_free(read);
    wattle_key_free(marked);
    wattle_key_free(pure);
}

static void such_a_key_uses_its_hash_and_no_other(void **state) {
    (void)state;
    check_signing("ML-DSA-44", WATTLE_SHA2_512);
    check_signing("SLH-DSA-SHA2-128f", WATTLE_SHA2_256);
}

static void other_schemes_have_no_such_oid(void **state) {
    (void)state;
    wattle_key *key = seeded_key(WATTLE_DILITHIUM_2, 1);
    assert_int_equal(wattle_key_imply_prehash(key), WATTLE_ERR_OPTION);
    assert_int_equal(wattle_key_prehash(key), WATTLE_HASH_NONE);
    wattle_key_free(key);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_oid_names_its_set_and_hash),
                                       cmocka_unit_test(such_a_key_uses_its_hash_and_no_other),
                                       cmocka_unit_test(other_schemes_have_no_such_oid)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
