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
    const wattle_engine_bus *bus;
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

/* Through the DMA, as at the start, or through the registers. */
void twin_use_streams(twin *t, bool streams);

/* A packed field is gamma1 less the coefficient. Of y, one of 90 fails if c * s1 has 12 or more
 * there: seldom in the one row that is screened, and surely in some other. */
enum { TWIN_PASSING = 1 << 17, TWIN_FAILING_THE_SCREEN = 0, TWIN_FAILING_LATER = 90 };

/* A wave of attempts with w0 = 0, and this in every field of y. */
void twin_load_wave(twin *t, uint32_t y_field);

/* For a request that the test made itself, and whose result it left in `signature`. */
void twin_compare(twin *t, wattle_engine_status status, const uint8_t *mu);

/* Once the engine rests: asserts that it shows this error, and clears it. */
void twin_assert_error(const twin *t, uint32_t error);

/* That it holds no key, attempt or response. */
void twin_assert_blank(const twin *t);

/* These assert that both spend the same attempts, and give the same bytes or both run out. */
void twin_sign(twin *t, wattle_bytes message, wattle_bytes context);
void twin_sign_mu(twin *t, const uint8_t *mu);

#endif
