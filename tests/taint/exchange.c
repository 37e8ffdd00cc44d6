/* Key exchange with each of the three derivations. */
#include "taint.h"

TAINT_CASE(key_exchange) {
    const wattle_scheme schemes[] = {WATTLE_ML_KEM_512, WATTLE_KYBER_512, WATTLE_KYBER_512_90S};
    for (size_t round = 0; round < 2 * WT_COUNT(schemes); round++) {
        const wattle_scheme scheme = schemes[round / 2];
        const bool altered = round % 2 == 1;
        const wattle_protocol protocol = round % 4 < 2 ? WATTLE_AKE : WATTLE_UAKE;
        const size_t request_len = wattle_exchange_request_size(scheme, protocol);
        const size_t reply_len = wattle_exchange_reply_size(scheme, protocol);
        wattle_key *initiator = NULL;
        wattle_key *responder = NULL;
        require_ok(wattle_key_generate(&responder, scheme, NULL));
        if (protocol == WATTLE_AKE) {
            require_ok(wattle_key_generate(&initiator, scheme, NULL));
        }
        uint8_t request[1568];
        uint8_t reply[1536];
        uint8_t keys[2][WATTLE_SESSION_KEY_SIZE];
        wattle_exchange *exchange = NULL;
        require_ok(wattle_exchange_begin(&exchange, request, request_len, protocol, initiator,
                                         responder, NULL));
        require_ok(wattle_exchange_respond(reply, reply_len, keys[0], sizeof keys[0], protocol,
                                           responder, initiator, request, request_len, NULL));
        require(!taint_is_secret(request, request_len) && !taint_is_secret(reply, reply_len));
        reply[0] ^= altered;
        require_ok(wattle_exchange_finish(exchange, keys[1], sizeof keys[1], reply, reply_len));
        require(taint_is_secret(keys[0], sizeof keys[0]) &&
                taint_is_secret(keys[1], sizeof keys[1]));
        wt_declassify(keys, sizeof keys);
        require((wt_compare_var(keys[0], keys[1], sizeof keys[0]) != 0) == altered);
        wattle_exchange_free(exchange);
        wattle_key_free(initiator);
        wattle_key_free(responder);
    }
}
