/* Known answers that need no conformance data. The digests are what liboqs 0.16.0 gives, and for
 * Kyber the designers' round-3 code. */
#include "support/support.h"

static int squeeze(void *state, uint8_t *output, size_t len) {
    return wattle_hasher_squeeze(state, output, len) != WATTLE_OK;
}

/* Ten times, with randomness from SHAKE128 of nothing: ek, dk, c, K, and the K for c ^ 1. */
static void assert_known(wattle_scheme scheme, const char *expected) {
    const wattle_scheme_info info = scheme_info(scheme);
    wattle_hasher random;
    wattle_hasher total;
    assert_ok(wattle_hasher_begin(&random, WATTLE_SHAKE_128));
    assert_ok(wattle_hasher_begin(&total, WATTLE_SHAKE_128));
    const wattle_options options = {.random = squeeze, .random_state = &random};
    uint8_t secret[32];
    for (int i = 0; i < 10; i++) {
        uint8_t ek[1568];
        uint8_t dk[3168];
        uint8_t c[1568];
        assert_ok(wattle_key_generate_raw(ek, sizeof ek, dk, sizeof dk, scheme, &options));
        assert_ok(wattle_encap_raw(c, sizeof c, secret, sizeof secret, scheme, ek,
                                   info.public_key_size, &options));
        assert_ok(wattle_hasher_update(&total, ek, info.public_key_size));
        assert_ok(wattle_hasher_update(&total, dk, info.secret_key_size));
        assert_ok(wattle_hasher_update(&total, c, info.ciphertext_size));
        for (int altered = 0; altered < 2; altered++, c[0] ^= 1) {
            assert_ok(wattle_decap_raw(secret, sizeof secret, scheme, dk, info.secret_key_size, c,
                                       info.ciphertext_size, NULL));
            assert_ok(wattle_hasher_update(&total, secret, sizeof secret));
        }
    }
    assert_ok(wattle_hasher_finish(&total, secret, sizeof secret));
    assert_hex_equal(secret, sizeof secret, expected);
}

static void ten_exchanges(void **state) {
    (void)state;
    assert_known(WATTLE_ML_KEM_512,
                 "c5235cd869f8582a2b168628e7e30cab47c277f9a91ee96a20e63287b400a98e");
    assert_known(WATTLE_ML_KEM_768,
                 "aa30e80acb4e534f0ab6c38bfd35a687b08e08d4a5a2f17b0f70e0a1ab47bb0d");
    assert_known(WATTLE_ML_KEM_1024,
                 "2c3957d7c1a88aa22a454e71a2e1f8741fd7e462e7ec30a1d2ad60101538ba60");
}

static void the_same_in_round_3(void **state) {
    (void)state;
    assert_known(WATTLE_KYBER_512,
                 "f485918e051bfa541b79d399179dda51761a03629ab65101a086392cd86ac18d");
    assert_known(WATTLE_KYBER_768,
                 "ebe81600388693a59f426e70dcb25964e0cd069ddb34a96ef11a1febfd6f6a63");
    assert_known(WATTLE_KYBER_1024,
                 "98da9f831532dc7881c4f6116dea3bdd9b83669815f34c911866c7790ea9fdab");
    assert_known(WATTLE_KYBER_512_90S,
                 "58c83c37f298877560c6139574817a3b6278b9fc0e3814cb8fceec596d72ed65");
    assert_known(WATTLE_KYBER_768_90S,
                 "a9afbf972dc3e0d257f08cdda0630815f0f67c721f677c1257bdaaa413b372ad");
    assert_known(WATTLE_KYBER_1024_90S,
                 "03f651baaca2865e2414e66dc0bf1329c0a222471c648bdd05ee05fb4c057e2b");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(ten_exchanges),
                                       cmocka_unit_test(the_same_in_round_3)};
    return run_on_each_variant(tests);
}
