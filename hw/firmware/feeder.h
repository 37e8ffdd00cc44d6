/* The offline phase as firmware: it makes attempts as a pool does, and feeds them to the engine.
 * It needs no heap and no operating system. One thread at a time may use a feeder. */
#ifndef WATTLE_FEEDER_H
#define WATTLE_FEEDER_H

#include "../driver/engine.h"

#include <wattle/key.h>

#define WATTLE_FEEDER_KEY_MEMORY 40960

/* The members are the feeder's own. It must stay in place, and never be copied or saved. */
typedef struct wattle_feeder {
    wattle_engine engine;
    wattle_key *key;
    wattle_random_fn *entropy;
    void *entropy_state;
    uint64_t made;
    uint8_t key_memory[WATTLE_FEEDER_KEY_MEMORY];
} wattle_feeder;

/* Opens the engine and loads it with an ML-DSA-44 secret key, of which the feeder keeps a copy.
 * After a failure neither holds a key.
 *
 * `entropy` is required. It must never repeat, across resets too: the same 32 bytes after two
 * resets give the same attempts, and so give the key away. */
WATTLE_ENGINE_CALL wattle_feeder_begin(wattle_feeder *feeder, const wattle_engine_bus *bus,
                                       const wattle_key *key, wattle_random_fn *entropy,
                                       void *entropy_state);

/* Adds attempts until it has added `most` or the queue is full. */
WATTLE_ENGINE_CALL wattle_feeder_fill(wattle_feeder *feeder, size_t most);

/* Like wattle_engine_sign(), for a message of any length: of a long one it computes mu. */
WATTLE_ENGINE_CALL wattle_feeder_sign(uint8_t *signature, size_t signature_size,
                                      const wattle_feeder *feeder, const void *message,
                                      size_t message_len, const void *context, size_t context_len);

/* Wipes the feeder, and zeroises the engine. */
WATTLE_ENGINE_CALL wattle_feeder_end(wattle_feeder *feeder);

#endif
