/* Secret keys, randomness and prepared keys. */
#include "slhdsa/fixtures.h"

static void a_secret_key_is_checked_against_its_root(void **state) {
    (void)state;
    for (size_t set = 0; set < 3; set++) {
        const wattle_scheme scheme = quick_sets[set];
        wattle_key *key = counted_key(scheme, 1);
        uint8_t secret[129];
        size_t len = 0;
        assert_ok(wattle_key_export(secret, sizeof secret, &len, key, WATTLE_KEY_SECRET));
        wattle_key_free(key);
        for (size_t at = 0; at < len; at++) {
            /* SK.prf, the second quarter, has no bearing on the root. */
            const wattle_status expected = 4 * at / len == 1 ? WATTLE_OK : WATTLE_ERR_KEY_PAIR;
            secret[at] ^= 0x10;
            assert_int_equal(wattle_key_import(&key, scheme, WATTLE_KEY_SECRET, secret, len),
                             expected);
            secret[at] ^= 0x10;
            wattle_key_free(key);
        }
        assert_int_equal(wattle_key_import(&key, scheme, WATTLE_KEY_SECRET, secret, len - 1),
                         WATTLE_ERR_KEY_LENGTH);
        assert_int_equal(wattle_key_import(&key, scheme, WATTLE_KEY_SECRET, secret, len + 1),
                         WATTLE_ERR_KEY_LENGTH);
    }
}

/* With the same message and no randomness, two faulty signatures could show one WOTS+ key twice. */
static void damaged_raw_keys_give_a_valid_signature_or_none(void **state) {
    (void)state;
    static uint8_t signature[LARGEST_SIGNATURE];
    const wattle_options options[2] = {{.flags = WATTLE_DETERMINISTIC}, {0}};
    for (size_t set = 0; set < 2; set++) {
        const wattle_scheme scheme = quick_sets[set];
        wattle_key *key = counted_key(scheme, 1);
        uint8_t secret[128];
        size_t len = 0;
        assert_ok(wattle_key_export(secret, sizeof secret, &len, key, WATTLE_KEY_SECRET));
        /* SK.seed, SK.prf, PK.seed and PK.root. */
        for (size_t part = 0; part < 4; part++) {
            size_t signature_len = 1;
            secret[part * len / 4 + set] ^= 1;
            const wattle_status status =
                wattle_sign_raw(signature, sizeof signature, &signature_len, scheme, secret, len,
                                "", 0, &options[set]);
            secret[part * len / 4 + set] ^= 1;
            if (part == 1) {
                assert_ok(status);
                assert_ok(wattle_verify(key, signature, signature_len, "", 0, NULL));
            } else {
                assert_int_equal(status, WATTLE_ERR_KEY_PAIR);
                assert_int_equal(signature_len, 0);
                assert_wiped(signature, wattle_signature_size(key));
            }
        }
        wattle_key_free(key);
    }
}

static void a_secret_key_gives_its_seed(void **state) {
    (void)state;
    const wattle_scheme scheme = WATTLE_SLH_DSA_SHAKE_192F;
    wattle_key *key = counted_key(scheme, 7);
    uint8_t secret[96];
    uint8_t seed[72];
    size_t len = 0;
    assert_ok(wattle_key_export(secret, sizeof secret, &len, key, WATTLE_KEY_SECRET));
    wattle_key_free(key);

    /* The sizes for a secret key must have room for it. */
    const size_t size = wattle_key_memory_size(scheme, WATTLE_KEY_SECRET);
    const size_t prepared_size = wattle_key_prepared_memory_size(scheme, WATTLE_KEY_SECRET);
    uint8_t *memory = malloc(size + prepared_size);
    wattle_key *prepared = NULL;
    assert_ok(wattle_key_import_in(&key, memory, size, scheme, WATTLE_KEY_SECRET, secret, len));
    assert_ok(wattle_key_prepare_in(&prepared, memory + size, prepared_size, key));
    assert_ok(wattle_key_export(seed, sizeof seed, &len, prepared, WATTLE_KEY_SEED));
    assert_int_equal(len, sizeof seed);
    for (size_t i = 0; i < sizeof seed; i++) {
        assert_int_equal(seed[i], 7 + i);
    }
    free(memory);
}

static void hedged_signatures_differ_and_need_randomness(void **state) {
    (void)state;
    wattle_key *key = counted_key(WATTLE_SLH_DSA_SHA2_128F, 2);
    size_t len = wattle_signature_size(key);
    uint8_t *first = signature_of(key, NULL, 0, NULL);
    uint8_t *second = signature_of(key, NULL, 0, NULL);
    assert_true(memcmp(first, second, 16) != 0);
    assert_ok(wattle_verify(key, first, len, NULL, 0, NULL));
    assert_ok(wattle_verify(key, second, len, NULL, 0, NULL));

    wattle_bytes too_little = {second, 15};
    const wattle_options failing = {.random = fixed_random, .random_state = &too_little};
    wattle_stream *stream = NULL;
    assert_int_equal(wattle_sign_begin(&stream, key, &failing), WATTLE_ERR_RANDOM);
    assert_int_equal(wattle_sign(first, len, &len, key, "", 0, &failing), WATTLE_ERR_RANDOM);
    assert_wiped(first, wattle_signature_size(key));
    free(first);
    free(second);
    wattle_key_free(key);
}

/* Each message picks other trees and leaves of those that the key keeps. */
static void prepared_keys_give_valid_signatures(void **state) {
    (void)state;
    const wattle_options options = {.flags = WATTLE_DETERMINISTIC};
    wattle_key *key = counted_key(WATTLE_SLH_DSA_SHA2_128F, 3);
    wattle_key *signer = NULL;
    wattle_key *verifier = NULL;
    uint8_t public_key[32];
    size_t len = 0;
    assert_ok(wattle_key_prepare(&signer, key));
    assert_ok(wattle_key_export(public_key, sizeof public_key, &len, key, WATTLE_KEY_PUBLIC));
    wattle_key_free(key);
    assert_ok(
        wattle_key_import(&key, WATTLE_SLH_DSA_SHA2_128F, WATTLE_KEY_PUBLIC, public_key, len));
    assert_ok(wattle_key_prepare(&verifier, key));
    for (uint8_t message = 0; message < 24; message++) {
        uint8_t *signature = signature_of(signer, &message, 1, &options);
        assert_ok(
            wattle_verify(verifier, signature, wattle_signature_size(key), &message, 1, NULL));
        free(signature);
    }
    wattle_key_free(verifier);
    wattle_key_free(signer);
    wattle_key_free(key);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_secret_key_is_checked_against_its_root),
        cmocka_unit_test(damaged_raw_keys_give_a_valid_signature_or_none),
        cmocka_unit_test(a_secret_key_gives_its_seed),
        cmocka_unit_test(hedged_signatures_differ_and_need_randomness),
        cmocka_unit_test(prepared_keys_give_valid_signatures)};
    return run_on_each_backend(tests);
}
