/* What verification refuses, alone and in batches. */
#include "slhdsa/fixtures.h"

#include "schemes/slhdsa/slhdsa.h"

enum { KEYS = 3, BATCH = 21 };

static const wattle_options signed_with = {
    .flags = WATTLE_DETERMINISTIC, .context = "one", .context_len = 3};

/* Key k signed its number. All are made once, so the back ends verify each other's signatures. */
static struct sample {
    wattle_key *key;
    uint8_t public_key[64];
    uint8_t message;
    wattle_batch_item item;
    uint8_t *signature;
} samples[3][KEYS], small;

static void make_sample(struct sample *sample, wattle_scheme scheme, uint8_t number) {
    size_t len = 0;
    sample->key = counted_key(scheme, number);
    sample->message = number;
    sample->signature = signature_of(sample->key, &number, 1, &signed_with);
    assert_ok(wattle_key_export(sample->public_key, 64, &len, sample->key, WATTLE_KEY_PUBLIC));
    sample->item = (wattle_batch_item){.scheme = scheme,
                                       .public_key = sample->public_key,
                                       .public_key_len = len,
                                       .signature = sample->signature,
                                       .signature_len = wattle_signature_size(sample->key),
                                       .message = &sample->message,
                                       .message_len = 1,
                                       .options = &signed_with};
}

static wattle_status verdict(wattle_batch_item item) {
    return wattle_verify_raw(item.scheme, item.public_key, item.public_key_len, item.signature,
                             item.signature_len, item.message, item.message_len, item.options);
}

static wattle_status small_verdict(wattle_batch_item item) {
    return boot_verdict(wattle_boot_begin_slhdsa, item.scheme,
                        (wattle_bytes){item.public_key, item.public_key_len},
                        (wattle_bytes){item.signature, item.signature_len},
                        (wattle_bytes){item.message, item.message_len}, item.options);
}

static void assert_changes_refused(struct sample *sample, uint8_t *bytes, size_t len, size_t step) {
    assert_ok(verdict(sample->item));
    for (size_t from_end = 0; from_end < len; from_end += step) {
        const uint8_t bit = (uint8_t)(1U << from_end % 7);
        bytes[len - 1 - from_end] ^= bit;
        assert_int_equal(verdict(sample->item), WATTLE_ERR_SIGNATURE);
        bytes[len - 1 - from_end] ^= bit;
    }
}

/* Steps of 15 reach every 16-byte value, each time at another of its bytes. */
static void changed_bytes(void **state) {
    (void)state;
    assert_changes_refused(&small, small.signature, small.item.signature_len,
                           on_widest_backend() ? 1 : 15);
    for (size_t set = 0; set < 3; set++) {
        struct sample *sample = &samples[set][0];
        assert_changes_refused(sample, sample->signature, sample->item.signature_len, 211);
        assert_changes_refused(sample, sample->signature, sample->item.public_key_len / 2, 1);
        assert_changes_refused(sample, sample->public_key, sample->item.public_key_len, 1);
        assert_changes_refused(sample, &sample->message, 1, 1);
    }
}

/* The root is also hashed with the message, so merely changing it would not show how much of it is
 * compared. Here the signer hashes the changed root too. */
static void the_root_is_compared_from_end_to_end(void **state) {
    (void)state;
    enum { N = 16 };
    static uint8_t signature[LARGEST_SIGNATURE];
    static const uint8_t randomizer[N];
    const struct sample *sample = &samples[0][0];
    const wt_slh_params *params = wt_slh_params_of(sample->item.scheme);
    uint8_t secret[4 * N];
    size_t len = 0;
    assert_ok(wattle_key_export(secret, sizeof secret, &len, sample->key, WATTLE_KEY_SECRET));
    const wt_key key = {.scheme = sample->item.scheme, .secret_key = secret};
    const uint8_t changes[][2] = {{0, 0}, {1, 0}, {0, 1}};
    for (size_t i = 0; i < WT_COUNT(changes); i++) {
        uint8_t public_key[2 * N];
        memcpy(public_key, sample->public_key, sizeof public_key);
        public_key[N] ^= changes[i][0];
        public_key[2 * N - 1] ^= changes[i][1];
        wt_slh_message message;
        wt_slh_digest digest;
        wt_slh_encode_message(&message, &(wt_message){0});
        wt_slh_h_msg(&digest, params, randomizer, public_key, &message);
        assert_ok(wt_slh_sign_digest(signature, &key, randomizer, &digest));
        const wattle_batch_item item = {.scheme = key.scheme,
                                        .public_key = public_key,
                                        .public_key_len = sizeof public_key,
                                        .signature = signature,
                                        .signature_len = sample->item.signature_len};
        assert_int_equal(verdict(item), i == 0 ? WATTLE_OK : WATTLE_ERR_SIGNATURE);
        assert_int_equal(small_verdict(item), verdict(item));
    }
}

static void other_options(void **state) {
    (void)state;
    const wattle_options others[] = {
        {0},
        {.context = "two", .context_len = 3},
        {.context = "one", .context_len = 2},
        {.context = "one", .context_len = 3, .prehash = WATTLE_SHA2_256}};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        wattle_batch_item item = samples[i % 3][0].item;
        item.options = &others[i];
        assert_int_equal(verdict(item), WATTLE_ERR_SIGNATURE);
    }
    wattle_batch_item item = small.item;
    item.options = &(wattle_options){.flags = WATTLE_MESSAGE_IS_MU};
    assert_int_equal(verdict(item), WATTLE_ERR_OPTION);
}

static void wrong_lengths(void **state) {
    (void)state;
    for (size_t set = 0; set < 3; set++) {
        const struct sample *sample = &samples[set][0];
        const size_t right = sample->item.signature_len;
        const size_t lengths[] = {0, 1, 15, 16, right - 16, right - 1, right + 1, right + 16};
        for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
            const size_t len = lengths[i];
            uint8_t *copy = NULL;
            if (len > 0) {
                copy = memcpy(calloc(len, 1), sample->signature, len < right ? len : right);
            }
            wattle_batch_item pair[2] = {sample->item};
            pair[0].signature = copy;
            pair[0].signature_len = len;
            pair[1] = pair[0];
            wattle_status verdicts[2];
            assert_int_equal(verdict(pair[0]), WATTLE_ERR_SIGNATURE);
            assert_int_equal(small_verdict(pair[0]), WATTLE_ERR_SIGNATURE);
            assert_int_equal(wattle_verify_batch(verdicts, pair, 2), WATTLE_ERR_SIGNATURE);
            assert_int_equal(verdicts[1], WATTLE_ERR_SIGNATURE);

            wattle_stream *stream = NULL;
            assert_ok(wattle_verify_begin(&stream, sample->key, copy, len, &signed_with));
            assert_ok(wattle_stream_update(stream, &sample->message, 1));
            assert_int_equal(wattle_verify_finish(stream), WATTLE_ERR_SIGNATURE);
            wattle_stream_free(stream);
            free(copy);
        }
    }
}

/* Spoils half of the items, each in one of three ways. */
static wattle_status maybe_spoil(wattle_batch_item *item, uint64_t *seed) {
    switch (seeded_next(seed) % 6) {
    case 0:
        item->signature_len--;
        return WATTLE_ERR_SIGNATURE;
    case 1:
        item->message_len = 0;
        return WATTLE_ERR_SIGNATURE;
    case 2:
        item->public_key_len++;
        return WATTLE_ERR_KEY_LENGTH;
    default:
        return WATTLE_OK;
    }
}

static void batches_give_each_its_verdict(void **state) {
    (void)state;
    uint64_t seed = 5;
    for (size_t round = 0; round < (size_t)2 * BATCH; round++) {
        const size_t count = 1 + round / 2;
        wattle_batch_item items[BATCH];
        wattle_status expected[BATCH];
        wattle_status verdicts[BATCH];
        wattle_status overall = WATTLE_OK;
        for (size_t i = 0; i < count; i++) {
            const size_t set = count % 4 == 3 ? seeded_next(&seed) % 3 : count % 3;
            items[i] = samples[set][seeded_next(&seed) % KEYS].item;
            expected[i] = round % 2 == 0 ? WATTLE_OK : maybe_spoil(&items[i], &seed);
            overall = overall == WATTLE_OK ? expected[i] : overall;
        }
        assert_int_equal(wattle_verify_batch(verdicts, items, count), overall);
        assert_memory_equal(verdicts, expected, count * sizeof *verdicts);
    }
}

int main(void) {
    make_sample(&small, WATTLE_SLH_DSA_SHA2_128S, 9);
    for (size_t i = 0; i < (size_t)3 * KEYS; i++) {
        make_sample(&samples[i / KEYS][i % KEYS], quick_sets[i / KEYS], (uint8_t)i);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(changed_bytes), cmocka_unit_test(the_root_is_compared_from_end_to_end),
        cmocka_unit_test(other_options), cmocka_unit_test(wrong_lengths),
        cmocka_unit_test(batches_give_each_its_verdict)};
    return run_on_each_backend(tests);
}
