/* The Kyber designers' UAKE and AKE, on any of the library's KEMs.
 *
 * The request is an ephemeral public key and a ciphertext for the responder. The reply is a
 * ciphertext for the ephemeral key, and in AKE one for the initiator. */
#include "api/exchange.h"

#include "base/bytes.h"
#include "base/secret.h"
#include "hash/sponge.h"

#include <wattle/kem.h>

/* Those of the reply's ciphertexts in their order, then that of the request's. */
enum { MAX_SECRETS = 3 * WT_MAX_SHARED_SECRET_SIZE };

/* Zero for an unknown protocol. */
static size_t reply_parts(wattle_protocol protocol) {
    return protocol == WATTLE_AKE ? 2 : protocol == WATTLE_UAKE ? 1 : 0;
}

static size_t request_size_of(const wt_shape *shape) {
    return shape->public_key_size + shape->ciphertext_size;
}

static size_t reply_size_of(const wt_shape *shape, wattle_protocol protocol) {
    return reply_parts(protocol) * shape->ciphertext_size;
}

static size_t held_size_of(const wt_shape *shape) {
    return shape->shared_secret_size + shape->secret_key_size + request_size_of(shape);
}

static size_t memory_needed(const wt_shape *shape) {
    return WT_ALIGNMENT - 1 + sizeof(wattle_exchange) + held_size_of(shape);
}

size_t wattle_exchange_request_size(wattle_scheme scheme, wattle_protocol protocol) {
    wt_scheme found;
    return wt_scheme_lookup(&found, scheme, WATTLE_CAN_ENCAP) == WATTLE_OK &&
                   reply_parts(protocol) > 0
               ? request_size_of(&found.shape)
               : 0;
}

size_t wattle_exchange_reply_size(wattle_scheme scheme, wattle_protocol protocol) {
    wt_scheme found;
    return wt_scheme_lookup(&found, scheme, WATTLE_CAN_ENCAP) == WATTLE_OK
               ? reply_size_of(&found.shape, protocol)
               : 0;
}

size_t wattle_exchange_memory_size(wattle_scheme scheme) {
    wt_scheme found;
    return wt_scheme_lookup(&found, scheme, WATTLE_CAN_ENCAP) == WATTLE_OK
               ? memory_needed(&found.shape)
               : 0;
}

static wattle_status check_key(const wattle_key *key, bool own) {
    wt_checked_key checked;
    const wattle_status status =
        wt_check_key(&checked, key, WATTLE_CAN_ENCAP, own ? WATTLE_KEY_SECRET : WATTLE_KEY_PUBLIC);
    return status == WATTLE_OK && checked.scheme.extension != NULL ? WATTLE_ERR_OPERATION : status;
}

/* A key that the protocol would not use is an error, or its owner would seem authenticated. */
static wattle_status check_parties(const wt_parties *parties, bool initiating) {
    const bool mutual = parties->protocol == WATTLE_AKE;
    if (reply_parts(parties->protocol) == 0 || mutual != (parties->initiator != NULL)) {
        return WATTLE_ERR_ARGUMENT;
    }
    wattle_status status = check_key(parties->responder, !initiating);
    if (status == WATTLE_OK && mutual) {
        status = check_key(parties->initiator, initiating);
        if (status == WATTLE_OK &&
            parties->initiator->view.scheme != parties->responder->view.scheme) {
            status = WATTLE_ERR_EXCHANGE_SCHEMES;
        }
    }
    return status;
}

/* The session key's buffer, and the message that the other side sent. */
static wattle_status check_last_step(const uint8_t *session_key, size_t session_key_len,
                                     const uint8_t *message, size_t message_len,
                                     size_t expected_len) {
    if (message_len != expected_len) {
        return WATTLE_ERR_EXCHANGE_LENGTH;
    }
    if (message == NULL || session_key_len > WATTLE_SESSION_KEY_SIZE) {
        return WATTLE_ERR_ARGUMENT;
    }
    return wt_check_output(session_key, session_key_len, WATTLE_SESSION_KEY_SIZE);
}

/* The scheme fixes every length, so the input needs no framing. */
static wattle_status derive(uint8_t *session_key, const wt_parties *parties, const uint8_t *secrets,
                            const uint8_t *request, const uint8_t *reply) {
    static const char label[] = "Wattle key exchange v1";
    const wt_shape *shape = &parties->responder->scheme.shape;
    const size_t secrets_len = (reply_parts(parties->protocol) + 1) * shape->shared_secret_size;
    if (shape->exchange_hash != WATTLE_HASH_NONE) {
        const wattle_status status = wattle_hash(session_key, WATTLE_SESSION_KEY_SIZE,
                                                 shape->exchange_hash, secrets, secrets_len);
        wt_wipe_stack();
        return status;
    }
    uint8_t numbers[9] = {(uint8_t)parties->protocol};
    wt_store_be64(numbers + 1, parties->responder->view.scheme);
    WT_ALIGNED wt_sponge sponge;
    wt_sponge_begin(&sponge, WT_SHAKE256);
    wt_sponge_absorb(&sponge, label, sizeof label - 1);
    wt_sponge_absorb(&sponge, numbers, sizeof numbers);
    wt_sponge_absorb(&sponge, secrets, secrets_len);
    if (parties->initiator != NULL) {
        wt_sponge_absorb(&sponge, parties->initiator->view.public_key, shape->public_key_size);
    }
    wt_sponge_absorb(&sponge, parties->responder->view.public_key, shape->public_key_size);
    wt_sponge_absorb(&sponge, request, request_size_of(shape));
    wt_sponge_absorb(&sponge, reply, reply_size_of(shape, parties->protocol));
    wt_sponge_squeeze(&sponge, session_key, WATTLE_SESSION_KEY_SIZE);
    wt_wipe_stack();
    wt_wipe(&sponge, sizeof sponge);
    return WATTLE_OK;
}

typedef struct held {
    uint8_t *secret;
    uint8_t *ephemeral_key;
    uint8_t *request;
} held;

static held held_by(wattle_exchange *exchange, const wt_shape *shape) {
    uint8_t *secret = (uint8_t *)(exchange + 1);
    uint8_t *ephemeral_key = secret + shape->shared_secret_size;
    return (held){secret, ephemeral_key, ephemeral_key + shape->secret_key_size};
}

static wattle_status make_request(wattle_exchange *exchange, uint8_t *request,
                                  const wattle_options *options) {
    const wattle_key *responder = exchange->parties.responder;
    const wt_shape *shape = &responder->scheme.shape;
    const held kept = held_by(exchange, shape);
    wattle_status status =
        wattle_key_generate_raw(request, shape->public_key_size, kept.ephemeral_key,
                                shape->secret_key_size, exchange->scheme, options);
    if (status == WATTLE_OK) {
        status = wattle_encap(request + shape->public_key_size, shape->ciphertext_size, kept.secret,
                              shape->shared_secret_size, responder, options);
    }
    if (status == WATTLE_OK) {
        wt_copy(kept.request, request, request_size_of(shape));
    }
    return status;
}

static wattle_status begin(wattle_exchange **made, void *memory, size_t memory_size,
                           uint8_t *request, size_t request_size, const wt_parties *parties,
                           const wattle_options *options) {
    if (made == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    *made = NULL;
    wattle_status status = check_parties(parties, true);
    if (status != WATTLE_OK) {
        return status;
    }
    const wt_shape *shape = &parties->responder->scheme.shape;
    status = wt_check_output(request, request_size, request_size_of(shape));
    if (status == WATTLE_OK) {
        status = wt_check_output(memory, memory_size, memory_needed(shape));
    }
    if (status != WATTLE_OK) {
        return status;
    }
    wattle_exchange *exchange = wt_align_pointer(memory);
    *exchange = (wattle_exchange){.self = exchange,
                                  .parties = *parties,
                                  .scheme = parties->responder->view.scheme,
                                  .held_size = held_size_of(shape),
                                  .memory = memory,
                                  .memory_size = memory_needed(shape)};
    status = make_request(exchange, request, options);
    if (status == WATTLE_OK) {
        *made = exchange;
    } else {
        wattle_exchange_free(exchange);
    }
    return status;
}

wattle_status wattle_exchange_begin_in(wattle_exchange **exchange, void *memory, size_t memory_size,
                                       uint8_t *request, size_t request_size,
                                       wattle_protocol protocol, const wattle_key *own_key,
                                       const wattle_key *peer_key, const wattle_options *options) {
    const wattle_status status = begin(exchange, memory, memory_size, request, request_size,
                                       &(wt_parties){protocol, own_key, peer_key}, options);
    if (status != WATTLE_OK) {
        wattle_wipe(request, request_size);
    }
    return status;
}

static wattle_status make_reply(uint8_t *reply, uint8_t *session_key, const wt_parties *parties,
                                const uint8_t *request, const wattle_options *options) {
    const wt_shape *shape = &parties->responder->scheme.shape;
    const size_t each = shape->shared_secret_size;
    const size_t part = shape->ciphertext_size;
    uint8_t secrets[MAX_SECRETS];
    /* Encapsulating to raw bytes checks them as a public key. */
    wattle_status status =
        wattle_encap_raw(reply, part, secrets, each, parties->responder->view.scheme, request,
                         shape->public_key_size, options);
    if (status == WATTLE_ERR_KEY_RANGE) {
        status = WATTLE_ERR_EXCHANGE_EPHEMERAL;
    }
    if (status == WATTLE_OK && parties->initiator != NULL) {
        status =
            wattle_encap(reply + part, part, secrets + each, each, parties->initiator, options);
    }
    if (status == WATTLE_OK) {
        status = wattle_decap(secrets + reply_parts(parties->protocol) * each, each,
                              parties->responder, request + shape->public_key_size, part, NULL);
    }
    if (status == WATTLE_OK) {
        const bool dit = wt_dit_set();
        status = derive(session_key, parties, secrets, request, reply);
        wt_dit_restore(dit);
    }
    wt_wipe(secrets, sizeof secrets);
    return status;
}

wattle_status wattle_exchange_respond(uint8_t *reply, size_t reply_size, uint8_t *session_key,
                                      size_t session_key_len, wattle_protocol protocol,
                                      const wattle_key *own_key, const wattle_key *peer_key,
                                      const uint8_t *request, size_t request_len,
                                      const wattle_options *options) {
    const wt_parties parties = {protocol, peer_key, own_key};
    wattle_status status = check_parties(&parties, false);
    if (status == WATTLE_OK) {
        status =
            wt_check_output(reply, reply_size, reply_size_of(&own_key->scheme.shape, protocol));
    }
    if (status == WATTLE_OK) {
        status = check_last_step(session_key, session_key_len, request, request_len,
                                 request_size_of(&own_key->scheme.shape));
    }
    if (status == WATTLE_OK) {
        status = make_reply(reply, session_key, &parties, request, options);
    }
    if (status != WATTLE_OK) {
        wattle_wipe(reply, reply_size);
        wattle_wipe(session_key, session_key_len);
    }
    return status;
}

static wattle_status open_reply(wattle_exchange *exchange, uint8_t *session_key,
                                const uint8_t *reply) {
    const wt_parties *parties = &exchange->parties;
    const wt_shape *shape = &parties->responder->scheme.shape;
    const held kept = held_by(exchange, shape);
    const size_t each = shape->shared_secret_size;
    const size_t part = shape->ciphertext_size;
    uint8_t secrets[MAX_SECRETS];
    wattle_status status = wattle_decap_raw(secrets, each, exchange->scheme, kept.ephemeral_key,
                                            shape->secret_key_size, reply, part, NULL);
    if (status == WATTLE_OK && parties->initiator != NULL) {
        status = wattle_decap(secrets + each, each, parties->initiator, reply + part, part, NULL);
    }
    if (status == WATTLE_OK) {
        const bool dit = wt_dit_set();
        wt_copy(secrets + reply_parts(parties->protocol) * each, kept.secret, each);
        status = derive(session_key, parties, secrets, kept.request, reply);
        wt_dit_restore(dit);
    }
    wt_wipe(secrets, sizeof secrets);
    return status;
}

static wattle_status finish(wattle_exchange *exchange, uint8_t *session_key, size_t session_key_len,
                            const uint8_t *reply, size_t reply_len) {
    const wt_parties *parties = &exchange->parties;
    /* Keys in the caller's memory may have been freed or replaced since. */
    if (check_parties(parties, true) != WATTLE_OK ||
        parties->responder->view.scheme != exchange->scheme) {
        return WATTLE_ERR_ARGUMENT;
    }
    const wattle_status status =
        check_last_step(session_key, session_key_len, reply, reply_len,
                        reply_size_of(&parties->responder->scheme.shape, parties->protocol));
    return status == WATTLE_OK ? open_reply(exchange, session_key, reply) : status;
}

wattle_status wattle_exchange_finish(wattle_exchange *exchange, uint8_t *session_key,
                                     size_t session_key_len, const uint8_t *reply,
                                     size_t reply_len) {
    wattle_status status = exchange != NULL ? WATTLE_ERR_EXCHANGE : WATTLE_ERR_ARGUMENT;
    if (exchange != NULL && exchange->self == exchange) {
        exchange->self = NULL;
        status = finish(exchange, session_key, session_key_len, reply, reply_len);
        wt_wipe(exchange + 1, exchange->held_size);
    }
    if (status != WATTLE_OK) {
        wattle_wipe(session_key, session_key_len);
    }
    return status;
}

void wattle_exchange_free(wattle_exchange *exchange) {
    if (exchange == NULL) {
        return;
    }
    void *memory = exchange->memory;
    void (*release)(void *) = exchange->release;
    wattle_wipe(memory, exchange->memory_size);
    if (release != NULL) {
        release(memory);
    }
}
