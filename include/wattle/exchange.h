/* Authenticated key exchange in two messages, on any scheme that encapsulates.
 *
 *     initiator                             responder
 *     wattle_exchange_begin()    request ->
 *                                <- reply   wattle_exchange_respond()
 *     wattle_exchange_finish()
 *
 * A wrong key or an altered message is no error: the two sides then get different session keys.
 * Confirm the key before trusting the other side, all the more as a request can be replayed. */
#ifndef WATTLE_EXCHANGE_H
#define WATTLE_EXCHANGE_H

#include <wattle/key.h>

typedef enum wattle_protocol {
    /* Authenticates the responder; the initiator's key must be NULL on both sides. */
    WATTLE_UAKE = 1,
    /* Authenticates both, whose keys are of one scheme. */
    WATTLE_AKE = 2
} wattle_protocol;

/* A session key's buffer has exactly this length. */
#define WATTLE_SESSION_KEY_SIZE 32

/* The exact lengths of the messages; zero if the scheme does not encapsulate, or for an unknown
 * protocol. */
WATTLE_API size_t wattle_exchange_request_size(wattle_scheme scheme, wattle_protocol protocol);
WATTLE_API size_t wattle_exchange_reply_size(wattle_scheme scheme, wattle_protocol protocol);

/* The initiator's secrets between its two steps. It cannot be copied or moved, and the keys that
 * it was begun with must outlive it. */
typedef struct wattle_exchange wattle_exchange;

WATTLE_CHECKED wattle_status wattle_exchange_begin(wattle_exchange **exchange, uint8_t *request,
                                                   size_t request_size, wattle_protocol protocol,
                                                   const wattle_key *own_key,
                                                   const wattle_key *peer_key,
                                                   const wattle_options *options);

/* The responder keeps no state. */
WATTLE_CHECKED wattle_status wattle_exchange_respond(
    uint8_t *reply, size_t reply_size, uint8_t *session_key, size_t session_key_len,
    wattle_protocol protocol, const wattle_key *own_key, const wattle_key *peer_key,
    const uint8_t *request, size_t request_len, const wattle_options *options);

/* Whether or not it succeeds, it wipes the secrets, and a second call is WATTLE_ERR_EXCHANGE. */
WATTLE_CHECKED wattle_status wattle_exchange_finish(wattle_exchange *exchange, uint8_t *session_key,
                                                    size_t session_key_len, const uint8_t *reply,
                                                    size_t reply_len);

/* Wipes the exchange, finished or not, and releases its memory unless that is the caller's. NULL is
 * allowed. */
WATTLE_API void wattle_exchange_free(wattle_exchange *exchange);

/* Without a heap. The size is zero if the scheme does not encapsulate. */
WATTLE_API size_t wattle_exchange_memory_size(wattle_scheme scheme);
WATTLE_CHECKED wattle_status wattle_exchange_begin_in(wattle_exchange **exchange, void *memory,
                                                      size_t memory_size, uint8_t *request,
                                                      size_t request_size, wattle_protocol protocol,
                                                      const wattle_key *own_key,
                                                      const wattle_key *peer_key,
                                                      const wattle_options *options);

#endif
