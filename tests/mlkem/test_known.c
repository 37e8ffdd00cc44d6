/* Known answers that need no conformance data. The digests are what liboqs 0.16.0 gives. */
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
        assert_ok(wattle_keygen_raw(ek, sizeof ek, dk, sizeof dk, scheme, &options));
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

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(ten_exchanges)};
    return run_on_each_backend(tests);
}
