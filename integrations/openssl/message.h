/* A message that arrives in pieces. OpenSSL duplicates an operation at will, and gives a verifier
 * the signature last. A scheme that allows both is streamed. For the others the message is held
 * until its end, so a stateful key takes a leaf only when it signs. */
#ifndef OPENSSL_WATTLE_MESSAGE_H
#define OPENSSL_WATTLE_MESSAGE_H

#include "key.h"

#include <openssl/buffer.h>

enum { MAX_HELD_MESSAGE = 1 << 30 };

/* Zeroed, it is an empty message. At most one of the two is set. */
typedef struct message {
    wattle_stream *stream;
    BUF_MEM *held;
    bool spoilt; /* a piece was lost */
} message;

typedef struct message_use {
    key *key;
    bool signing;
    wattle_options options; /* must stay the same once a stream has begun */
} message_use;

bool message_add(message *to, const message_use *use, wattle_bytes piece);
bool message_copy(message *copy, const message *from, const algorithm *of);
void message_clear(message *cleared);

/* These leave the message empty. */
hybrid_status message_sign(uint8_t *signature, size_t signature_size, size_t *signature_len,
                           message *whole, const message_use *use);
hybrid_status message_verify(message *whole, const message_use *use, wattle_bytes signature);

#endif
