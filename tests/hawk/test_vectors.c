/* The published records, by every route that the library offers. */
#include "support/support.h"

#include "schemes/hawk/hawk.h"

enum { RAW, IMPORTED, PREPARED, STREAM, PREPARED_STREAM, ROUTES, MAX_SIGNATURE = 1221 };

static wattle_status sign_by(int route, uint8_t *signature, size_t *len, record *r,
                             const wattle_key *key, const wattle_options *options) {
    const wattle_bytes message = record_bytes(r, "msg");
    if (route == RAW) {
        const wattle_bytes sk = record_bytes(r, "sk");
        return wattle_sign_raw(signature, MAX_SIGNATURE, len, record_scheme(r), sk.data, sk.len,
                               message.data, message.len, options);
    }
    if (route < STREAM) {
        return wattle_sign(signature, MAX_SIGNATURE, len, key, message.data, message.len, options);
    }
    wattle_stream *stream = NULL;
    assert_ok(wattle_sign_begin(&stream, key, options));
    feed_in_pieces(stream, message);
    const wattle_status status = wattle_sign_finish(stream, signature, MAX_SIGNATURE, len);
    wattle_stream_free(stream);
    return status;
}

static wattle_status verify_by(int route, record *r, const wattle_key *key, wattle_bytes message) {
    const wattle_bytes signature = record_bytes(r, "sig");
    if (route == RAW) {
        const wattle_bytes pk = record_bytes(r, "pk");
        return wattle_verify_raw(record_scheme(r), pk.data, pk.len, signature.data, signature.len,
                                 message.data, message.len, NULL);
    }
    if (route < STREAM) {
        return wattle_verify(key, signature.data, signature.len, message.data, message.len, NULL);
    }
    wattle_stream *stream = NULL;
    assert_ok(wattle_verify_begin(&stream, key, signature.data, signature.len, NULL));
    feed_in_pieces(stream, message);
    const wattle_status verdict = wattle_verify_finish(stream);
    wattle_stream_free(stream);
    return verdict;
}

static void check_keygen(record *r) {
    wattle_key *key = record_key(r, "kgseed", WATTLE_KEY_SEED);
    assert_record_key(r, "pk", key, WATTLE_KEY_PUBLIC);
    assert_record_key(r, "sk", key, WATTLE_KEY_SECRET);
    wattle_key_free(key);
}

static void check_signing(record *r) {
    wattle_key *key = record_key(r, "sk", WATTLE_KEY_SECRET);
    assert_record_key(r, "pk", key, WATTLE_KEY_PUBLIC);
    wattle_key *prepared = NULL;
    assert_ok(wattle_key_prepare(&prepared, key));
    for (int route = 0; route < ROUTES; route++) {
        wattle_bytes random = record_bytes(r, "sign_random");
        const wattle_options options = {
            .flags = WATTLE_ALLOW_BROKEN, .random = fixed_random, .random_state = &random};
        uint8_t signature[MAX_SIGNATURE];
        size_t len = 0;
        assert_ok(sign_by(route, signature, &len, r, route % 2 == 0 ? prepared : key, &options));
        assert_record_equal(r, "sig", signature, len);
        assert_int_equal(random.len, 0);
    }
    wattle_key_free(key);
    wattle_key_free(prepared);
}

static void check_verifying(record *r) {
    wattle_key *key = record_key(r, "pk", WATTLE_KEY_PUBLIC);
    wattle_key *prepared = NULL;
    assert_ok(wattle_key_prepare(&prepared, key));
    const wattle_bytes message = record_bytes(r, "msg");
    for (int route = 0; route < ROUTES; route++) {
        const wattle_key *used = route % 2 == 0 ? prepared : key;
        assert_ok(verify_by(route, r, used, message));
        assert_int_equal(verify_by(route, r, used, (wattle_bytes){message.data, message.len - 1}),
                         WATTLE_ERR_SIGNATURE);
    }
    wattle_key_free(key);
    wattle_key_free(prepared);
}

static void keygen(void **state) {
    (void)state;
    assert_int_equal(wt_hawk_current()->backend, portable_or_avx2());
    for_each_record("hawk/kat.txt", check_keygen);
}

static void signing(void **state) {
    (void)state;
    for_each_record("hawk/kat.txt", check_signing);
}

static void verifying(void **state) {
    (void)state;
    for_each_record("hawk/kat.txt", check_verifying);
}

int main(void) {
    require_vectors();
    const struct CMUnitTest tests[] = {cmocka_unit_test(keygen), cmocka_unit_test(signing),
                                       cmocka_unit_test(verifying)};
    return run_on_each_backend(tests);
}
