/* The driver of the ML-DSA-44 signing engine. It is freestanding, needs nothing else of Wattle, and
 * serves every configuration. One thread at a time may use an engine. */
#ifndef WATTLE_ENGINE_H
#define WATTLE_ENGINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WATTLE_ENGINE_SECRET_KEY_SIZE 2560
#define WATTLE_ENGINE_ATTEMPT_SIZE 5376
#define WATTLE_ENGINE_SIGNATURE_SIZE 2420
#define WATTLE_ENGINE_MU_SIZE 64
/* Of a message and its context together. A longer one goes in as mu. */
#define WATTLE_ENGINE_MAX_MESSAGE_SIZE 69

typedef enum wattle_engine_status {
    WATTLE_ENGINE_OK = 0,
    WATTLE_ENGINE_ERR_EMPTY = 1, /* the attempts ran out: load more, and ask again */
    WATTLE_ENGINE_ERR_FULL = 2,
    WATTLE_ENGINE_ERR_OUT_OF_TURN = 3, /* no key yet, or another user of the bus */
    WATTLE_ENGINE_ERR_ACCESS = 4,      /* the bus does not carry whole words to the right places */
    WATTLE_ENGINE_ERR_ABSENT = 16,     /* no engine of this version answers */
    WATTLE_ENGINE_ERR_TIMEOUT = 17,
    WATTLE_ENGINE_ERR_ARGUMENT = 18,
    WATTLE_ENGINE_ERR_MESSAGE_LENGTH = 19,
    WATTLE_ENGINE_ERR_KEY = 20,
    WATTLE_ENGINE_ERR_RANDOM = 21 /* from the firmware: its entropy source failed */
} wattle_engine_status;

/* 32-bit accesses, in order, at byte offsets from the engine's base. */
typedef struct wattle_engine_bus {
    uint32_t (*read)(void *state, uint32_t offset);
    void (*write)(void *state, uint32_t offset, uint32_t value);
    void *state;
    /* A DMA on the engine's streams, or NULL to sign through the registers. It sends the packet
     * with `tuser` as `is_mu`, stores the packet that answers, and returns that one's length: zero
     * if it is empty, or does not end in time. */
    size_t (*exchange)(void *state, uint8_t answer[WATTLE_ENGINE_SIGNATURE_SIZE],
                       const uint8_t *packet, size_t len, bool is_mu);
} wattle_engine_bus;

typedef struct wattle_engine {
    wattle_engine_bus bus;
    unsigned lanes;    /* a request spends attempts this many at a time */
    unsigned capacity; /* in attempts */
} wattle_engine;

#define WATTLE_ENGINE_CALL __attribute__((warn_unused_result)) wattle_engine_status

/* Finds the engine, and zeroises it. */
WATTLE_ENGINE_CALL wattle_engine_open(wattle_engine *engine, const wattle_engine_bus *bus);

/* Finds the engine, and leaves it as it is: for a program that only signs, and so needs only the
 * first page of the registers. */
WATTLE_ENGINE_CALL wattle_engine_attach(wattle_engine *engine, const wattle_engine_bus *bus);

/* Returns once the key and all attempts are erased. */
WATTLE_ENGINE_CALL wattle_engine_zeroise(const wattle_engine *engine);

/* Zeroises, then loads the expanded secret key of FIPS 204. Only its ranges are checked. */
WATTLE_ENGINE_CALL wattle_engine_load_key(const wattle_engine *engine, const uint8_t *secret_key,
                                          size_t secret_key_len);

/* Wipes the attempt whatever the outcome, since loading one twice gives the key away. */
WATTLE_ENGINE_CALL wattle_engine_load_attempt(const wattle_engine *engine, uint8_t *attempt,
                                              size_t attempt_len);

/* How many attempts wait. */
unsigned wattle_engine_level(const wattle_engine *engine);

/* These write WATTLE_ENGINE_SIGNATURE_SIZE bytes: zeros after a failure. */
WATTLE_ENGINE_CALL wattle_engine_sign(uint8_t *signature, size_t signature_size,
                                      const wattle_engine *engine, const void *message,
                                      size_t message_len, const void *context, size_t context_len);
WATTLE_ENGINE_CALL wattle_engine_sign_mu(uint8_t *signature, size_t signature_size,
                                         const wattle_engine *engine, const uint8_t *mu,
                                         size_t mu_len);

/* A short English sentence fragment, never NULL. */
const char *wattle_engine_status_message(wattle_engine_status status);

#endif
