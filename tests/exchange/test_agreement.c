/* When the two sides get the same key and when they do not, on every KEM. */
#include "exchange/session.h"
#include "support/model.h"

#include <string.h>

/* `check` gets a session between two honest parties, and a third party. */
static void for_each_session(void (*check)(const session *honest, party stranger)) {
    size_t count = 0;
    for (size_t i = 0; wattle_scheme_at(i) != 0; i++) {
        const wattle_scheme scheme = wattle_scheme_at(i);
        if ((scheme_info(scheme).abilities & WATTLE_CAN_ENCAP) == 0) {
            continue;
        }
        party parties[3];
        for (size_t j = 0; j < 3; j++) {
            parties[j] = party_of(seeded_key(scheme, j));
        }
        uint64_t seed = 3;
        const wattle_options options = {.random = seeded_random, .random_state = &seed};
        for (wattle_protocol protocol = WATTLE_UAKE; protocol <= WATTLE_AKE; protocol++, count++) {
            session honest = session_of(protocol, parties[0], parties[1]);
            honest.options = &options;
            check(&honest, parties[2]);
        }
        for (size_t j = 0; j < 3; j++) {
            party_free(parties[j]);
        }
    }
    assert_true(count >= 18);
}

static bool agree(const session *s) {
    return memcmp(s->initiator.key, s->responder.key, KEY) == 0;
}

static void check_honest(const session *honest, party stranger) {
    (void)stranger;
    session first = *honest;
    run_session(&first);
    assert_true(agree(&first));

    session second = *honest;
    const wattle_key **keys[] = {&second.initiator.peer_key, &second.responder.own_key,
                                 &second.initiator.own_key, &second.responder.peer_key};
    wattle_key *prepared[4] = {0};
    for (size_t i = 0; i < 4 && *keys[i] != NULL; i++) {
        assert_ok(wattle_key_prepare(&prepared[i], *keys[i]));
        *keys[i] = prepared[i];
    }
    second.options = NULL;
    run_session(&second);
    assert_true(agree(&second));
    assert_memory_not_equal(first.initiator.key, second.initiator.key, KEY);
    for (size_t i = 0; i < 4; i++) {
        wattle_key_free(prepared[i]);
    }

    /* A replayed request is answered, but with a key that nobody else has. */
    assert_ok(respond(&first));
    assert_false(agree(&first));
}

static void check_wrong_keys(const session *honest, party stranger) {
    for (size_t wrong = 0; wrong < (honest->protocol == WATTLE_AKE ? 4 : 2); wrong++) {
        session s = *honest;
        const wattle_key **keys[] = {&s.initiator.peer_key, &s.responder.own_key,
                                     &s.responder.peer_key, &s.initiator.own_key};
        *keys[wrong] = wrong % 2 == 0 ? stranger.public_key : stranger.secret_key;
        run_session(&s);
        assert_false(agree(&s));
    }
}

/* The first, the last and one other byte of each key and ciphertext. */
static void check_altered_messages(const session *honest, party stranger) {
    const wattle_scheme_info info = scheme_info(wattle_key_scheme(stranger.public_key));
    const size_t request_len = honest->initiator.sent_len;
    uint64_t seed = 1;
    for (size_t start = 0, len = info.public_key_size;
         start < request_len + honest->responder.sent_len;
         start += len, len = info.ciphertext_size) {
        const size_t places[] = {start, start + seeded_next(&seed) % len, start + len - 1};
        for (size_t i = 0; i < 3; i++) {
            session s = *honest;
            assert_ok(begin(&s));
            if (places[i] < request_len) {
                s.initiator.sent[places[i]] ^= 1;
            }
            const wattle_status answered = respond(&s);
            assert_true(answered == WATTLE_OK ||
                        (start == 0 && answered == WATTLE_ERR_EXCHANGE_EPHEMERAL));
            if (places[i] >= request_len) {
                s.responder.sent[places[i] - request_len] ^= 1;
            }
            assert_ok(finish(&s));
            assert_false(agree(&s));
        }
    }
}

static void check_ephemeral_key(const session *honest, party stranger) {
    const size_t coefficients =
        (scheme_info(wattle_key_scheme(stranger.public_key)).public_key_size - 32) / 3 * 2;
    for (size_t at = 0; at < coefficients; at += coefficients - 1) {
        session s = *honest;
        assert_ok(begin(&s));
        model_set_field(s.initiator.sent, at, 12, 3328);
        assert_ok(respond(&s));
        model_set_field(s.initiator.sent, at, 12, 3329);
        assert_int_equal(respond(&s), WATTLE_ERR_EXCHANGE_EPHEMERAL);
        assert_true(all_zero(s.responder.sent, sizeof s.responder.sent) &&
                    all_zero(s.responder.key, KEY));
        wattle_exchange_free(s.exchange);
    }
}

static void honest_parties_agree_on_a_fresh_key(void **state) {
    (void)state;
    for_each_session(check_honest);
}

static void any_wrong_key_parts_them(void **state) {
    (void)state;
    for_each_session(check_wrong_keys);
}

static void any_altered_message_parts_them(void **state) {
    (void)state;
    for_each_session(check_altered_messages);
}

static void an_ephemeral_key_out_of_range_is_refused(void **state) {
    (void)state;
    for_each_session(check_ephemeral_key);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(honest_parties_agree_on_a_fresh_key),
                                       cmocka_unit_test(any_wrong_key_parts_them),
                                       cmocka_unit_test(any_altered_message_parts_them),
                                       cmocka_unit_test(an_ephemeral_key_out_of_range_is_refused)};
    return run_on_each_backend(tests);
}
