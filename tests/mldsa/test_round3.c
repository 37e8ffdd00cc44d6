/* What sets Dilithium apart from ML-DSA. */
#include "support/support.h"

enum { MAX_PUBLIC = 2592, MAX_SIGNATURE = 4627, SETS = 3 };

static const wattle_scheme round3[] = {WATTLE_DILITHIUM_2, WATTLE_DILITHIUM_3, WATTLE_DILITHIUM_5};
static const wattle_scheme standard[] = {WATTLE_ML_DSA_44, WATTLE_ML_DSA_65, WATTLE_ML_DSA_87};

static void descriptions(void **state) {
    (void)state;
    static const size_t secret_sizes[] = {2528, 4000, 4864};
    static const size_t signature_sizes[] = {2420, 3293, 4595};
    static const char *const oids[] = {"2b0601040102820b070404", "2b0601040102820b070605",
                                       "2b0601040102820b070807"};
    for (size_t i = 0; i < SETS; i++) {
        const wattle_scheme_info info = scheme_info(round3[i]);
        assert_string_equal(info.family, "Dilithium");
        assert_int_equal(info.standing, WATTLE_SUPERSEDED);
        assert_int_equal(info.secret_key_size, secret_sizes[i]);
        assert_int_equal(info.signature_size, signature_sizes[i]);
        assert_hex_equal(info.oid, info.oid_len, oids[i]);
    }
}

static void the_standards_options_are_refused(void **state) {
    (void)state;
    const wattle_options all[] = {{.context = "a", .context_len = 1},
                                  {.prehash = WATTLE_SHA2_512},
                                  {.flags = WATTLE_MESSAGE_IS_MU}};
    wattle_key *key = seeded_key(WATTLE_DILITHIUM_2, 1);
    uint8_t message[WATTLE_MU_SIZE] = {0};
    uint8_t signature[2420];
    size_t len = 0;
    for (size_t i = 0; i < sizeof all / sizeof *all; i++) {
        assert_int_equal(
            wattle_sign(signature, sizeof signature, &len, key, message, sizeof message, &all[i]),
            WATTLE_ERR_OPTION);
        assert_int_equal(
            wattle_verify(key, signature, sizeof signature, message, sizeof message, &all[i]),
            WATTLE_ERR_OPTION);
    }
    assert_int_equal(wattle_compute_mu(message, sizeof message, key, "", 0, NULL),
                     WATTLE_ERR_OPERATION);
    wattle_key_free(key);
}

/* Even with the same randomness, two messages must not share a mask. */
static void signing_is_hedged(void **state) {
    (void)state;
    wattle_key *key = seeded_key(WATTLE_DILITHIUM_3, 1);
    uint8_t signatures[3][3293];
    for (size_t i = 0; i < 3; i++) {
        uint64_t seed = i == 1;
        const char *message = i == 2 ? "b" : "a";
        size_t len = 0;
        assert_ok(wattle_sign(signatures[i], 3293, &len, key, message, 1,
                              &(wattle_options){.random = seeded_random, .random_state = &seed}));
        assert_ok(wattle_verify(key, signatures[i], len, message, 1, NULL));
        /* A shared mask would leave the high bits of z alike. */
        size_t alike = 0;
        for (size_t at = 0; at < len; at++) {
            alike += signatures[i][at] == signatures[0][at];
        }
        assert_true(i == 0 || alike < 150);
    }
    wattle_key_free(key);
}

/* The public keys are equally long, and at category 2 the signatures too. */
static void neither_verifies_as_the_other(void **state) {
    (void)state;
    enum { ITEMS = 4 * SETS * 2 };
    static uint8_t public_keys[ITEMS][MAX_PUBLIC];
    static uint8_t signatures[ITEMS][MAX_SIGNATURE];
    wattle_batch_item items[ITEMS];
    for (size_t i = 0; i < ITEMS; i++) {
        const wattle_scheme pair[] = {round3[i / 8], standard[i / 8]};
        wattle_key *key = seeded_key(pair[i & 1], i);
        wattle_batch_item *item = &items[i];
        *item = (wattle_batch_item){.scheme = pair[i >> 1 & 1],
                                    .public_key = public_keys[i],
                                    .signature = signatures[i],
                                    .message = "text",
                                    .message_len = 4};
        assert_ok(wattle_key_export(public_keys[i], MAX_PUBLIC, &item->public_key_len, key,
                                    WATTLE_KEY_PUBLIC));
        assert_ok(
            wattle_sign(signatures[i], MAX_SIGNATURE, &item->signature_len, key, "text", 4, NULL));
        wattle_key_free(key);
    }
    wattle_status verdicts[ITEMS];
    assert_int_equal(wattle_verify_batch(verdicts, items, ITEMS), WATTLE_ERR_SIGNATURE);
    for (size_t i = 0; i < ITEMS; i++) {
        assert_int_equal(verdicts[i], (i & 1) == (i >> 1 & 1) ? WATTLE_OK : WATTLE_ERR_SIGNATURE);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(descriptions), cmocka_unit_test(the_standards_options_are_refused),
        cmocka_unit_test(signing_is_hedged), cmocka_unit_test(neither_verifies_as_the_other)};
    return run_on_each_variant(tests);
}
