/* One key exchange, step by step, so that a test can interfere between the steps. */
#ifndef TESTS_EXCHANGE_SESSION_H
#define TESTS_EXCHANGE_SESSION_H

#include "support/support.h"

enum { MAX_MESSAGE = 3136, KEY = WATTLE_SESSION_KEY_SIZE };

typedef struct party {
    wattle_key *secret_key;
    wattle_key *public_key;
} party;

typedef struct side {
    const wattle_key *own_key;
    const wattle_key *peer_key;
    uint8_t sent[MAX_MESSAGE + 1];
    size_t sent_len;
    uint8_t key[KEY];
} side;

typedef struct session {
    wattle_protocol protocol;
    const wattle_options *options;
    wattle_exchange *exchange;
    side initiator;
    side responder;
} session;

/* Takes over the key. */
static inline party party_of(wattle_key *key) {
    party made = {key, NULL};
    uint8_t bytes[MAX_MESSAGE];
    size_t len = 0;
    assert_ok(wattle_key_export(bytes, sizeof bytes, &len, key, WATTLE_KEY_PUBLIC));
    assert_ok(
        wattle_key_import(&made.public_key, wattle_key_scheme(key), WATTLE_KEY_PUBLIC, bytes, len));
    return made;
}

static inline void party_free(party freed) {
    wattle_key_free(freed.secret_key);
    wattle_key_free(freed.public_key);
}

static inline session session_of(wattle_protocol protocol, party initiator, party responder) {
    const wattle_scheme scheme = wattle_key_scheme(responder.public_key);
    const bool mutual = protocol == WATTLE_AKE;
    return (session){.protocol = protocol,
                     .initiator = {mutual ? initiator.secret_key : NULL, responder.public_key,
                                   .sent_len = wattle_exchange_request_size(scheme, protocol)},
                     .responder = {responder.secret_key, mutual ? initiator.public_key : NULL,
                                   .sent_len = wattle_exchange_reply_size(scheme, protocol)}};
}

static inline wattle_status begin(session *s) {
    return wattle_exchange_begin(&s->exchange, s->initiator.sent, sizeof s->initiator.sent,
                                 s->protocol, s->initiator.own_key, s->initiator.peer_key,
                                 s->options);
}

static inline wattle_status respond(session *s) {
    return wattle_exchange_respond(s->responder.sent, sizeof s->responder.sent, s->responder.key,
                                   KEY, s->protocol, s->responder.own_key, s->responder.peer_key,
                                   s->initiator.sent, s->initiator.sent_len, s->options);
}

/* Also frees the exchange. */
static inline wattle_status finish(session *s) {
    const wattle_status status = wattle_exchange_finish(s->exchange, s->initiator.key, KEY,
                                                        s->responder.sent, s->responder.sent_len);
    wattle_exchange_free(s->exchange);
    s->exchange = NULL;
    return status;
}

static inline void run_session(session *s) {
    assert_ok(begin(s));
    assert_ok(respond(s));
    assert_ok(finish(s));
}

#endif
