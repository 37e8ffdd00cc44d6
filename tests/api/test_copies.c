/* Copying and comparing keys, copying streams, signatures that come last, and encoded messages. */
#include "support/stateful.h"

#include <string.h>

static const wattle_scheme signers[] = {WATTLE_ML_DSA_44,  WATTLE_DILITHIUM_2,
                                        WATTLE_FALCON_512, WATTLE_HAETAE_2,
                                        WATTLE_HAWK_512,   WATTLE_SLH_DSA_SHA2_128F};
enum { SIGNERS = sizeof signers / sizeof *signers };
static const wattle_options allowed = {.flags = WATTLE_ALLOW_BROKEN};
static signed_note signature;

static void a_copy_has_the_parts_asked_for(void **state) {
    (void)state;
    for (size_t i = 0; i < SIGNERS; i++) {
        wattle_key *key = seeded_key(signers[i], 1);
        wattle_key *stranger = seeded_key(signers[i], 2);
        wattle_key *secret = NULL;
        wattle_key *public = NULL;
        wattle_key *refused = stranger;
        assert_ok(wattle_key_copy(&secret, key, WATTLE_KEY_SECRET));
        assert_ok(wattle_key_copy(&public, key, WATTLE_KEY_PUBLIC));
        assert_true(wattle_key_equal(key, secret, WATTLE_KEY_SECRET));
        assert_true(wattle_key_equal(key, public, WATTLE_KEY_PUBLIC));
        assert_false(wattle_key_equal(key, public, WATTLE_KEY_SECRET));
        assert_false(wattle_key_equal(key, stranger, WATTLE_KEY_PUBLIC));
        assert_false(wattle_key_equal(key, stranger, WATTLE_KEY_SEED));
        assert_false(wattle_key_equal(key, NULL, WATTLE_KEY_PUBLIC));
        assert_int_equal(wattle_key_copy(&refused, public, WATTLE_KEY_SECRET),
                         WATTLE_ERR_NO_SECRET);
        assert_null(refused);
        wattle_key_free(key);
        assert_ok(wattle_sign(signature.bytes, sizeof signature.bytes, &signature.len, secret, "m",
                              1, &allowed));
        assert_ok(wattle_verify(public, signature.bytes, signature.len, "m", 1, NULL));
        wattle_key_free(secret);
        wattle_key_free(public);
        wattle_key_free(stranger);
    }
}

static void the_same_bytes_in_two_schemes_are_two_keys(void **state) {
    (void)state;
    wattle_key *plain = seeded_key(WATTLE_FALCON_512, 1);
    wattle_key *padded = NULL;
    assert_ok(wattle_key_export(signature.bytes, sizeof signature.bytes, &signature.len, plain,
                                WATTLE_KEY_PUBLIC));
    assert_ok(wattle_key_import(&padded, WATTLE_FALCON_PADDED_512, WATTLE_KEY_PUBLIC,
                                signature.bytes, signature.len));
    assert_false(wattle_key_equal(plain, padded, WATTLE_KEY_PUBLIC));
    wattle_key_free(plain);
    wattle_key_free(padded);
}

static void a_stateful_key_gives_only_its_public_part(void **state) {
    (void)state;
    memory_store store = {0};
    wattle_key *key = new_key(&store, "HSS-SHA256-H5-W2/H5-W2");
    wattle_key *copy = NULL;
    wattle_key *generic = NULL;
    wattle_stream *stream = NULL;
    wattle_stream *second = NULL;
    assert_int_equal(wattle_key_copy(&copy, key, WATTLE_KEY_SECRET), WATTLE_ERR_STATEFUL);
    assert_ok(wattle_key_copy(&copy, key, WATTLE_KEY_PUBLIC));
    assert_ok(wattle_key_export(signature.bytes, sizeof signature.bytes, &signature.len, copy,
                                WATTLE_KEY_PUBLIC));
    assert_ok(
        wattle_key_import(&generic, WATTLE_HSS, WATTLE_KEY_PUBLIC, signature.bytes, signature.len));
    assert_true(wattle_key_equal(key, generic, WATTLE_KEY_PUBLIC));
    assert_int_equal(try_to_sign_note(&signature, copy), WATTLE_ERR_NO_SECRET);
    assert_ok(wattle_sign_begin(&stream, key, NULL));
    assert_int_equal(wattle_stream_copy(&second, stream), WATTLE_ERR_STREAM_COPY);
    wattle_stream_free(stream);
    wattle_key_free(copy);
    wattle_key_free(generic);
    discard_key(key, &store);
}

static void finish_signing(wattle_stream *stream, const wattle_key *key, const char *whole,
                           const wattle_options *options) {
    assert_ok(wattle_stream_update(stream, whole + 2, 2));
    if ((scheme_info(wattle_key_scheme(key)).abilities & WATTLE_TWO_PASS) != 0) {
        assert_ok(wattle_stream_rewind(stream));
        assert_ok(wattle_stream_update(stream, whole, 4));
    }
    assert_ok(wattle_sign_finish(stream, signature.bytes, sizeof signature.bytes, &signature.len));
    wattle_stream_free(stream);
    assert_ok(wattle_verify(key, signature.bytes, signature.len, whole, 4, options));
}

static void copies_of_a_stream_go_their_own_ways(void **state) {
    (void)state;
    for (size_t i = 0; i < SIGNERS; i++) {
        wattle_key *key = seeded_key(signers[i], 1);
        const bool has_context = (scheme_info(signers[i]).abilities & WATTLE_CAN_CONTEXT) != 0;
        const wattle_options options = {
            .flags = WATTLE_ALLOW_BROKEN, .context = "c", .context_len = has_context};
        wattle_stream *stream = NULL;
        wattle_stream *copy = NULL;
        assert_ok(wattle_sign_begin(&stream, key, &options));
        assert_ok(wattle_stream_update(stream, "ab", 2));
        const bool has_salt = signers[i] == WATTLE_FALCON_512;
        assert_int_equal(wattle_stream_copy(&copy, stream),
                         has_salt ? WATTLE_ERR_STREAM_COPY : WATTLE_OK);
        finish_signing(stream, key, "abcd", &options);
        if (!has_salt) {
            finish_signing(copy, key, "abef", &options);
        }

        assert_ok(wattle_verify_begin(&stream, key, signature.bytes, signature.len, &options));
        assert_ok(wattle_stream_update(stream, "ab", 2));
        assert_ok(wattle_stream_copy(&copy, stream));
        assert_int_equal(wattle_verify_finish(stream), WATTLE_ERR_SIGNATURE);
        wattle_stream *late = NULL;
        assert_int_equal(wattle_stream_copy(&late, stream), WATTLE_ERR_STREAM);
        wattle_stream_free(stream);
        assert_ok(wattle_stream_update(copy, has_salt ? "cd" : "ef", 2));
        assert_ok(wattle_verify_finish(copy));
        wattle_stream_free(copy);
        wattle_key_free(key);
    }
}

static wattle_status verify_last(const wattle_key *key, const char *message,
                                 const wattle_options *options) {
    wattle_stream *stream = NULL;
    wattle_status status = wattle_verify_begin_unsigned(&stream, key, options);
    if (status == WATTLE_OK) {
        feed_in_pieces(stream, (wattle_bytes){message, strlen(message)});
        assert_int_equal(wattle_verify_finish(stream), WATTLE_ERR_STREAM);
        status = wattle_verify_finish_with(stream, signature.bytes, signature.len);
    }
    wattle_stream_free(stream);
    return status;
}

static void a_signature_may_come_last(void **state) {
    (void)state;
    for (size_t i = 0; i < SIGNERS; i++) {
        wattle_key *key = seeded_key(signers[i], 1);
        const bool salt_first =
            signers[i] == WATTLE_FALCON_512 || signers[i] == WATTLE_SLH_DSA_SHA2_128F;
        assert_ok(wattle_sign(signature.bytes, sizeof signature.bytes, &signature.len, key, "hello",
                              5, &allowed));
        assert_int_equal(verify_last(key, "hello", NULL),
                         salt_first ? WATTLE_ERR_OPERATION : WATTLE_OK);
        assert_int_equal(verify_last(key, "jello", NULL),
                         salt_first ? WATTLE_ERR_OPERATION : WATTLE_ERR_SIGNATURE);
        if ((scheme_info(signers[i]).abilities & WATTLE_CAN_PREHASH) != 0) {
            const wattle_options hashed = {.prehash = WATTLE_SHA2_256};
            assert_ok(wattle_sign(signature.bytes, sizeof signature.bytes, &signature.len, key,
                                  "hello", 5, &hashed));
            assert_ok(verify_last(key, "hello", &hashed));
            signature.len--;
            assert_int_equal(verify_last(key, "hello", &hashed), WATTLE_ERR_SIGNATURE);
        }
        wattle_key_free(key);
    }
}

static void an_encoded_message_holds_its_context(void **state) {
    (void)state;
    const wattle_options context = {.context = "ctx", .context_len = 3};
    const wattle_options encoded = {.flags = WATTLE_MESSAGE_IS_ENCODED};
    const wattle_options both = {
        .flags = WATTLE_MESSAGE_IS_ENCODED, .context = "ctx", .context_len = 3};
    for (size_t i = 0; i < SIGNERS; i++) {
        wattle_key *key = seeded_key(signers[i], 1);
        if (signers[i] == WATTLE_ML_DSA_44 || signers[i] == WATTLE_SLH_DSA_SHA2_128F) {
            assert_ok(wattle_sign(signature.bytes, sizeof signature.bytes, &signature.len, key,
                                  "\0\3ctxm", 6, &encoded));
            assert_ok(wattle_verify(key, signature.bytes, signature.len, "m", 1, &context));
            assert_ok(wattle_verify(key, signature.bytes, signature.len, "\0\3ctxm", 6, &encoded));
        } else {
            assert_int_equal(wattle_verify(key, signature.bytes, 1, "m", 1, &encoded),
                             WATTLE_ERR_OPTION);
        }
        assert_int_equal(wattle_verify(key, signature.bytes, 1, "m", 1, &both), WATTLE_ERR_OPTION);
        wattle_key_free(key);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(an_encoded_message_holds_its_context),
                                       cmocka_unit_test(a_copy_has_the_parts_asked_for),
                                       cmocka_unit_test(the_same_bytes_in_two_schemes_are_two_keys),
                                       cmocka_unit_test(a_stateful_key_gives_only_its_public_part),
                                       cmocka_unit_test(copies_of_a_stream_go_their_own_ways),
                                       cmocka_unit_test(a_signature_may_come_last)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
