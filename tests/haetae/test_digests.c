/* The published digests of release 1.2.0's files of 100 known answers. Those of 1.1.2 cover
 * signatures from a sampler that the library does not have. */
#include "haetae/sets.h"
#include "support/first_record.h"

enum { RECORDS = 100, MAX_MESSAGE = 33 * RECORDS };

static void add_record(wattle_hasher *text, uint8_t *requests, wattle_scheme scheme, size_t count) {
    const wattle_scheme_info info = scheme_info(scheme);
    const size_t message_len = 33 * (count + 1);
    uint8_t seed[DRBG_SIZE];
    uint8_t message[MAX_MESSAGE];
    drbg_generate(requests, seed, sizeof seed);
    drbg_generate(requests, message, message_len);

    uint8_t drbg[DRBG_SIZE];
    uint8_t pk[MAX_PUBLIC];
    uint8_t sk[MAX_SECRET];
    drbg_seed(drbg, seed);
    assert_ok(
        wattle_key_generate_raw(pk, sizeof pk, sk, sizeof sk, scheme,
                                &(wattle_options){.random = drbg_generate, .random_state = drbg}));
    uint8_t rnd[32];
    uint8_t context[WATTLE_MAX_CONTEXT_SIZE];
    uint8_t context_len = 0;
    drbg_generate(drbg, rnd, sizeof rnd);
    drbg_generate(drbg, &context_len, 1);
    drbg_generate(drbg, context, context_len);
    wattle_bytes random = {rnd, sizeof rnd};
    const wattle_options options = {.context = context,
                                    .context_len = context_len,
                                    .random = fixed_random,
                                    .random_state = &random};
    uint8_t signature[MAX_SIGNATURE];
    size_t len = 0;
    assert_ok(wattle_sign_raw(signature, sizeof signature, &len, scheme, sk, info.secret_key_size,
                              message, message_len, &options));
    assert_ok(wattle_verify_raw(scheme, pk, info.public_key_size, signature, len, message,
                                message_len, &options));

    add_number(text, "count", count);
    add_line(text, "seed = ", seed, sizeof seed);
    add_number(text, "mlen", message_len);
    add_line(text, "msg = ", message, message_len);
    add_line(text, "pk = ", pk, info.public_key_size);
    add_line(text, "sk = ", sk, info.secret_key_size);
    add_number(text, "siglen", len);
    add_line(text, "sig = ", signature, len);
    add_line(text, "", NULL, 0);
}

static size_t checked;

static void check_digest(record *r) {
    if (strncmp(record_text(r, "scheme"), "HAETAE", 6) != 0 || !record_is(r, "version", "1.2.0")) {
        return;
    }
    uint8_t requests[DRBG_SIZE];
    wattle_hasher text;
    begin_whole_file(&text, requests, record_text(r, "title"));
    for (size_t count = 0; count < RECORDS; count++) {
        add_record(&text, requests, record_scheme(r), count);
    }
    assert_first_record(r, &text);
    checked++;
}

static void whole_files(void **state) {
    (void)state;
    checked = 0;
    for_each_record("digests.txt", check_digest);
    assert_int_equal(checked, SETS);
}

int main(void) {
    require_vectors();
    const struct CMUnitTest tests[] = {cmocka_unit_test(whole_files)};
    return run_on_each_backend(tests);
}
