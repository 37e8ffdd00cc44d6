/* Key exchange with one message changed on the way. The first byte picks the scheme, the protocol
 * and the message, and the second changes its length. The rest is xored into it, from the offset in
 * the next two bytes, so that every input starts from a valid message. */
#include "fuzz.h"

enum { HEAD = 4, MAX_MESSAGE = 3136, SCHEMES = 9 };

static int counting_random(void *state, uint8_t *output, size_t len) {
    uint8_t *next = state;
    for (size_t i = 0; i < len; i++) {
        output[i] = (*next)++;
    }
    return 0;
}

/* A heap copy of exactly the new length, so that reading past it is caught. */
static uint8_t *received(const uint8_t *sent, size_t *len, const uint8_t *data, size_t size,
                         bool tampered) {
    const size_t sent_len = *len;
    *len = tampered ? (size_t)((long)sent_len + (int8_t)data[1]) : sent_len;
    uint8_t *copy = calloc(*len, 1);
    must(copy != NULL);
    memcpy(copy, sent, *len < sent_len ? *len : sent_len);
    for (size_t i = HEAD; tampered && i < size; i++) {
        copy[((size_t)(data[2] << 8 | data[3]) + i - HEAD) % *len] ^= data[i];
    }
    return copy;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < HEAD) {
        return 0;
    }
    const wattle_scheme scheme = wattle_scheme_at((size_t)(data[0] >> 2) % SCHEMES);
    const wattle_protocol protocol = data[0] & 1 ? WATTLE_AKE : WATTLE_UAKE;
    const bool in_reply = (data[0] & 2) != 0;
    uint8_t counter = 0;
    const wattle_options options = {.random = counting_random, .random_state = &counter};
    wattle_key *initiator = NULL;
    wattle_key *responder = NULL;
    must(wattle_key_generate(&responder, scheme, &options) == WATTLE_OK);
    must(protocol == WATTLE_UAKE || wattle_key_generate(&initiator, scheme, &options) == WATTLE_OK);

    uint8_t sent[2][MAX_MESSAGE];
    uint8_t keys[2][WATTLE_SESSION_KEY_SIZE];
    size_t request_len = wattle_exchange_request_size(scheme, protocol);
    size_t reply_len = wattle_exchange_reply_size(scheme, protocol);
    wattle_exchange *exchange = NULL;
    must(wattle_exchange_begin(&exchange, sent[0], MAX_MESSAGE, protocol, initiator, responder,
                               &options) == WATTLE_OK);
    uint8_t *request = received(sent[0], &request_len, data, size, !in_reply);
    wattle_status status =
        wattle_exchange_respond(sent[1], MAX_MESSAGE, keys[0], sizeof keys[0], protocol, responder,
                                initiator, request, request_len, &options);
    uint8_t *reply = received(sent[1], &reply_len, data, size, in_reply);
    if (status == WATTLE_OK) {
        status = wattle_exchange_finish(exchange, keys[1], sizeof keys[1], reply, reply_len);
    }

    if (data[1] != 0) {
        must(status == WATTLE_ERR_EXCHANGE_LENGTH);
    } else {
        const bool intact =
            memcmp(request, sent[0], request_len) == 0 && memcmp(reply, sent[1], reply_len) == 0;
        must(status == WATTLE_OK ? intact == (memcmp(keys[0], keys[1], sizeof keys[0]) == 0)
                                 : status == WATTLE_ERR_EXCHANGE_EPHEMERAL && !intact && !in_reply);
    }
    free(request);
    free(reply);
    wattle_exchange_free(exchange);
    wattle_key_free(initiator);
    wattle_key_free(responder);
    return 0;
}
