/* The published digests of the first record in NIST's known-answer format. */
#include "support/first_record.h"

/* Kyber's designers draw d and z with a call each, and the generator moves on after every call. */
static int generate_in_pieces(void *drbg, uint8_t *output, size_t len) {
    for (size_t at = 0; at < len; at += 32) {
        drbg_generate(drbg, output + at, 32);
    }
    return 0;
}

static size_t checked;

static void check_digest(record *r) {
    const bool round3 = strncmp(record_text(r, "scheme"), "Kyber", 5) == 0;
    if (!round3 && strncmp(record_text(r, "scheme"), "ML-KEM", 6) != 0) {
        return;
    }
    const wattle_scheme scheme = record_scheme(r);
    const wattle_scheme_info info = scheme_info(scheme);
    uint8_t drbg[DRBG_SIZE];
    wattle_hasher text;
    begin_first_record(&text, drbg, NULL);
    const wattle_options options = {.random = round3 ? generate_in_pieces : drbg_generate,
                                    .random_state = drbg};
    uint8_t pk[1568];
    uint8_t sk[3168];
    uint8_t ct[1568];
    uint8_t ss[32];
    assert_ok(wattle_key_generate_raw(pk, sizeof pk, sk, sizeof sk, scheme, &options));
    assert_ok(
        wattle_encap_raw(ct, sizeof ct, ss, sizeof ss, scheme, pk, info.public_key_size, &options));
    add_line(&text, "pk = ", pk, info.public_key_size);
    add_line(&text, "sk = ", sk, info.secret_key_size);
    add_line(&text, "ct = ", ct, info.ciphertext_size);
    add_line(&text, "ss = ", ss, sizeof ss);
    assert_first_record(r, &text);
    checked++;
}

static void first_records(void **state) {
    (void)state;
    checked = 0;
    for_each_record("digests.txt", check_digest);
    assert_int_equal(checked, 9);
}

int main(void) {
    require_vectors();
    const struct CMUnitTest tests[] = {cmocka_unit_test(first_records)};
    return run_on_each_variant(tests);
}
