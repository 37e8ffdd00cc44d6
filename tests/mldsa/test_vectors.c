/* The ML-DSA and Dilithium records, through raw bytes, keys, prepared keys and streams. */
#include "support/support.h"

#include <string.h>

enum { MAX_PUBLIC = 2592, MAX_SECRET = 4896, MAX_SIGNATURE = 4627 };

static void check_keygen(record *r) {
    wattle_bytes random = record_bytes(r, "seed");
    const wattle_options options = {.random = fixed_random, .random_state = &random};
    uint8_t pk[MAX_PUBLIC];
    uint8_t sk[MAX_SECRET];
    wattle_scheme_info info;
    assert_ok(wattle_scheme_describe(&info, record_scheme(r)));
    assert_ok(wattle_key_generate_raw(pk, sizeof pk, sk, sizeof sk, record_scheme(r), &options));
    assert_record_equal(r, "pk", pk, info.public_key_size);
    assert_record_equal(r, "sk", sk, info.secret_key_size);

    wattle_key *key = record_key(r, "seed", WATTLE_KEY_SEED);
    assert_record_key(r, "sk", key, WATTLE_KEY_SECRET);
    wattle_key_free(key);
    key = record_key(r, "sk", WATTLE_KEY_SECRET);
    assert_record_key(r, "pk", key, WATTLE_KEY_PUBLIC);
    wattle_key_free(key);
}

/* The public interface has no internal mode, so the test forms mu = H(H(pk) || M') itself. */
static void internal_mu(uint8_t *mu, const wattle_key *key, wattle_bytes message) {
    uint8_t pk[MAX_PUBLIC];
    size_t pk_len = 0;
    wattle_hasher hasher;
    assert_ok(wattle_key_export(pk, sizeof pk, &pk_len, key, WATTLE_KEY_PUBLIC));
    assert_ok(wattle_hash(mu, WATTLE_MU_SIZE, WATTLE_SHAKE_256, pk, pk_len));
    assert_ok(wattle_hasher_begin(&hasher, WATTLE_SHAKE_256));
    assert_ok(wattle_hasher_update(&hasher, mu, WATTLE_MU_SIZE));
    assert_ok(wattle_hasher_update(&hasher, message.data, message.len));
    assert_ok(wattle_hasher_finish(&hasher, mu, WATTLE_MU_SIZE));
}

typedef struct form {
    wattle_bytes message;
    wattle_options options;
} form;

/* Every way of giving the record's message. */
static size_t forms_of(form forms[3], uint8_t *mu, record *r, const wattle_key *key) {
    size_t count = 0;
    if (record_is(r, "mode", "mu")) {
        memcpy(mu, record_bytes(r, "mu").data, WATTLE_MU_SIZE);
    } else if (record_is(r, "mode", "internal")) {
        internal_mu(mu, key, record_bytes(r, "msg"));
    } else {
        const wattle_bytes context = record_bytes(r, "ctx");
        form whole = {record_bytes(r, "msg"),
                      {.context = context.data, .context_len = context.len}};
        if (record_is(r, "mode", "prehash")) {
            assert_ok(wattle_hash_find(&whole.options.prehash, record_text(r, "hash")));
            /* The vectors pair every set with every hash, however weak. */
            whole.options.flags = WATTLE_ALLOW_BROKEN;
            forms[count] = (form){record_bytes(r, "digest"), whole.options};
            forms[count++].options.flags |= WATTLE_MESSAGE_IS_DIGEST;
        }
        forms[count++] = whole;
        assert_ok(wattle_compute_mu(mu, WATTLE_MU_SIZE, key, whole.message.data, whole.message.len,
                                    &whole.options));
    }
    forms[count++] = (form){{mu, WATTLE_MU_SIZE}, {.flags = WATTLE_MESSAGE_IS_MU}};
    return count;
}

enum { RAW, PREPARED, STREAM, ROUTES };

static void sign_by(int route, record *r, const wattle_key *key, const wattle_key *prepared,
                    form given) {
    wattle_bytes random = {0};
    if (!record_has(r, "rnd") || record_is(r, "variant", "deterministic")) {
        given.options.flags |= WATTLE_DETERMINISTIC;
    } else {
        random = record_bytes(r, "rnd");
        given.options.random = fixed_random;
        given.options.random_state = &random;
    }
    uint8_t signature[MAX_SIGNATURE];
    size_t len = 0;
    if (route == RAW) {
        uint8_t sk[MAX_SECRET];
        size_t sk_len = 0;
        assert_ok(wattle_key_export(sk, sizeof sk, &sk_len, key, WATTLE_KEY_SECRET));
        assert_ok(wattle_sign_raw(signature, sizeof signature, &len, record_scheme(r), sk, sk_len,
                                  given.message.data, given.message.len, &given.options));
    } else if (route == PREPARED) {
        assert_ok(wattle_sign(signature, sizeof signature, &len, prepared, given.message.data,
                              given.message.len, &given.options));
    } else {
        wattle_stream *stream = NULL;
        assert_ok(wattle_sign_begin(&stream, key, &given.options));
        feed_in_pieces(stream, given.message);
        assert_ok(wattle_sign_finish(stream, signature, sizeof signature, &len));
        wattle_stream_free(stream);
    }
    assert_record_equal(r, "sig", signature, len);
}

static void verify_by(int route, record *r, const wattle_key *key, const wattle_key *prepared,
                      form given) {
    const wattle_bytes pk = record_bytes(r, "pk");
    const wattle_bytes signature = record_bytes(r, "sig");
    wattle_status verdict = WATTLE_OK;
    if (route == RAW) {
        verdict =
            wattle_verify_raw(record_scheme(r), pk.data, pk.len, signature.data, signature.len,
                              given.message.data, given.message.len, &given.options);
    } else if (route == PREPARED) {
        verdict = wattle_verify(prepared, signature.data, signature.len, given.message.data,
                                given.message.len, &given.options);
    } else {
        wattle_stream *stream = NULL;
        assert_ok(wattle_verify_begin(&stream, key, signature.data, signature.len, &given.options));
        feed_in_pieces(stream, given.message);
        verdict = wattle_verify_finish(stream);
        wattle_stream_free(stream);
    }
    const bool gives_digest = (given.options.flags & WATTLE_MESSAGE_IS_DIGEST) != 0;
    if (route == RAW && (gives_digest || (given.options.flags == 0 && !given.options.prehash))) {
        assert_int_equal(boot_verdict(wattle_boot_begin_mldsa, record_scheme(r), pk, signature,
                                      given.message, &given.options),
                         verdict);
    }
    assert_int_equal(verdict, record_is(r, "result", "invalid") ? WATTLE_ERR_SIGNATURE : WATTLE_OK);
}

static void check_signature(record *r) {
    const bool signing = !record_has(r, "result");
    wattle_key *key = !signing              ? record_key(r, "pk", WATTLE_KEY_PUBLIC)
                      : record_has(r, "sk") ? record_key(r, "sk", WATTLE_KEY_SECRET)
                                            : record_key(r, "seed", WATTLE_KEY_SEED);
    wattle_key *prepared = NULL;
    assert_ok(wattle_key_prepare(&prepared, key));
    form forms[3];
    uint8_t mu[WATTLE_MU_SIZE];
    const size_t count = forms_of(forms, mu, r, key);
    for (size_t i = 0; i < count; i++) {
        for (int route = 0; route < ROUTES; route++) {
            (signing ? sign_by : verify_by)(route, r, key, prepared, forms[i]);
        }
    }
    wattle_key_free(key);
    wattle_key_free(prepared);
}

static void check_round3(record *r) {
    check_keygen(r);
    wattle_key *key = record_key(r, "sk", WATTLE_KEY_SECRET);
    wattle_key *prepared = NULL;
    assert_ok(wattle_key_prepare(&prepared, key));
    const form whole = {record_bytes(r, "msg"), {0}};
    for (int route = 0; route < ROUTES; route++) {
        sign_by(route, r, key, prepared, whole);
        verify_by(route, r, key, prepared, whole);
    }
    sign_by(STREAM, r, prepared, NULL, whole);
    verify_by(STREAM, r, prepared, NULL, whole);
    wattle_key_free(key);
    wattle_key_free(prepared);
}

static void round3(void **state) {
    (void)state;
    for_each_record("dilithium-r3/kat.txt", check_round3);
}

static void keygen(void **state) {
    (void)state;
    for_each_record("ml-dsa/keygen.txt", check_keygen);
}

static void siggen(void **state) {
    (void)state;
    for_each_record("ml-dsa/siggen.txt", check_signature);
}

static void sigver(void **state) {
    (void)state;
    for_each_record("ml-dsa/sigver.txt", check_signature);
}

int main(void) {
    require_vectors();
    const struct CMUnitTest tests[] = {cmocka_unit_test(keygen), cmocka_unit_test(siggen),
                                       cmocka_unit_test(sigver), cmocka_unit_test(round3)};
    return run_on_each_variant(tests);
}
