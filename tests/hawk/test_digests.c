/* The published digests of the submission's files of 100 known answers. */
#include "hawk/fixtures.h"
#include "ntru/room.h"
#include "support/first_record.h"

#include "schemes/hawk/hawk.h"

enum { RECORDS = 100 };

/* For each record, how many good seeds the designers' code passed over because its solver ran out
 * of precision. */
static const uint8_t passed_over[SETS][RECORDS] = {
    {[0] = 1,
     [2] = 1,
     [11] = 1,
     [15] = 1,
     [21] = 1,
     [38] = 1,
     [40] = 1,
     [52] = 2,
     [58] = 1,
     [84] = 1,
     [94] = 1,
     [98] = 1},
    {[3] = 6,   [9] = 1,  [11] = 1, [12] = 3, [13] = 1, [16] = 1, [20] = 3, [21] = 2, [23] = 2,
     [24] = 1,  [25] = 1, [27] = 4, [28] = 1, [29] = 2, [31] = 2, [32] = 1, [36] = 1, [39] = 1,
     [45] = 1,  [53] = 1, [55] = 1, [58] = 3, [59] = 1, [64] = 3, [66] = 1, [67] = 1, [68] = 3,
     [69] = 11, [71] = 1, [79] = 1, [92] = 1, [96] = 1, [98] = 1}};

static void add_record(wattle_hasher *text, uint8_t *requests, size_t set, size_t count) {
    const wt_hawk_params *params = wt_hawk_params_at(set);
    const size_t message_len = 33 * (count + 1);
    const size_t secret_size = wt_hawk_secret_key_size(params);
    uint8_t seed[DRBG_SIZE];
    uint8_t message[33 * RECORDS + MAX_SIGNATURE];
    drbg_generate(requests, seed, sizeof seed);
    drbg_generate(requests, message, message_len);

    uint8_t drbg[DRBG_SIZE];
    uint8_t pk[MAX_PUBLIC];
    uint8_t sk[MAX_SECRET];
    drbg_seed(drbg, seed);
    for (int good = 0; good <= passed_over[set][count];) {
        drbg_generate(drbg, sk, params->seed_size);
        good += wt_hawk_try_seed(pk, sk, params, ntru_room);
    }
    const wattle_options options = {
        .flags = WATTLE_ALLOW_BROKEN, .random = drbg_generate, .random_state = drbg};
    uint8_t *signature = message + message_len;
    size_t len = 0;
    assert_ok(wattle_sign_raw(signature, MAX_SIGNATURE, &len, params->scheme, sk, secret_size,
                              message, message_len, &options));
    assert_ok(wattle_verify_raw(params->scheme, pk, params->public_key_size, signature, len,
                                message, message_len, NULL));

    add_number(text, "count", count);
    add_line(text, "seed = ", seed, sizeof seed);
    add_number(text, "mlen", message_len);
    add_line(text, "msg = ", message, message_len);
    add_line(text, "pk = ", pk, params->public_key_size);
    add_line(text, "sk = ", sk, secret_size);
    add_number(text, "smlen", message_len + len);
    add_line(text, "sm = ", message, message_len + len);
    add_line(text, "", NULL, 0);
}

static size_t checked;

static void check_digest(record *r) {
    if (strncmp(record_text(r, "scheme"), "Hawk", 4) != 0) {
        return;
    }
    uint8_t requests[DRBG_SIZE];
    wattle_hasher text;
    begin_whole_file(&text, requests, record_text(r, "title"));
    for (size_t count = 0; count < RECORDS; count++) {
        add_record(&text, requests, record_scheme(r) == WATTLE_HAWK_1024, count);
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
