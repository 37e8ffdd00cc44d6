/* Known answers that need no conformance data. The digests are what the 1.1.2 reference code gives
 * with the sampler of 1.2.0. */
#include "haetae/sets.h"

/* `number`, little-endian, is the seed and in four bytes the message. The digest is SHAKE256 of the
 * secret key and the deterministic signature. */
static void assert_known(wattle_scheme scheme, uint32_t number, const char *digest_hex) {
    const uint8_t seed[32] = {(uint8_t)number, (uint8_t)(number >> 8)};
    uint8_t both[MAX_SECRET + MAX_SIGNATURE];
    size_t key_len = 0;
    size_t len = 0;
    wattle_key *key = NULL;
    assert_ok(wattle_key_import(&key, scheme, WATTLE_KEY_SEED, seed, sizeof seed));
    assert_ok(wattle_key_export(both, MAX_SECRET, &key_len, key, WATTLE_KEY_SECRET));
    assert_ok(wattle_sign(both + key_len, MAX_SIGNATURE, &len, key, seed, 4,
                          &(wattle_options){.flags = WATTLE_DETERMINISTIC}));
    assert_ok(wattle_verify(key, both + key_len, len, seed, 4, NULL));
    uint8_t digest[16];
    assert_ok(wattle_hash(digest, sizeof digest, WATTLE_SHAKE_256, both, key_len + len));
    assert_hex_equal(digest, sizeof digest, digest_hex);
    wattle_key_free(key);
}

static void ordinary_signatures(void **state) {
    (void)state;
    assert_known(WATTLE_HAETAE_2, 0, "a4704f2de06c94b33eccf8ed49e4427d");
    assert_known(WATTLE_HAETAE_3, 0, "cff1c78159ad20f0bb4e858e3077c4aa");
    assert_known(WATTLE_HAETAE_5, 0, "55f0b7f099b820b37bec1b60ef43ed23");
}

static void after_a_mask_outside_the_ball(void **state) {
    (void)state;
    assert_known(WATTLE_HAETAE_2, 152, "911cb525bea3561fca8dc17c47d5b560");
    assert_known(WATTLE_HAETAE_3, 538, "c1372b31a6248bebaca4633fed1d3edd");
    assert_known(WATTLE_HAETAE_5, 315, "deda0cbca579e343b74916e564e3502d");
}

static void after_a_response_that_does_not_fit(void **state) {
    (void)state;
    assert_known(WATTLE_HAETAE_2, 237, "a0b4cab355d5a5337367bc37c8d7bf8c");
    assert_known(WATTLE_HAETAE_3, 137, "2a86959f7e46d573cf68a05d5292c377");
    assert_known(WATTLE_HAETAE_5, 130, "0e42194e07bec9609344465aab2fd273");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(ordinary_signatures),
                                       cmocka_unit_test(after_a_mask_outside_the_ball),
                                       cmocka_unit_test(after_a_response_that_does_not_fit)};
    return run_on_each_backend(tests);
}
