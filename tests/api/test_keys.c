/* Schemes, keys and back ends, as a caller meets them. */
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

static const wattle_scheme lattices[] = {WATTLE_ML_KEM_512, WATTLE_ML_KEM_768, WATTLE_ML_KEM_1024,
                                         WATTLE_ML_DSA_44,  WATTLE_ML_DSA_65,  WATTLE_ML_DSA_87};

static void every_listed_scheme_is_found_by_its_name(void **state) {
    (void)state;
    size_t count = 0;
    for (wattle_scheme scheme = 0; (scheme = wattle_scheme_at(count)) != 0; count++) {
        const wattle_scheme_info info = scheme_info(scheme);
        wattle_scheme found = 0;
        assert_ok(wattle_scheme_find(&found, info.name));
        assert_int_equal(found, scheme);
        assert_non_null(wattle_standing_name(info.standing));
        assert_true((info.abilities & (WATTLE_CAN_SIGN | WATTLE_CAN_ENCAP)) != 0);
    }
    assert_true(count >= 6);
}

static void names_and_numbers(void **state) {
    (void)state;
    wattle_scheme scheme = 0;
    const char *const spellings[] = {"ML-DSA-65", "mldsa65", "Ml_Dsa_65", "ML DSA 65"};
    for (size_t i = 0; i < 4; i++) {
        assert_ok(wattle_scheme_find(&scheme, spellings[i]));
        assert_int_equal(scheme, WATTLE_ML_DSA_65);
    }
    const char *const wrong[] = {"", "ML-DSA", "ML-DSA-6", "ML-DSA-655"};
    for (size_t i = 0; i < 4; i++) {
        assert_int_equal(wattle_scheme_find(&scheme, wrong[i]), WATTLE_ERR_SCHEME);
        assert_int_equal(scheme, 0);
    }
    const wattle_scheme unknown[] = {0,      0x0001, 0x0002,
                                     0xff01, 0x01ff, WATTLE_ML_DSA_44 | UINT64_C(1) << 40};
    for (size_t i = 0; i < 6; i++) {
        wattle_key *key = NULL;
        assert_int_equal(wattle_key_generate(&key, unknown[i], NULL), WATTLE_ERR_SCHEME);
        assert_int_equal(wattle_key_memory_size(unknown[i], WATTLE_KEY_PUBLIC), 0);
    }
}

static void each_part_gives_the_ones_before_it(void **state) {
    (void)state;
    for (size_t i = 0; i < 6; i++) {
        wattle_key *whole = seeded_key(lattices[i], i);
        for (wattle_key_part part = WATTLE_KEY_PUBLIC; part <= WATTLE_KEY_SEED; part++) {
            uint8_t bytes[2][4896];
            size_t len[2];
            wattle_key *key = NULL;
            assert_ok(wattle_key_export(bytes[0], sizeof bytes[0], &len[0], whole, part));
            assert_int_equal(wattle_key_export(bytes[1], len[0] - 1, &len[1], whole, part),
                             WATTLE_ERR_BUFFER);
            assert_ok(wattle_key_import(&key, lattices[i], part, bytes[0], len[0]));
            for (wattle_key_part other = WATTLE_KEY_PUBLIC; other <= part; other++) {
                assert_ok(wattle_key_export(bytes[0], sizeof bytes[0], &len[0], whole, other));
                assert_ok(wattle_key_export(bytes[1], sizeof bytes[1], &len[1], key, other));
                assert_memory_equal(bytes[0], bytes[1], len[0]);
            }
            const wattle_status seed_status[] = {WATTLE_ERR_NO_SECRET, WATTLE_ERR_NO_SEED,
                                                 WATTLE_OK};
            assert_int_equal(
                wattle_key_export(bytes[1], sizeof bytes[1], &len[1], key, WATTLE_KEY_SEED),
                seed_status[part - WATTLE_KEY_PUBLIC]);
            wattle_key_free(key);
        }
        wattle_key_free(whole);
    }
}

/* One round trip, with `first` on the secret side. */
static void assert_same_key(const wattle_key *first, const wattle_key *second) {
    const wattle_scheme_info info = scheme_info(wattle_key_scheme(first));
    uint8_t bytes[4627];
    if ((info.abilities & WATTLE_CAN_SIGN) != 0) {
        size_t len = 0;
        assert_ok(wattle_sign(bytes, sizeof bytes, &len, first, "text", 4, NULL));
        assert_ok(wattle_verify(second, bytes, len, "text", 4, NULL));
        return;
    }
    uint8_t secrets[2][32];
    assert_ok(wattle_encap(bytes, sizeof bytes, secrets[0], 32, second, NULL));
    assert_ok(wattle_decap(secrets[1], 32, first, bytes, info.ciphertext_size, NULL));
    assert_memory_equal(secrets[0], secrets[1], 32);
}

static void keys_in_the_callers_memory(void **state) {
    (void)state;
    for (size_t round = 0; round < 66; round++) {
        const wattle_scheme scheme = lattices[round % 6];
        const size_t size = wattle_key_memory_size(scheme, WATTLE_KEY_SEED);
        const size_t prepared_size = wattle_key_prepared_memory_size(scheme, WATTLE_KEY_SEED);
        uint8_t *first = test_malloc(round + size);
        uint8_t *second = test_malloc(round + prepared_size);
        wattle_key *key = NULL;
        wattle_key *prepared = NULL;
        assert_int_equal(wattle_key_generate_in(&key, first + round, size - 1, scheme, NULL),
                         WATTLE_ERR_BUFFER);
        assert_ok(wattle_key_generate_in(&key, first + round, size, scheme, NULL));
        assert_int_equal(wattle_key_prepare_in(&prepared, second + round, prepared_size - 1, key),
                         WATTLE_ERR_BUFFER);
        assert_ok(wattle_key_prepare_in(&prepared, second + round, prepared_size, key));
        assert_same_key(key, prepared);
        wattle_key_free(key);
        assert_true(all_zero(first + round, size));
        assert_false(wattle_key_has(key, WATTLE_KEY_PUBLIC));
        assert_same_key(prepared, prepared);
        wattle_key_free(prepared);
        assert_true(all_zero(second + round, prepared_size));
        test_free(first);
        test_free(second);
    }
}

static void prepared_keys_outlive_a_change_of_back_end(void **state) {
    (void)state;
    const wattle_backend original = wattle_backend_current();
    for (size_t i = 0; i < 6; i++) {
        wattle_key *key = seeded_key(lattices[i], i);
        wattle_key *prepared = NULL;
        assert_ok(wattle_backend_select(original));
        assert_ok(wattle_key_prepare(&prepared, key));
        for (wattle_backend other = WATTLE_BACKEND_AUTO; wattle_backend_name(other) != NULL;
             other++) {
            assert_int_equal(wattle_backend_select(other),
                             wattle_backend_available(other) ? WATTLE_OK : WATTLE_ERR_BACKEND);
            assert_same_key(prepared, key);
            assert_same_key(key, prepared);
        }
        wattle_key_free(key);
        wattle_key_free(prepared);
    }
}

static void failing_randomness_leaves_nothing(void **state) {
    (void)state;
    wattle_bytes none = {NULL, 0};
    const wattle_options options = {.random = fixed_random, .random_state = &none};
    for (size_t i = 0; i < 6; i++) {
        wattle_key *key = NULL;
        uint8_t outputs[2][4896];
        size_t len = 1;
        assert_int_equal(wattle_key_generate(&key, lattices[i], &options), WATTLE_ERR_RANDOM);
        assert_null(key);
        memset(outputs, 1, sizeof outputs);
        assert_int_equal(
            wattle_key_generate_raw(outputs[0], 4896, outputs[1], 4896, lattices[i], &options),
            WATTLE_ERR_RANDOM);
        assert_true(all_zero(outputs, sizeof outputs));
        key = seeded_key(lattices[i], i);
        memset(outputs, 1, sizeof outputs);
        assert_int_equal(i < 3
                             ? wattle_encap(outputs[0], 4896, outputs[1], 32, key, &options)
                             : wattle_sign(outputs[0], sizeof outputs, &len, key, "", 0, &options),
                         WATTLE_ERR_RANDOM);
        assert_true(all_zero(outputs, 4896 + 32));
        wattle_key_free(key);
    }
}

static void keys_of_the_wrong_kind(void **state) {
    (void)state;
    wattle_key *kem = seeded_key(WATTLE_ML_KEM_512, 1);
    wattle_key *signer = seeded_key(WATTLE_ML_DSA_44, 1);
    wattle_key *public_key = NULL;
    wattle_stream *stream = NULL;
    uint8_t bytes[4096];
    uint8_t secret[32];
    size_t len = 0;
    assert_int_equal(wattle_sign(bytes, sizeof bytes, &len, kem, "", 0, NULL),
                     WATTLE_ERR_OPERATION);
    assert_int_equal(wattle_verify(kem, bytes, 1, "", 0, NULL), WATTLE_ERR_OPERATION);
    assert_int_equal(wattle_sign_begin(&stream, kem, NULL), WATTLE_ERR_OPERATION);
    assert_int_equal(wattle_encap(bytes, sizeof bytes, secret, 32, signer, NULL),
                     WATTLE_ERR_OPERATION);
    assert_int_equal(wattle_sign(bytes, sizeof bytes, &len, NULL, "", 0, NULL),
                     WATTLE_ERR_ARGUMENT);
    assert_int_equal(wattle_key_prepare(&public_key, NULL), WATTLE_ERR_ARGUMENT);
    assert_int_equal(wattle_encap(bytes, 768, bytes + 768, 33, kem, NULL), WATTLE_ERR_ARGUMENT);
    assert_int_equal(wattle_decap(secret, 31, kem, bytes, 768, NULL), WATTLE_ERR_BUFFER);
    wattle_status verdict = WATTLE_OK;
    const wattle_batch_item other_scheme = {.key = signer, .scheme = WATTLE_ML_DSA_87};
    assert_int_equal(wattle_verify_batch(&verdict, &other_scheme, 1), WATTLE_ERR_ARGUMENT);

    assert_ok(wattle_key_export(bytes, sizeof bytes, &len, signer, WATTLE_KEY_PUBLIC));
    assert_ok(wattle_key_import(&public_key, WATTLE_ML_DSA_44, WATTLE_KEY_PUBLIC, bytes, len));
    assert_int_equal(wattle_sign(bytes, sizeof bytes, &len, public_key, "", 0, NULL),
                     WATTLE_ERR_NO_SECRET);
    assert_int_equal(wattle_sign_begin(&stream, public_key, NULL), WATTLE_ERR_NO_SECRET);
    wattle_key_free(kem);
    wattle_key_free(signer);
    wattle_key_free(public_key);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_listed_scheme_is_found_by_its_name),
                                       cmocka_unit_test(names_and_numbers),
                                       cmocka_unit_test(each_part_gives_the_ones_before_it),
                                       cmocka_unit_test(keys_in_the_callers_memory),
                                       cmocka_unit_test(prepared_keys_outlive_a_change_of_back_end),
                                       cmocka_unit_test(failing_randomness_leaves_nothing),
                                       cmocka_unit_test(keys_of_the_wrong_kind)};
    return run_on_each_backend(tests);
}
