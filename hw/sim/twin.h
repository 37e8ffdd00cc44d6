/* The engine and the library's online signing side by side, on the same key and attempts. */
#ifndef SIM_TWIN_H
#define SIM_TWIN_H

#include "model.h"
#include "schemes/mldsa/mldsa.h"

enum { TWIN_MOST_ATTEMPTS = 256, TWIN_PUBLIC_KEY_SIZE = 1312 };

typedef struct twin {
    WT_ALIGNED uint8_t queue[TWIN_MOST_ATTEMPTS][WATTLE_ENGINE_ATTEMPT_SIZE];
    WT_ALIGNED uint8_t prepared[64 * 1024];
    uint8_t public_key[TWIN_PUBLIC_KEY_SIZE];
    uint8_t secret_key[WATTLE_ENGINE_SECRET_KEY_SIZE];
    wattle_engine engine;
    wt_key key;
    uint64_t seed;
    size_t loaded;
    size_t spent;
    /* Of the last request. `place` counts from 1; zero if every attempt was rejected. */
    size_t place;
    uint8_t signature[WATTLE_ENGINE_SIGNATURE_SIZE];
} twin;

/* Each fails a cmocka assertion if anything goes wrong. */

/* Starts the model, and loads a key made from the seed. */
void twin_start(twin *t, uint64_t seed);

/* Loads `secret_key` as it is now, consistent or not, and empties the queue. */
void twin_load_key(twin *t);

void twin_make_attempt(twin *t, uint8_t *attempt);
void twin_load(twin *t, const uint8_t *attempt);
void twin_load_new(twin *t, size_t count);

/* These assert that both spend the same attempts, and give the same bytes or both run out. */
void twin_sign(twin *t, wattle_bytes message, wattle_bytes context);
void twin_sign_mu(twin *t, const uint8_t *mu);

#endif
