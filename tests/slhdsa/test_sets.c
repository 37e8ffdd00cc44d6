/* Each of the twelve sets against a known answer, with no conformance data. */
#include "slhdsa/fixtures.h"

/* SHA-256 of the public key and the signature that OpenSSL 4.0.1 gives for the seed 0, 1, 2, ...,
 * deterministically, for the message "abc" in the context "pinned". */
static const struct {
    wattle_scheme scheme;
    const char *name;
    const char *digest;
} sets[SET_COUNT] = {
    {WATTLE_SLH_DSA_SHA2_128S, "SLH-DSA-SHA2-128s",
     "d4db7e13d88a3b11d412c6dbd6d71e052c8c8e2f5a4cc5ab453a594a2b1ca4ec"},
    {WATTLE_SLH_DSA_SHA2_128F, "SLH-DSA-SHA2-128f",
     "4fdeec26eb0322d3b663e66c1ca3f4f2561d7f23c95b79cb6f5058223a74f772"},
    {WATTLE_SLH_DSA_SHA2_192S, "SLH-DSA-SHA2-192s",
     "9e006ad38eed69e497ab0cdaa6654677458c7820b7b685efe660cd821e18e9c7"},
    {WATTLE_SLH_DSA_SHA2_192F, "SLH-DSA-SHA2-192f",
     "2da0b3a469edc5c9b6ee984bb4ab9c6b02063d4158beef84b79aba5f808d3201"},
    {WATTLE_SLH_DSA_SHA2_256S, "SLH-DSA-SHA2-256s",
     "e9fe9e02f9e29baee1f954851cdb14daa7e1f85bb3c95d7830b9466b74aee4c1"},
    {WATTLE_SLH_DSA_SHA2_256F, "SLH-DSA-SHA2-256f",
     "8044d8bf729f51e37e80df0f7d0b42b2d447dee42143d2a08d9ede3577066349"},
    {WATTLE_SLH_DSA_SHAKE_128S, "SLH-DSA-SHAKE-128s",
     "669828bf7c230a2125ebf64045d379e8d2ad1ddd4d453b7de980cd2810a012ed"},
    {WATTLE_SLH_DSA_SHAKE_128F, "SLH-DSA-SHAKE-128f",
     "d5328ddd9f237ae5304f69225ecf1b10729e0434de414c6f85c34caa12631dc2"},
    {WATTLE_SLH_DSA_SHAKE_192S, "SLH-DSA-SHAKE-192s",
     "f5179ac291362b18d07bad507cd152291bae8eeb53f352ab7280d98703ce7cbc"},
    {WATTLE_SLH_DSA_SHAKE_192F, "SLH-DSA-SHAKE-192f",
     "1b7d97983f9881d4c21dd58bd5efe976c0ec904272599120b4813bc3bb2c0a4c"},
    {WATTLE_SLH_DSA_SHAKE_256S, "SLH-DSA-SHAKE-256s",
     "ffb8e37647eec989b1df64196641b826fe748a535025b0ff028f1c8a38b633c9"},
    {WATTLE_SLH_DSA_SHAKE_256F, "SLH-DSA-SHAKE-256f",
     "d11db8f79b0b4a8426816230a934bf0c0db2dbc97e6ea01d84b726bbe134bd4b"},
};

static const wattle_options pinned = {
    .flags = WATTLE_DETERMINISTIC, .context = "pinned", .context_len = 6};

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

static void assert_pinned(const wattle_key *key, const char *expected) {
    const size_t len = wattle_signature_size(key);
    uint8_t *signature = signature_of(key, "abc", 3, &pinned);
    uint8_t bytes[64];
    size_t key_len = 0;
    wattle_hasher hasher;
    assert_ok(wattle_key_export(bytes, sizeof bytes, &key_len, key, WATTLE_KEY_PUBLIC));
    assert_ok(wattle_hasher_begin(&hasher, WATTLE_SHA2_256));
    assert_ok(wattle_hasher_update(&hasher, bytes, key_len));
    assert_ok(wattle_hasher_update(&hasher, signature, len));
    assert_ok(wattle_hasher_finish(&hasher, bytes, 32));
    assert_hex_equal(bytes, 32, expected);
    assert_ok(wattle_verify(key, signature, len, "abc", 3, &pinned));
    free(signature);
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
