/* The published digests of whole runs. Those of 10,000 signatures take a minute on the portable
 * back end under a sanitizer, so sanitized builds stop at the runs of 100. */
#include "mldsa/accumulated.h"
#include "support/first_record.h"

#include <stdlib.h>

static size_t checked;

static void check_digest(record *r) {
    if (!record_is(r, "kind", "accumulated")) {
        return;
    }
    const size_t iterations = strtoul(record_text(r, "iterations"), NULL, 10);
    if (iterations > MOST_ITERATIONS) {
        print_message("left to the plain build: %zu iterations\n", iterations);
        return;
    }
    uint8_t digest[32];
    accumulate_mldsa(digest, record_scheme(r), iterations);
    assert_record_equal(r, "shake128", digest, sizeof digest);
    checked++;
}

static void accumulated(void **state) {
    (void)state;
    checked = 0;
    for_each_record("digests.txt", check_digest);
    assert_true(checked >= 3);
}

static void check_first_record(record *r) {
    if (strncmp(record_text(r, "scheme"), "Dilithium", 9) != 0) {
        return;
    }
    const wattle_scheme scheme = record_scheme(r);
    const wattle_scheme_info info = scheme_info(scheme);
    uint8_t drbg[DRBG_SIZE];
    uint8_t signed_message[4595 + 33];
    uint8_t *message = signed_message + info.signature_size;
    wattle_hasher text;
    begin_first_record(&text, drbg, message);
    uint8_t pk[2592];
    uint8_t sk[4864];
    size_t len = 0;
    assert_ok(
        wattle_key_generate_raw(pk, sizeof pk, sk, sizeof sk, scheme,
                                &(wattle_options){.random = drbg_generate, .random_state = drbg}));
    assert_ok(wattle_sign_raw(signed_message, info.signature_size, &len, scheme, sk,
                              info.secret_key_size, message, 33,
                              &(wattle_options){.flags = WATTLE_DETERMINISTIC}));
    char start[32];
    (void)snprintf(start, sizeof start, "smlen = %zu\nsm = ", len + 33);
    add_line(&text, "pk = ", pk, info.public_key_size);
    add_line(&text, "sk = ", sk, info.secret_key_size);
    add_line(&text, start, signed_message, len + 33);
    assert_first_record(r, &text);
    checked++;
}

static void first_records(void **state) {
    (void)state;
    checked = 0;
    for_each_record("digests.txt", check_first_record);
    assert_int_equal(checked, 3);
}

int main(void) {
    require_vectors();
    const struct CMUnitTest tests[] = {cmocka_unit_test(accumulated),
                                       cmocka_unit_test(first_records)};
    return run_on_each_backend(tests);
}
