/* What must never change: signatures, the derivation of lower trees, and the stored formats. */
#include "support/stateful.h"

#include "base/bytes.h"

#include <string.h>

static void assert_digest(const void *bytes, size_t len, const char *expected) {
    uint8_t digest[16];
    assert_ok(wattle_hash(digest, sizeof digest, WATTLE_SHAKE_128, bytes, len));
    assert_hex_equal(digest, sizeof digest, expected);
}

/* SHAKE128 of the signature of NOTE at index 33, under the key with the seed 0, 1, 2 and so on. */
static void signatures_are_pinned(void **state) {
    (void)state;
    static const char *const known[][2] = {
        {"HSS-SHA256-H5-W4/H5-W2", "f105aa8efe18766a0f2c505ac73f27c3"},
        {"HSS-SHA256_192-H5-W8/H5-W1/H5-W2", "1906a2282262f0acd3f10cf5a8a5df97"},
        {"HSS-SHAKE256-H5-W1/H5-W2", "1be92fd1209fb3ab7a09b01e60f98d6c"},
        {"HSS-SHAKE256_192-H5-W2/H5-W4", "aefb070acac89ff91533dbc18d271c2f"},
        {"XMSSMT-SHA2_20/4_256", "0d722fc0062bd4fc24c6ad006733097e"},
        {"XMSSMT-SHA2_20/4_192", "70e1eded0b9032f4f0f16600c5cd1dbe"},
        {"XMSSMT-SHA2_20/4_512", "ac88b6c78a520e0ccb357eb851d72525"},
        {"XMSSMT-SHAKE256_20/4_192", "50b294c51ccc6fd9307f62f6da562c03"}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        static signed_note signature;
        memory_store store = {0};
        wattle_key *key = NULL;
        assert_ok(memory_store_create(&key, &store, scheme_named(known[i][0]), (wattle_bytes){0},
                                      WATTLE_TOP_TREE_ONLY));
        store.next = wattle_count_of(33);
        sign_note(&signature, key);
        assert_digest(signature.bytes, signature.len, known[i][1]);
        discard_key(key, &store);
    }
}

/* SHA-256(I || leaf || chain || 0xff || SEED), from a seed of SEED then I. */
static void derive(uint8_t value[32], const uint8_t seed[48], uint32_t leaf, uint8_t chain_low) {
    uint8_t input[55] = {[20] = 0xff, [21] = chain_low, [22] = 0xff};
    memcpy(input, seed + 32, 16);
    wt_store_be32(input + 16, leaf);
    memcpy(input + 23, seed, 32);
    assert_ok(wattle_hash(value, 32, WATTLE_SHA2_256, input, sizeof input));
}

static void a_lower_tree_derives_from_its_parents_leaf(void **state) {
    (void)state;
    enum { LEAF = 7 };
    static signed_note signature;
    memory_store store;
    wattle_key *key = new_key(&store, "HSS-SHA256-H5-W2/H5-W1");
    store.next = wattle_count_of(LEAF * 32 + 3);
    sign_note(&signature, key);
    const uint8_t *seed = store.secret + 9;

    uint8_t randomiser[32];
    derive(randomiser, seed, LEAF, 0xfd);
    assert_memory_equal(signature.bytes + 12, randomiser, 32);

    uint8_t child_seed[64];
    derive(child_seed, seed, LEAF, 0xfe);
    derive(child_seed + 32, seed, LEAF, 0xff);
    memory_store child_store = {0};
    wattle_key *child = NULL;
    assert_ok(memory_store_create(&child, &child_store, scheme_named("LMS-SHA256-H5-W1"),
                                  (wattle_bytes){child_seed, 48}, 0));
    uint8_t child_key[56];
    size_t len = 0;
    assert_ok(wattle_key_export(child_key, sizeof child_key, &len, child, WATTLE_KEY_PUBLIC));
    assert_memory_equal(signature.bytes + signature.len - wattle_signature_size(child) - len,
                        child_key, len);
    discard_key(child, &child_store);
    discard_key(key, &store);
}

static void version_1_of_the_secret_and_the_cache_is_pinned(void **state) {
    (void)state;
    memory_store store;
    wattle_key *key = new_key(&store, "HSS-SHA256_192-H5-W1/H5-W2");
    assert_hex_equal(
        store.secret, store.secret_len,
        "010000000004492a04000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f20212223"
        "24252627000000020000000a0000000518191a1b1c1d1e1f2021222324252627fac031c0baf81a3fda970ba71d"
        "7760210026fc4027c0f2149b2c5a8c44479750f37368d82adc9a26");
    assert_digest(store.cache[0], store.cache_len[0], "8d6bc420def9369d9291732c30999ce0");
    assert_digest(store.cache[1], store.cache_len[1], "fc38f713a23e989025863742ac1586e8");
    discard_key(key, &store);
    key = new_key(&store, "XMSSMT-SHA2_20/4_192");
    assert_digest(store.secret, store.secret_len, "eeb690cd5c7ed777500a313a06279eb0");
    discard_key(key, &store);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(signatures_are_pinned),
        cmocka_unit_test(a_lower_tree_derives_from_its_parents_leaf),
        cmocka_unit_test(version_1_of_the_secret_and_the_cache_is_pinned),
    };
    return run_on_each_backend(tests);
}
