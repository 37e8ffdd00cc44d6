/* Options, streams and batches. */
#include "support/support.h"

#include <string.h>

enum { MAX_SIGNATURE = 4627 };

static void hedged_unless_asked(void **state) {
    (void)state;
    wattle_key *key = seeded_key(WATTLE_ML_DSA_44, 1);
    for (uint32_t flags = 0; flags <= WATTLE_DETERMINISTIC; flags++) {
        uint8_t signatures[2][MAX_SIGNATURE];
        size_t len = 0;
        for (size_t i = 0; i < 2; i++) {
            assert_ok(wattle_sign(signatures[i], MAX_SIGNATURE, &len, key, "text", 4,
                                  &(wattle_options){.flags = flags}));
        }
        assert_int_equal(memcmp(signatures[0], signatures[1], len) == 0, flags);
    }
    wattle_key_free(key);
}

static void a_signature_holds_only_under_its_own_options(void **state) {
    (void)state;
    const wattle_options all[] = {{0},
                                  {.context = "a", .context_len = 1},
                                  {.context = "b", .context_len = 1},
                                  {.prehash = WATTLE_SHA2_256},
                                  {.prehash = WATTLE_SHA3_256}};
    wattle_key *key = seeded_key(WATTLE_ML_DSA_44, 1);
    for (size_t i = 0; i < 5; i++) {
        uint8_t signature[MAX_SIGNATURE];
        size_t len = 0;
        assert_ok(wattle_sign(signature, sizeof signature, &len, key, "text", 4, &all[i]));
        for (size_t j = 0; j < 5; j++) {
            assert_int_equal(wattle_verify(key, signature, len, "text", 4, &all[j]),
                             i == j ? WATTLE_OK : WATTLE_ERR_SIGNATURE);
        }
    }
    wattle_key_free(key);
}

static void bad_options_are_errors(void **state) {
    (void)state;
    static const uint8_t text[256];
    const struct {
        wattle_options options;
        wattle_status status;
    } cases[] = {
        {{.context = text, .context_len = 256}, WATTLE_ERR_CONTEXT_LENGTH},
        {{.context_len = 1}, WATTLE_ERR_ARGUMENT},
        {{.prehash = (wattle_hash_id)13}, WATTLE_ERR_HASH},
        {{.flags = 0x80000000}, WATTLE_ERR_OPTION},
        {{.reserved = {text}}, WATTLE_ERR_OPTION},
        {{.flags = WATTLE_MESSAGE_IS_DIGEST}, WATTLE_ERR_OPTION},
        {{.flags = WATTLE_MESSAGE_IS_MU, .prehash = WATTLE_SHA2_512}, WATTLE_ERR_OPTION},
        {{.flags = WATTLE_MESSAGE_IS_MU, .context = text, .context_len = 1}, WATTLE_ERR_OPTION},
        {{.flags = WATTLE_MESSAGE_IS_MU}, WATTLE_ERR_MESSAGE_LENGTH},
        {{.flags = WATTLE_MESSAGE_IS_DIGEST, .prehash = WATTLE_SHA2_256},
         WATTLE_ERR_MESSAGE_LENGTH},
    };
    wattle_key *key = seeded_key(WATTLE_ML_DSA_44, 1);
    uint8_t bytes[MAX_SIGNATURE];
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        const wattle_options *options = &cases[i].options;
        size_t len = 0;
        assert_int_equal(wattle_sign(bytes, sizeof bytes, &len, key, text, 33, options),
                         cases[i].status);
        assert_int_equal(wattle_verify(key, bytes, 2420, text, 33, options), cases[i].status);
        wattle_stream *stream = NULL;
        wattle_status status = wattle_sign_begin(&stream, key, options);
        status = status == WATTLE_OK ? wattle_stream_update(stream, text, 33) : status;
        status =
            status == WATTLE_OK ? wattle_sign_finish(stream, bytes, sizeof bytes, &len) : status;
        assert_int_equal(status, cases[i].status);
        wattle_stream_free(stream);
    }
    wattle_key_free(key);

    const wattle_options context = {.context = "a", .context_len = 1};
    uint8_t secret[32];
    assert_int_equal(wattle_key_generate(&key, WATTLE_ML_DSA_44, &context), WATTLE_ERR_OPTION);
    key = seeded_key(WATTLE_ML_KEM_512, 1);
    assert_int_equal(wattle_encap(bytes, sizeof bytes, secret, 32, key, &context),
                     WATTLE_ERR_OPTION);
    wattle_key_free(key);
}

static void a_stream_finishes_once(void **state) {
    (void)state;
    wattle_key *key = seeded_key(WATTLE_ML_DSA_65, 1);
    char context[] = "context";
    const wattle_options options = {
        .context = context, .context_len = 7, .prehash = WATTLE_SHA2_512};
    const size_t size = wattle_stream_memory_size(WATTLE_ML_DSA_65);
    uint8_t *memory = test_malloc(size + 1);
    uint8_t signature[MAX_SIGNATURE];
    uint8_t again[MAX_SIGNATURE];
    size_t len = 0;
    size_t no_len = 0;
    wattle_stream *stream = NULL;
    assert_int_equal(wattle_sign_begin_in(&stream, memory + 1, size - 1, key, &options),
                     WATTLE_ERR_BUFFER);
    assert_ok(wattle_sign_begin_in(&stream, memory + 1, size, key, &options));
    context[0] = 'X';
    assert_ok(wattle_stream_update(stream, "text", 4));
    assert_int_equal(wattle_stream_rewind(stream), WATTLE_ERR_STREAM);
    assert_int_equal(wattle_verify_finish(stream), WATTLE_ERR_STREAM);
    assert_int_equal(wattle_sign_finish(stream, signature, 3308, &len), WATTLE_ERR_BUFFER);
    assert_ok(wattle_sign_finish(stream, signature, 3309, &len));
    assert_int_equal(wattle_sign_finish(stream, again, sizeof again, &no_len), WATTLE_ERR_STREAM);
    assert_int_equal(wattle_stream_update(stream, "more", 4), WATTLE_ERR_STREAM);
    wattle_stream_free(stream);
    assert_true(all_zero(memory + 1, size));
    context[0] = 'c';

    assert_ok(wattle_verify_begin_in(&stream, memory, size, key, signature, len, &options));
    assert_ok(wattle_stream_update(stream, "text", 4));
    assert_ok(wattle_verify_finish(stream));
    assert_int_equal(wattle_verify_finish(stream), WATTLE_ERR_STREAM);

    /* A failed update must not leave a verdict on the part before it. */
    assert_ok(wattle_verify_begin_in(&stream, memory, size, key, signature, len, &options));
    assert_ok(wattle_stream_update(stream, "text", 4));
    assert_int_equal(wattle_stream_update(stream, NULL, 4), WATTLE_ERR_ARGUMENT);
    assert_int_equal(wattle_verify_finish(stream), WATTLE_ERR_STREAM);
    test_free(memory);
    wattle_key_free(key);
}

enum { BATCH = 150, MAX_MESSAGE = 600 };

typedef struct entry {
    wattle_key *key;
    wattle_options options;
    uint8_t public_key[2592];
    uint8_t message[MAX_MESSAGE];
    uint8_t signature[MAX_SIGNATURE];
} entry;

/* A random mixture of schemes, forms of key and options. Returns the verdict that it must get. */
static wattle_status make_item(wattle_batch_item *item, entry *made, uint64_t *seed) {
    static const wattle_scheme schemes[] = {WATTLE_ML_DSA_44, WATTLE_ML_DSA_65, WATTLE_ML_DSA_87};
    const wattle_scheme scheme = schemes[seeded_next(seed) % 3];
    wattle_key *key = seeded_key(scheme, seeded_next(seed));
    assert_ok(wattle_key_prepare(&made->key, key));
    wattle_key_free(key);
    seeded_fill(seed, made->message, MAX_MESSAGE);
    const wattle_options kinds[] = {{0},
                                    {.context = made->message, .context_len = 255},
                                    {.prehash = WATTLE_SHAKE_256},
                                    {.flags = WATTLE_MESSAGE_IS_MU}};
    const size_t kind = seeded_next(seed) % 4;
    made->options = kinds[kind];
    *item = (wattle_batch_item){.signature = made->signature,
                                .message = made->message,
                                .message_len = kind == 3 ? 64 : 1 + seeded_next(seed) % MAX_MESSAGE,
                                .options = &made->options};
    assert_ok(wattle_sign(made->signature, MAX_SIGNATURE, &item->signature_len, made->key,
                          item->message, item->message_len, item->options));
    if (seeded_next(seed) % 3 == 0) {
        item->key = made->key;
    } else {
        item->scheme = scheme;
        item->public_key = made->public_key;
        assert_ok(wattle_key_export(made->public_key, sizeof made->public_key,
                                    &item->public_key_len, made->key, WATTLE_KEY_PUBLIC));
    }
    switch (seeded_next(seed) % 12) {
    case 0:
        made->signature[seeded_next(seed) % item->signature_len] ^= 4;
        return WATTLE_ERR_SIGNATURE;
    case 1:
        made->message[item->message_len - 1] ^= 1;
        return WATTLE_ERR_SIGNATURE;
    case 2:
        item->signature_len--;
        return WATTLE_ERR_SIGNATURE;
    case 3:
        item->public_key_len -= item->key == NULL;
        return item->key == NULL ? WATTLE_ERR_KEY_LENGTH : WATTLE_OK;
    default:
        return WATTLE_OK;
    }
}

static void a_batch_has_one_verdict_for_each_signature(void **state) {
    (void)state;
    static entry entries[BATCH];
    wattle_batch_item items[BATCH];
    wattle_status expected[BATCH];
    uint64_t seed = 1;
    for (size_t i = 0; i < BATCH; i++) {
        expected[i] = make_item(&items[i], &entries[i], &seed);
    }
    for (size_t count = 0; count <= BATCH; count += 1 + count / 2) {
        const size_t start = BATCH - count;
        wattle_status verdicts[BATCH];
        wattle_status first_failure = WATTLE_OK;
        const wattle_status overall = wattle_verify_batch(verdicts, items + start, count);
        for (size_t i = count; i-- > 0;) {
            assert_int_equal(verdicts[i], expected[start + i]);
            first_failure = verdicts[i] != WATTLE_OK ? verdicts[i] : first_failure;
        }
        assert_int_equal(overall, first_failure);
    }
    for (size_t i = 0; i < BATCH; i++) {
        wattle_key_free(entries[i].key);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hedged_unless_asked),
        cmocka_unit_test(a_signature_holds_only_under_its_own_options),
        cmocka_unit_test(bad_options_are_errors), cmocka_unit_test(a_stream_finishes_once),
        cmocka_unit_test(a_batch_has_one_verdict_for_each_signature)};
    return run_on_each_backend(tests);
}
