/* Messages in pieces, and the two passes of pure signing. */
#include "slhdsa/fixtures.h"

enum { MESSAGE_LEN = 5000 };

static uint8_t message[MESSAGE_LEN + 1];
static uint8_t streamed[LARGEST_SIGNATURE];
static uint64_t seed = 6;

static void feed(wattle_stream *stream, size_t len) {
    for (size_t done = 0; done < len;) {
        const uint64_t bound = seeded_next(&seed) % 4 == 0 ? 2000 : 150;
        size_t piece = seeded_next(&seed) % bound;
        piece = piece < len - done ? piece : len - done;
        assert_ok(wattle_stream_update(stream, message + done, piece));
        done += piece;
    }
}

static wattle_status verify_in_pieces(const wattle_key *key, size_t len,
                                      const wattle_options *options) {
    wattle_stream *stream = NULL;
    assert_ok(wattle_verify_begin(&stream, key, streamed, wattle_signature_size(key), options));
    feed(stream, len);
    const wattle_status status = wattle_verify_finish(stream);
    wattle_stream_free(stream);
    return status;
}

static void check_against_one_call(const wattle_key *key, size_t len, wattle_options options) {
    /* The same n bytes for each of the two signatures, and no more. */
    const wattle_bytes hedge = {message, describe(wattle_key_scheme(key)).seed_size / 3};
    wattle_bytes left = hedge;
    if (options.flags == 0) {
        options.random = fixed_random;
        options.random_state = &left;
    }
    uint8_t *whole = signature_of(key, message, len, &options);
    left = hedge;

    wattle_stream *stream = NULL;
    size_t signature_len = 0;
    assert_ok(wattle_sign_begin(&stream, key, &options));
    feed(stream, len);
    if (options.prehash == WATTLE_HASH_NONE) {
        assert_ok(wattle_stream_rewind(stream));
        feed(stream, len);
    }
    assert_ok(wattle_sign_finish(stream, streamed, sizeof streamed, &signature_len));
    wattle_stream_free(stream);
    assert_int_equal(signature_len, wattle_signature_size(key));
    assert_memory_equal(streamed, whole, signature_len);
    assert_ok(verify_in_pieces(key, len, &options));
    assert_int_equal(verify_in_pieces(key, len + 1, &options), WATTLE_ERR_SIGNATURE);
    free(whole);
}

static void streams_agree_with_one_call(void **state) {
    (void)state;
    for (size_t set = 0; set < 3; set++) {
        wattle_key *key = counted_key(quick_sets[set], 4);
        check_against_one_call(key, 0, (wattle_options){.flags = WATTLE_DETERMINISTIC});
        check_against_one_call(key, MESSAGE_LEN,
                               (wattle_options){.context = message, .context_len = 255});
        check_against_one_call(key, MESSAGE_LEN, (wattle_options){.prehash = WATTLE_SHAKE_256});
        wattle_key_free(key);
    }
}

/* The second pass has `len` bytes, after `change` is xored into the one at `at`. */
static void assert_no_signature(const wattle_key *key, size_t len, size_t at, uint8_t change) {
    const wattle_options options = {.flags = at % 2 == 0 ? WATTLE_DETERMINISTIC : 0};
    wattle_stream *stream = NULL;
    assert_ok(wattle_sign_begin(&stream, key, &options));
    feed(stream, MESSAGE_LEN);
    assert_ok(wattle_stream_rewind(stream));
    message[at] ^= change;
    feed(stream, len);
    message[at] ^= change;
    size_t signature_len = 1;
    memset(streamed, 1, sizeof streamed);
    assert_int_equal(wattle_sign_finish(stream, streamed, sizeof streamed, &signature_len),
                     WATTLE_ERR_MESSAGE_CHANGED);
    assert_int_equal(signature_len, 0);
    assert_wiped(streamed, sizeof streamed);
    assert_int_equal(wattle_stream_update(stream, message, 1), WATTLE_ERR_STREAM);
    assert_int_equal(wattle_sign_finish(stream, streamed, sizeof streamed, &signature_len),
                     WATTLE_ERR_STREAM);
    wattle_stream_free(stream);
}

static void a_changed_message_gets_no_signature(void **state) {
    (void)state;
    for (size_t set = 0; set < 3; set++) {
        wattle_key *key = counted_key(quick_sets[set], 5);
        for (size_t at = 0; at < MESSAGE_LEN; at += 61) {
            assert_no_signature(key, MESSAGE_LEN, at, 1);
        }
        assert_no_signature(key, MESSAGE_LEN, MESSAGE_LEN - 1, 0x80);
        assert_no_signature(key, MESSAGE_LEN - 1, 0, 0);
        assert_no_signature(key, MESSAGE_LEN + 1, 1, 0);
        assert_no_signature(key, 0, 0, 0);
        wattle_key_free(key);
    }
}

static void there_are_exactly_two_passes(void **state) {
    (void)state;
    wattle_key *key = counted_key(WATTLE_SLH_DSA_SHA2_128F, 6);
    wattle_stream *stream = NULL;
    size_t len = 0;
    assert_true(describe(WATTLE_SLH_DSA_SHA2_128F).abilities & WATTLE_TWO_PASS);
    assert_ok(wattle_sign_begin(&stream, key, NULL));
    feed(stream, 10);
    assert_int_equal(wattle_sign_finish(stream, streamed, sizeof streamed, &len),
                     WATTLE_ERR_STREAM);
    assert_ok(wattle_stream_rewind(stream));
    assert_int_equal(wattle_stream_rewind(stream), WATTLE_ERR_STREAM);
    feed(stream, 10);
    assert_ok(wattle_sign_finish(stream, streamed, sizeof streamed, &len));
    assert_ok(wattle_verify(key, streamed, len, message, 10, NULL));
    wattle_stream_free(stream);
    wattle_key_free(key);
}

int main(void) {
    seeded_fill(&seed, message, sizeof message);
    const struct CMUnitTest tests[] = {cmocka_unit_test(streams_agree_with_one_call),
                                       cmocka_unit_test(a_changed_message_gets_no_signature),
                                       cmocka_unit_test(there_are_exactly_two_passes)};
    return run_on_each_backend(tests);
}
