/* The HAETAE records, through raw bytes, keys, prepared keys and streams. */
#include "haetae/sets.h"

enum { RAW, KEY, PREPARED, STREAM, PREPARED_STREAM, ROUTES };

static wattle_options options_of(record *r) {
    const wattle_bytes context = record_bytes(r, "ctx");
    return (wattle_options){.context = context.data, .context_len = context.len};
}

static wattle_key *key_for(record *r, int route, const char *field, wattle_key_part part) {
    wattle_key *key = record_key(r, field, part);
    if (route == PREPARED || route == PREPARED_STREAM) {
        wattle_key *plain = key;
        assert_ok(wattle_key_prepare(&key, plain));
        wattle_key_free(plain);
    }
    return key;
}

static void check_keys(record *r) {
    wattle_bytes random = record_bytes(r, "seed");
    const wattle_options options = {.random = fixed_random, .random_state = &random};
    const wattle_scheme_info info = scheme_info(record_scheme(r));
    uint8_t pk[MAX_PUBLIC];
    uint8_t sk[MAX_SECRET];
    assert_ok(wattle_key_generate_raw(pk, sizeof pk, sk, sizeof sk, record_scheme(r), &options));
    assert_record_equal(r, "pk", pk, info.public_key_size);
    assert_record_equal(r, "sk", sk, info.secret_key_size);
    wattle_key *key = record_key(r, "sk", WATTLE_KEY_SECRET);
    assert_record_key(r, "pk", key, WATTLE_KEY_PUBLIC);
    wattle_key_free(key);
}

static void check_signing(record *r) {
    const wattle_bytes message = record_bytes(r, "msg");
    const wattle_bytes sk = record_bytes(r, "sk");
    for (int route = 0; route < ROUTES; route++) {
        wattle_bytes random = record_bytes(r, "rnd");
        wattle_options options = options_of(r);
        options.random = fixed_random;
        options.random_state = &random;
        wattle_key *key = key_for(r, route, "sk", WATTLE_KEY_SECRET);
        uint8_t signature[MAX_SIGNATURE];
        size_t len = 0;
        memset(signature, 0xff, sizeof signature);
        if (route == RAW) {
            assert_ok(wattle_sign_raw(signature, sizeof signature, &len, record_scheme(r), sk.data,
                                      sk.len, message.data, message.len, &options));
        } else if (route < STREAM) {
            assert_ok(wattle_sign(signature, sizeof signature, &len, key, message.data, message.len,
                                  &options));
        } else {
            wattle_stream *stream = NULL;
            assert_ok(wattle_sign_begin(&stream, key, &options));
            feed_in_pieces(stream, message);
            assert_ok(wattle_sign_finish(stream, signature, sizeof signature, &len));
            wattle_stream_free(stream);
        }
        assert_record_equal(r, "sig", signature, len);
        wattle_key_free(key);
    }
}

static wattle_status verify_by(record *r, int route, const wattle_key *key, wattle_bytes message) {
    const wattle_options options = options_of(r);
    const wattle_bytes pk = record_bytes(r, "pk");
    const wattle_bytes sig = record_bytes(r, "sig");
    if (route == RAW) {
        return wattle_verify_raw(record_scheme(r), pk.data, pk.len, sig.data, sig.len, message.data,
                                 message.len, &options);
    }
    if (route < STREAM) {
        return wattle_verify(key, sig.data, sig.len, message.data, message.len, &options);
    }
    wattle_stream *stream = NULL;
    assert_ok(wattle_verify_begin(&stream, key, sig.data, sig.len, &options));
    feed_in_pieces(stream, message);
    const wattle_status verdict = wattle_verify_finish(stream);
    wattle_stream_free(stream);
    return verdict;
}

static void check_verifying(record *r) {
    const wattle_bytes message = record_bytes(r, "msg");
    for (int route = 0; route < ROUTES; route++) {
        wattle_key *key = key_for(r, route, "pk", WATTLE_KEY_PUBLIC);
        assert_ok(verify_by(r, route, key, message));
        assert_int_equal(verify_by(r, route, key, (wattle_bytes){message.data, message.len - 1}),
                         WATTLE_ERR_SIGNATURE);
        wattle_key_free(key);
    }
}

static void release_1_2_0_is_reproduced(void **state) {
    (void)state;
    assert_int_equal(for_each_record("haetae/kat-v1.2.0.txt", check_keys), 30);
    for_each_record("haetae/kat-v1.2.0.txt", check_signing);
    for_each_record("haetae/kat-v1.2.0.txt", check_verifying);
}

/* Its signatures come from an earlier sampler, so they can only be verified. */
static void release_1_1_2_verifies(void **state) {
    (void)state;
    assert_int_equal(for_each_record("haetae/kat-v1.1.2.txt", check_keys), 30);
    for_each_record("haetae/kat-v1.1.2.txt", check_verifying);
}

int main(void) {
    require_vectors();
    const struct CMUnitTest tests[] = {cmocka_unit_test(release_1_2_0_is_reproduced),
                                       cmocka_unit_test(release_1_1_2_verifies)};
    return run_on_each_backend(tests);
}
