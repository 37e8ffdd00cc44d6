/* A known answer for each of the twelve sets, which needs no conformance data. */
#ifndef TESTS_SLHDSA_PINNED_H
#define TESTS_SLHDSA_PINNED_H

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

static inline void assert_pinned(const wattle_key *key, const char *expected) {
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

#endif
