/* Names, misuse of <wattle/hash.h>, and the parts of SHA-2 that short messages do not reach. */
#include "hash/sha2.h"
#include "support/support.h"

#include <string.h>

static uint8_t digest[2 * WATTLE_MAX_DIGEST_SIZE];

static void assert_found(const char *name, wattle_hash_id expected) {
    wattle_hash_id found = WATTLE_SHA2_384;
    assert_int_equal(wattle_hash_find(&found, name),
                     expected == WATTLE_HASH_NONE ? WATTLE_ERR_HASH : WATTLE_OK);
    assert_int_equal(found, expected);
}

static void names(void **state) {
    (void)state;
    for (wattle_hash_id hash = WATTLE_SHA2_256; hash <= WATTLE_SHAKE_256; hash++) {
        assert_found(wattle_hash_name(hash), hash);
    }
    assert_found("sha256", WATTLE_SHA2_256);
    assert_found("SHA-224", WATTLE_SHA2_224);
    assert_found("sha384", WATTLE_SHA2_384);
    assert_found("sha3_384", WATTLE_SHA3_384);
    assert_found("sha512-256", WATTLE_SHA2_512_256);
    assert_found("shake128", WATTLE_SHAKE_128);
    assert_found("SHA1", WATTLE_HASH_NONE);
    assert_found("", WATTLE_HASH_NONE);
    assert_int_equal(wattle_hash_size(WATTLE_SHAKE_128), 32);
    assert_int_equal(wattle_hash_size(WATTLE_SHAKE_256), 64);
}

static void unknown_hashes(void **state) {
    (void)state;
    const int numbers[] = {0, 13, -1};
    for (size_t i = 0; i < WT_COUNT(numbers); i++) {
        const wattle_hash_id hash = (wattle_hash_id)numbers[i];
        wattle_hasher hasher;
        assert_null(wattle_hash_name(hash));
        assert_int_equal(wattle_hash_size(hash), 0);
        assert_int_equal(wattle_hash(digest, 32, hash, "", 0), WATTLE_ERR_HASH);
        assert_int_equal(wattle_hash_many(digest, 32, hash, NULL, 0), WATTLE_ERR_HASH);
        assert_ok(wattle_hasher_begin(&hasher, WATTLE_SHA2_256));
        assert_int_equal(wattle_hasher_begin(&hasher, hash), WATTLE_ERR_HASH);
        assert_int_equal(wattle_hasher_update(&hasher, "", 0), WATTLE_ERR_STREAM);
    }
}

static void bad_arguments(void **state) {
    (void)state;
    const wattle_bytes sound[] = {{"a", 1}, {NULL, 0}};
    const wattle_bytes broken[] = {{"a", 1}, {NULL, 1}};
    assert_int_equal(wattle_hash(digest, 31, WATTLE_SHA2_256, "", 0), WATTLE_ERR_HASH);
    assert_int_equal(wattle_hash(digest, 33, WATTLE_SHA3_256, "", 0), WATTLE_ERR_HASH);
    assert_int_equal(wattle_hash(NULL, 32, WATTLE_SHA2_256, "", 0), WATTLE_ERR_ARGUMENT);
    assert_int_equal(wattle_hash(digest, 32, WATTLE_SHA2_256, NULL, 1), WATTLE_ERR_ARGUMENT);
    assert_ok(wattle_hash(NULL, 0, WATTLE_SHAKE_128, NULL, 0));
    assert_ok(wattle_hash_many(NULL, 32, WATTLE_SHA2_256, NULL, 0));
    assert_ok(wattle_hash_many(NULL, 0, WATTLE_SHAKE_128, sound, 2));
    assert_int_equal(wattle_hash_many(digest, 28, WATTLE_SHA2_256, sound, 2), WATTLE_ERR_HASH);
    assert_int_equal(wattle_hash_many(NULL, 32, WATTLE_SHA2_256, sound, 2), WATTLE_ERR_ARGUMENT);
    assert_int_equal(wattle_hash_many(digest, 32, WATTLE_SHA2_256, NULL, 1), WATTLE_ERR_ARGUMENT);
    assert_int_equal(wattle_hash_many(digest, 32, WATTLE_SHA2_256, broken, 2), WATTLE_ERR_ARGUMENT);
    assert_int_equal(wattle_hash_many(digest, SIZE_MAX / 2 + 1, WATTLE_SHAKE_128, sound, 2),
                     WATTLE_ERR_ARGUMENT);
    assert_int_equal(wattle_hash_find(NULL, "sha256"), WATTLE_ERR_ARGUMENT);
    assert_int_equal(wattle_hasher_begin(NULL, WATTLE_SHA2_256), WATTLE_ERR_ARGUMENT);
    assert_int_equal(wattle_hasher_update(NULL, "", 0), WATTLE_ERR_ARGUMENT);
}

static void assert_not_running(wattle_hasher *hasher) {
    assert_int_equal(wattle_hasher_update(hasher, "a", 1), WATTLE_ERR_STREAM);
    assert_int_equal(wattle_hasher_squeeze(hasher, digest, 32), WATTLE_ERR_STREAM);
    assert_int_equal(wattle_hasher_finish(hasher, digest, 32), WATTLE_ERR_STREAM);
}

static void misused_hashers(void **state) {
    (void)state;
    const wattle_hasher zeroed = {{0}};
    wattle_hasher hasher = zeroed;
    assert_not_running(&hasher);
    memset(&hasher, 1, sizeof hasher);
    assert_not_running(&hasher);

    /* A refused output loses nothing. */
    assert_ok(wattle_hasher_begin(&hasher, WATTLE_SHA2_256));
    assert_ok(wattle_hasher_update(&hasher, "abc", 3));
    assert_int_equal(wattle_hasher_squeeze(&hasher, digest, 32), WATTLE_ERR_OPERATION);
    assert_int_equal(wattle_hasher_finish(&hasher, digest, 16), WATTLE_ERR_HASH);
    assert_int_equal(wattle_hasher_finish(&hasher, NULL, 32), WATTLE_ERR_ARGUMENT);
    assert_ok(wattle_hasher_finish(&hasher, digest, 32));
    assert_hex_equal(digest, 32,
                     "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    assert_memory_equal(&hasher, &zeroed, sizeof hasher);
    assert_not_running(&hasher);

    /* A refused input ends the hash. */
    assert_ok(wattle_hasher_begin(&hasher, WATTLE_SHA3_256));
    assert_int_equal(wattle_hasher_update(&hasher, NULL, 1), WATTLE_ERR_ARGUMENT);
    assert_not_running(&hasher);
    assert_ok(wattle_hasher_begin(&hasher, WATTLE_SHAKE_128));
    assert_ok(wattle_hasher_squeeze(&hasher, digest, 0));
    assert_int_equal(wattle_hasher_update(&hasher, "a", 1), WATTLE_ERR_STREAM);
    assert_not_running(&hasher);
}

static void length_fields_of_huge_messages(void **state) {
    (void)state;
    uint8_t tail[2 * WT_SHA2_MAX_BLOCK];
    assert_int_equal(wt_sha2_pad(tail, &wt_sha256, 0x0123456789abcd00), 1);
    assert_hex_equal(tail + 55, 9, "00091a2b3c4d5e6800");
    assert_int_equal(wt_sha2_pad(tail, &wt_sha512, 0xe123456789abcd70), 2);
    assert_hex_equal(tail + 240, 16, "0000000000000007091a2b3c4d5e6b80");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names), cmocka_unit_test(unknown_hashes), cmocka_unit_test(bad_arguments),
        cmocka_unit_test(misused_hashers), cmocka_unit_test(length_fields_of_huge_messages)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
