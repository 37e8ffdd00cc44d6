/* The initiator's state in a key exchange. */
#ifndef WT_API_EXCHANGE_H
#define WT_API_EXCHANGE_H

#include "api/key.h"

#include <wattle/exchange.h>

/* What both sides agree on beforehand. */
typedef struct wt_parties {
    wattle_protocol protocol;
    const wattle_key *initiator; /* NULL in WATTLE_UAKE */
    const wattle_key *responder;
} wt_parties;

/* Behind it lie the secret sent to the responder, the ephemeral secret key, and the request. */
struct wattle_exchange {
    const wattle_exchange *self; /* NULL once finished; a copy points at the original */
    wt_parties parties;
    wattle_scheme scheme;
    size_t held_size; /* of what lies behind */
    void *memory;
    size_t memory_size;
    void (*release)(void *memory); /* NULL if the memory is the caller's */
};

#endif
