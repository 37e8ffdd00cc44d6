/* The state of an exchange, and the mistakes that a caller can make. */
#include "exchange/session.h"

#include "api/exchange.h"

#include <string.h>

#define SCHEME WATTLE_ML_KEM_512

static party initiator;
static party responder;

static session mutual(void) {
    return session_of(WATTLE_AKE, initiator, responder);
}

static wattle_status begin_in(session *s, void *memory, size_t size) {
    return wattle_exchange_begin_in(&s->exchange, memory, size, s->initiator.sent,
                                    s->initiator.sent_len, s->protocol, s->initiator.own_key,
                                    s->initiator.peer_key, s->options);
}

static wattle_status finish_only(wattle_exchange *exchange, session *s) {
    return wattle_exchange_finish(exchange, s->initiator.key, KEY, s->responder.sent,
                                  s->responder.sent_len);
}

static void sizes(void **state) {
    (void)state;
    assert_int_equal(wattle_exchange_request_size(WATTLE_KYBER_768, WATTLE_AKE), 1184 + 1088);
    assert_int_equal(wattle_exchange_reply_size(WATTLE_KYBER_768, WATTLE_UAKE), 1088);
    assert_int_equal(wattle_exchange_reply_size(WATTLE_KYBER_768, WATTLE_AKE), 2 * 1088);
    assert_int_equal(wattle_exchange_request_size(SCHEME, (wattle_protocol)0), 0);
    assert_int_equal(wattle_exchange_reply_size(SCHEME, (wattle_protocol)3), 0);
    assert_int_equal(wattle_exchange_request_size(WATTLE_ML_DSA_44, WATTLE_AKE), 0);
    assert_int_equal(wattle_exchange_reply_size(WATTLE_ML_DSA_44, WATTLE_AKE), 0);
    assert_int_equal(wattle_exchange_memory_size(WATTLE_ML_DSA_44), 0);
}

static void the_state_serves_once_and_is_wiped(void **state) {
    (void)state;
    const size_t size = wattle_exchange_memory_size(SCHEME);
    for (size_t offset = 0; offset < 64; offset += 7) {
        uint8_t *memory = test_malloc(offset + size);
        session s = mutual();
        assert_int_equal(begin_in(&s, memory + offset, size - 1), WATTLE_ERR_BUFFER);
        assert_null(s.exchange);
        assert_ok(begin_in(&s, memory + offset, size));
        assert_ok(respond(&s));

        wattle_exchange copy = *s.exchange;
        assert_int_equal(finish_only(&copy, &s), WATTLE_ERR_EXCHANGE);

        const bool spoilt = offset % 2 == 1;
        s.responder.sent_len -= spoilt;
        assert_false(all_zero(s.exchange + 1, 32));
        assert_int_equal(finish_only(s.exchange, &s),
                         spoilt ? WATTLE_ERR_EXCHANGE_LENGTH : WATTLE_OK);
        assert_int_equal(memcmp(s.initiator.key, s.responder.key, KEY) != 0, spoilt);
        assert_true(all_zero(s.exchange + 1, 32 + 1632 + 800 + 768));
        s.responder.sent_len += spoilt;
        assert_int_equal(finish_only(s.exchange, &s), WATTLE_ERR_EXCHANGE);
        assert_true(all_zero(s.initiator.key, KEY));
        wattle_exchange_free(s.exchange);
        assert_true(all_zero(memory + offset, size));
        assert_int_equal(finish_only(s.exchange, &s), WATTLE_ERR_EXCHANGE);
        test_free(memory);
    }
}

static void keys_must_fit_the_protocol(void **state) {
    (void)state;
    wattle_key *signer = seeded_key(WATTLE_ML_DSA_44, 1);
    wattle_key *kyber = seeded_key(WATTLE_KYBER_512, 1);
    const wattle_key *both = responder.secret_key;
    const struct {
        const wattle_key *own_key;
        const wattle_key *peer_key;
        wattle_protocol protocol;
        wattle_status status;
    } cases[] = {{NULL, both, WATTLE_AKE, WATTLE_ERR_ARGUMENT},
                 {both, NULL, WATTLE_AKE, WATTLE_ERR_ARGUMENT},
                 {both, both, WATTLE_UAKE, WATTLE_ERR_ARGUMENT},
                 {NULL, NULL, WATTLE_UAKE, WATTLE_ERR_ARGUMENT},
                 {both, both, (wattle_protocol)3, WATTLE_ERR_ARGUMENT},
                 {responder.public_key, both, WATTLE_AKE, WATTLE_ERR_NO_SECRET},
                 {both, signer, WATTLE_AKE, WATTLE_ERR_OPERATION},
                 {both, kyber, WATTLE_AKE, WATTLE_ERR_EXCHANGE_SCHEMES}};
    for (size_t i = 0; i < WT_COUNT(cases); i++) {
        session s = mutual();
        s.protocol = cases[i].protocol;
        s.initiator.own_key = s.responder.own_key = cases[i].own_key;
        s.initiator.peer_key = s.responder.peer_key = cases[i].peer_key;
        assert_int_equal(begin(&s), cases[i].status);
        assert_int_equal(respond(&s), cases[i].status);
    }
    wattle_key_free(signer);
    wattle_key_free(kyber);
}

/* Its memory is then empty, or holds a key of another scheme. */
static void a_key_that_is_freed_too_early(void **state) {
    (void)state;
    static uint8_t memory[8192];
    for (int replaced = 0; replaced < 2; replaced++) {
        wattle_key *key = NULL;
        assert_ok(wattle_key_generate_in(&key, memory, sizeof memory, SCHEME, NULL));
        session s = session_of(WATTLE_UAKE, initiator, responder);
        s.initiator.peer_key = key;
        assert_ok(begin(&s));
        wattle_key_free(key);
        if (replaced) {
            assert_ok(wattle_key_generate_in(&key, memory, sizeof memory, WATTLE_KYBER_512, NULL));
            assert_ptr_equal(key, s.initiator.peer_key);
        }
        assert_int_equal(finish(&s), WATTLE_ERR_ARGUMENT);
    }
}

static void lengths_and_buffers(void **state) {
    (void)state;
    session good = mutual();
    side *a = &good.initiator;
    side *b = &good.responder;
    assert_int_equal(wattle_exchange_begin(&good.exchange, a->sent, a->sent_len - 1, WATTLE_AKE,
                                           a->own_key, a->peer_key, NULL),
                     WATTLE_ERR_BUFFER);
    assert_ok(begin(&good));
    wattle_exchange_free(good.exchange);
    const struct {
        size_t reply_size;
        size_t key_len;
        size_t request_len;
        wattle_status status;
    } cases[] = {{b->sent_len, KEY, a->sent_len, WATTLE_OK},
                 {b->sent_len - 1, KEY, a->sent_len, WATTLE_ERR_BUFFER},
                 {b->sent_len, KEY - 1, a->sent_len, WATTLE_ERR_BUFFER},
                 {b->sent_len, KEY + 1, a->sent_len, WATTLE_ERR_ARGUMENT},
                 {b->sent_len, KEY, a->sent_len - 1, WATTLE_ERR_EXCHANGE_LENGTH},
                 {b->sent_len, KEY, a->sent_len + 1, WATTLE_ERR_EXCHANGE_LENGTH}};
    for (size_t i = 0; i < WT_COUNT(cases); i++) {
        uint8_t key[KEY + 1];
        memset(key, 1, sizeof key);
        assert_int_equal(wattle_exchange_respond(b->sent, cases[i].reply_size, key,
                                                 cases[i].key_len, WATTLE_AKE, b->own_key,
                                                 b->peer_key, a->sent, cases[i].request_len, NULL),
                         cases[i].status);
        assert_int_equal(all_zero(key, cases[i].key_len), cases[i].status != WATTLE_OK);
    }

    assert_int_equal(wattle_exchange_respond(b->sent, b->sent_len, b->key, KEY, WATTLE_AKE,
                                             b->own_key, b->peer_key, NULL, a->sent_len, NULL),
                     WATTLE_ERR_ARGUMENT);
    assert_ok(begin(&good));
    assert_int_equal(wattle_exchange_finish(good.exchange, a->key, KEY, NULL, b->sent_len),
                     WATTLE_ERR_ARGUMENT);
    wattle_exchange_free(good.exchange);

    /* The requests of the two protocols are alike, but their replies are not. */
    session s = mutual();
    assert_ok(begin(&s));
    s.responder.sent_len = wattle_exchange_reply_size(SCHEME, WATTLE_UAKE);
    assert_int_equal(finish(&s), WATTLE_ERR_EXCHANGE_LENGTH);
    assert_int_equal(finish(&s), WATTLE_ERR_ARGUMENT);
}

/* Beginning draws 64 and then 32 bytes, and responding twice 32. */
static void failing_options_leave_nothing(void **state) {
    (void)state;
    static const uint8_t bytes[160] = {1};
    for (size_t len = 0; len < sizeof bytes; len += 32) {
        static uint8_t memory[8192];
        wattle_bytes random = {bytes, len};
        session s = mutual();
        s.options = &(wattle_options){.random = fixed_random, .random_state = &random};
        assert_int_equal(begin_in(&s, memory, sizeof memory),
                         len < 96 ? WATTLE_ERR_RANDOM : WATTLE_OK);
        if (len >= 96) {
            assert_int_equal(respond(&s), WATTLE_ERR_RANDOM);
            assert_true(all_zero(s.responder.sent, sizeof s.responder.sent));
            wattle_exchange_free(s.exchange);
        }
        assert_int_equal(all_zero(s.initiator.sent, s.initiator.sent_len), len < 96);
        assert_true(all_zero(memory, sizeof memory));
    }
    session s = mutual();
    s.options = &(wattle_options){.context = "a", .context_len = 1};
    assert_int_equal(begin(&s), WATTLE_ERR_OPTION);
    assert_int_equal(respond(&s), WATTLE_ERR_OPTION);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(sizes),
                                       cmocka_unit_test(the_state_serves_once_and_is_wiped),
                                       cmocka_unit_test(keys_must_fit_the_protocol),
                                       cmocka_unit_test(a_key_that_is_freed_too_early),
                                       cmocka_unit_test(lengths_and_buffers),
                                       cmocka_unit_test(failing_options_leave_nothing)};
    initiator = party_of(seeded_key(SCHEME, 1));
    responder = party_of(seeded_key(SCHEME, 2));
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    party_free(initiator);
    party_free(responder);
    return failed;
}
