/* The ML-KEM and Kyber records, through raw bytes, keys and prepared keys. */
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PUBLIC = 1568, MAX_SECRET = 3168, MAX_CIPHERTEXT = 1568, SECRET = 32 };

static void check_keygen(record *r) {
    uint8_t seed[64];
    memcpy(seed, record_bytes(r, "d").data, 32);
    memcpy(seed + 32, record_bytes(r, "z").data, 32);
    wattle_bytes random = {seed, sizeof seed};
    const wattle_options options = {.random = fixed_random, .random_state = &random};
    uint8_t pk[MAX_PUBLIC];
    uint8_t sk[MAX_SECRET];
    assert_ok(wattle_key_generate_raw(pk, sizeof pk, sk, sizeof sk, record_scheme(r), &options));
    assert_record_equal(r, "pk", pk, scheme_info(record_scheme(r)).public_key_size);
    assert_record_equal(r, "sk", sk, scheme_info(record_scheme(r)).secret_key_size);

    wattle_key *key = NULL;
    assert_ok(wattle_key_import(&key, record_scheme(r), WATTLE_KEY_SEED, seed, sizeof seed));
    assert_record_key(r, "sk", key, WATTLE_KEY_SECRET);
    wattle_key_free(key);
    key = record_key(r, "sk", WATTLE_KEY_SECRET);
    assert_record_key(r, "pk", key, WATTLE_KEY_PUBLIC);
    wattle_key_free(key);
}

static void check_encaps(record *r) {
    const wattle_bytes pk = record_bytes(r, "pk");
    wattle_key *keys[3] = {NULL, record_key(r, "pk", WATTLE_KEY_PUBLIC)};
    assert_ok(wattle_key_prepare(&keys[2], keys[1]));
    for (size_t i = 0; i < 3; i++) {
        wattle_bytes random = record_bytes(r, "m");
        const wattle_options options = {.random = fixed_random, .random_state = &random};
        uint8_t ct[MAX_CIPHERTEXT];
        uint8_t ss[SECRET];
        assert_ok(keys[i] != NULL ? wattle_encap(ct, sizeof ct, ss, sizeof ss, keys[i], &options)
                                  : wattle_encap_raw(ct, sizeof ct, ss, sizeof ss, record_scheme(r),
                                                     pk.data, pk.len, &options));
        assert_record_equal(r, "ct", ct, scheme_info(record_scheme(r)).ciphertext_size);
        assert_record_equal(r, "ss", ss, sizeof ss);
        wattle_key_free(keys[i]);
    }
}

static void assert_decapsulates(record *r, wattle_bytes ct, const char *field) {
    const wattle_bytes sk = record_bytes(r, "sk");
    wattle_key *keys[3] = {NULL, record_key(r, "sk", WATTLE_KEY_SECRET)};
    assert_ok(wattle_key_prepare(&keys[2], keys[1]));
    for (size_t i = 0; i < 3; i++) {
        uint8_t ss[SECRET];
        assert_ok(keys[i] != NULL ? wattle_decap(ss, sizeof ss, keys[i], ct.data, ct.len, NULL)
                                  : wattle_decap_raw(ss, sizeof ss, record_scheme(r), sk.data,
                                                     sk.len, ct.data, ct.len, NULL));
        assert_record_equal(r, field, ss, sizeof ss);
        wattle_key_free(keys[i]);
    }
}

static void check_decaps(record *r) {
    assert_decapsulates(r, record_bytes(r, "ct"), "ss");
}

static void check_round3(record *r) {
    check_keygen(r);
    check_encaps(r);
    check_decaps(r);
    const wattle_bytes ct = record_bytes(r, "ct");
    uint8_t altered[MAX_CIPHERTEXT];
    memcpy(altered, ct.data, ct.len);
    altered[strtoul(record_text(r, "count"), NULL, 10)] ^= 1;
    assert_decapsulates(r, (wattle_bytes){altered, ct.len}, "ss_rejected");
}

static void check_keycheck(record *r) {
    const bool secret = record_has(r, "sk");
    const wattle_bytes bytes = record_bytes(r, secret ? "sk" : "pk");
    wattle_key *key = NULL;
    const wattle_status imported =
        wattle_key_import(&key, record_scheme(r), secret ? WATTLE_KEY_SECRET : WATTLE_KEY_PUBLIC,
                          bytes.data, bytes.len);
    wattle_key_free(key);
    uint8_t ct[MAX_CIPHERTEXT] = {0};
    uint8_t ss[SECRET];
    const wattle_status used =
        secret ? wattle_decap_raw(ss, sizeof ss, record_scheme(r), bytes.data, bytes.len, ct,
                                  scheme_info(record_scheme(r)).ciphertext_size, NULL)
               : wattle_encap_raw(ct, sizeof ct, ss, sizeof ss, record_scheme(r), bytes.data,
                                  bytes.len, NULL);
    assert_int_equal(imported == WATTLE_OK, record_is(r, "result", "valid"));
    assert_int_equal(used, imported);
}

static void keygen(void **state) {
    (void)state;
    for_each_record("ml-kem/keygen.txt", check_keygen);
}

static void encaps(void **state) {
    (void)state;
    for_each_record("ml-kem/encaps.txt", check_encaps);
}

static void decaps(void **state) {
    (void)state;
    for_each_record("ml-kem/decaps.txt", check_decaps);
}

static void keycheck(void **state) {
    (void)state;
    for_each_record("ml-kem/keycheck.txt", check_keycheck);
}

static void round3(void **state) {
    (void)state;
    for_each_record("kyber-r3/kat.txt", check_round3);
}

int main(void) {
    require_vectors();
    const struct CMUnitTest tests[] = {cmocka_unit_test(keygen), cmocka_unit_test(encaps),
                                       cmocka_unit_test(decaps), cmocka_unit_test(keycheck),
                                       cmocka_unit_test(round3)};
    return run_on_each_variant(tests);
}
