/* NIST's records for SLH-DSA. Signing those of the "s" sets on every back end takes too long for
 * this test: the narrower back ends sign one for each hash, and tests/long/slhdsa_signing.c all. */
#include "slhdsa/records.h"

static void check_keygen_record(record *r) {
    const char *const fields[] = {"sk_seed", "sk_prf", "pk_seed"};
    uint8_t seed[96];
    size_t len = 0;
    for (size_t i = 0; i < WT_COUNT(fields); i++) {
        const wattle_bytes part = record_bytes(r, fields[i]);
        memcpy(seed + len, part.data, part.len);
        len += part.len;
    }
    wattle_key *key = NULL;
    uint8_t bytes[128];
    assert_ok(wattle_key_import(&key, record_scheme(r), WATTLE_KEY_SEED, seed, len));
    assert_ok(wattle_key_export(bytes, sizeof bytes, &len, key, WATTLE_KEY_PUBLIC));
    assert_record_equal(r, "pk", bytes, len);
    assert_ok(wattle_key_export(bytes, sizeof bytes, &len, key, WATTLE_KEY_SECRET));
    assert_record_equal(r, "sk", bytes, len);
    wattle_key_free(key);
}

static void key_generation(void **state) {
    (void)state;
    for_each_record("slh-dsa/keygen.txt", check_keygen_record);
}

static size_t left_out;
static wattle_scheme previous_scheme;

static void check_signing_if_affordable(record *r) {
    const wattle_scheme scheme = record_scheme(r);
    const bool sample = scheme != previous_scheme && describe(scheme).level == 1;
    previous_scheme = scheme;
    if (!signs_slowly(scheme) || sample || on_widest_backend()) {
        check_signing_record(r);
    } else {
        left_out++;
    }
}

static void signing(void **state) {
    (void)state;
    left_out = 0;
    const size_t count = for_each_record("slh-dsa/siggen.txt", check_signing_if_affordable);
    if (left_out > 0) {
        print_message("%zu of %zu records are slow here, and left to ./dev long slhdsa_signing\n",
                      left_out, count);
    }
}

static void check_verifying_record(record *r) {
    const wattle_scheme scheme = record_scheme(r);
    const wattle_bytes key = record_bytes(r, "pk");
    const wattle_bytes signature = record_bytes(r, "sig");
    wattle_bytes message = record_bytes(r, "msg");
    const wattle_status expected =
        record_is(r, "result", "valid") ? WATTLE_OK : WATTLE_ERR_SIGNATURE;
    if (record_is(r, "mode", "internal")) {
        const wt_slh_message bare = {.body = message.data, .body_len = message.len};
        assert_int_equal(wt_slh_verify_internal(wt_slh_params_of(scheme), key.data, signature.data,
                                                signature.len, &bare),
                         expected);
        return;
    }
    wattle_options options = record_options(r);
    assert_int_equal(wattle_verify_raw(scheme, key.data, key.len, signature.data, signature.len,
                                       message.data, message.len, &options),
                     expected);
    if (record_has(r, "digest")) {
        message = record_bytes(r, "digest");
        options.flags = WATTLE_MESSAGE_IS_DIGEST;
        assert_int_equal(wattle_verify_raw(scheme, key.data, key.len, signature.data, signature.len,
                                           message.data, message.len, &options),
                         expected);
    }
    assert_int_equal(
        boot_verdict(wattle_boot_begin_slhdsa, scheme, key, signature, message, &options),
        expected);
}

static void verifying(void **state) {
    (void)state;
    for_each_record("slh-dsa/sigver.txt", check_verifying_record);
}

int main(void) {
    require_vectors();
    const struct CMUnitTest tests[] = {cmocka_unit_test(key_generation), cmocka_unit_test(signing),
                                       cmocka_unit_test(verifying)};
    return run_on_each_backend(tests);
}
