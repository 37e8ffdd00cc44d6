/* Whole transcripts. The digests for Kyber are what the designers' round-3 kex.c gives. */
#include "exchange/session.h"

static int squeeze(void *state, uint8_t *output, size_t len) {
    return wattle_hasher_squeeze(state, output, len) != WATTLE_OK;
}

/* With randomness from SHAKE128 of nothing: the initiator's key, the responder's, UAKE, then AKE.
 * The digest is of each request, reply and session key. */
static void assert_known(wattle_scheme scheme, const char *expected) {
    wattle_hasher random;
    wattle_hasher total;
    assert_ok(wattle_hasher_begin(&random, WATTLE_SHAKE_128));
    assert_ok(wattle_hasher_begin(&total, WATTLE_SHAKE_128));
    const wattle_options options = {.random = squeeze, .random_state = &random};
    party parties[2];
    for (size_t i = 0; i < 2; i++) {
        wattle_key *key = NULL;
        assert_ok(wattle_key_generate(&key, scheme, &options));
        parties[i] = party_of(key);
    }
    for (wattle_protocol protocol = WATTLE_UAKE; protocol <= WATTLE_AKE; protocol++) {
        session s = session_of(protocol, parties[0], parties[1]);
        s.options = &options;
        run_session(&s);
        assert_memory_equal(s.initiator.key, s.responder.key, KEY);
        assert_ok(wattle_hasher_update(&total, s.initiator.sent, s.initiator.sent_len));
        assert_ok(wattle_hasher_update(&total, s.responder.sent, s.responder.sent_len));
        assert_ok(wattle_hasher_update(&total, s.initiator.key, KEY));
    }
    uint8_t digest[32];
    assert_ok(wattle_hasher_finish(&total, digest, sizeof digest));
    assert_hex_equal(digest, sizeof digest, expected);
    party_free(parties[0]);
    party_free(parties[1]);
}

static void as_the_designers(void **state) {
    (void)state;
    assert_known(WATTLE_KYBER_512,
                 "7bdc9f2c7083c31e08db8e85e296aa98de395b0eacde3acf35281c6f7b23284e");
    assert_known(WATTLE_KYBER_768,
                 "8a23a503cdd69b0a3d57f7b53a3b1fc1a0d6c33d59a35e460962f0a5fdc63576");
    assert_known(WATTLE_KYBER_1024,
                 "518818187fd6c12b84b050c9d5bb94c07e48656f516c574d163568e6163fed63");
    assert_known(WATTLE_KYBER_512_90S,
                 "88a5e37798eed9e969afd872f1110a8ae604362238fffc3aba962b50dcb352a7");
    assert_known(WATTLE_KYBER_768_90S,
                 "a308a5394778101e5728e19df974475427955810fefde75f4d90f25336f776b5");
    assert_known(WATTLE_KYBER_1024_90S,
                 "60e21b2e99e95db7820a6f45bbcccdbcff2e17923e5548a3d54e980d5f3aa2c9");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(as_the_designers)};
    return run_on_each_backend(tests);
}
