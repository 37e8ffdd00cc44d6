#include "twin.h"

#include "../driver/registers.h"
#include "support/support.h"

#include <string.h>

void twin_start(twin *t, uint64_t seed) {
    t->seed = seed;
    const wattle_options options = {.random = seeded_random, .random_state = &t->seed};
    assert_ok(wattle_key_generate_raw(t->public_key, sizeof t->public_key, t->secret_key,
                                      sizeof t->secret_key, WATTLE_ML_DSA_44, &options));
    t->bus = model_start();
    assert_ok(wattle_engine_open(&t->engine, t->bus));
    twin_load_key(t);
}

void twin_load_key(twin *t) {
    assert_true(wt_mldsa_family.prepared_size(WATTLE_ML_DSA_44, true) <= sizeof t->prepared);
    t->key = (wt_key){
        .scheme = WATTLE_ML_DSA_44, .public_key = t->public_key, .secret_key = t->secret_key};
    wt_mldsa_family.prepare(t->prepared, &t->key);
    t->key.prepared = t->prepared;
    t->loaded = t->spent = 0;
    assert_ok(wattle_engine_load_key(&t->engine, t->secret_key, sizeof t->secret_key));
}

void twin_make_attempt(twin *t, uint8_t *attempt) {
    WT_ALIGNED uint8_t made[WATTLE_ENGINE_ATTEMPT_SIZE];
    uint8_t fresh[WT_POOL_FRESH_SIZE];
    seeded_fill(&t->seed, fresh, sizeof fresh);
    wt_mldsa_pooling.make(&(wt_wave){1, {made}}, &t->key, fresh, 0);
    memcpy(attempt, made, sizeof made);
}

void twin_load(twin *t, const uint8_t *attempt) {
    uint8_t copy[WATTLE_ENGINE_ATTEMPT_SIZE];
    memcpy(copy, attempt, sizeof copy);
    memcpy(t->queue[t->loaded++ % TWIN_MOST_ATTEMPTS], attempt, sizeof copy);
    assert_ok(wattle_engine_load_attempt(&t->engine, copy, sizeof copy));
    assert_true(all_zero(copy, sizeof copy));
}

void twin_load_new(twin *t, size_t count) {
    for (; count > 0; count--) {
        uint8_t attempt[WATTLE_ENGINE_ATTEMPT_SIZE];
        twin_make_attempt(t, attempt);
        twin_load(t, attempt);
    }
}

void twin_load_wave(twin *t, uint32_t y_field) {
    enum { W0_AT = 768, W0_BITS = 1024 * 18 };
    for (size_t i = 0; i < t->engine.lanes; i++) {
        uint8_t attempt[WATTLE_ENGINE_ATTEMPT_SIZE];
        twin_make_attempt(t, attempt);
        memset(attempt + W0_AT, 0, sizeof attempt - W0_AT);
        for (size_t bit = 0; bit < 8 * (sizeof attempt - W0_AT); bit++) {
            const uint32_t field = bit < W0_BITS ? TWIN_PASSING : y_field;
            attempt[W0_AT + bit / 8] |= (uint8_t)((field >> bit % 18 & 1) << bit % 8);
        }
        twin_load(t, attempt);
    }
}

void twin_use_streams(twin *t, bool streams) {
    t->engine.bus.exchange = streams ? t->bus->exchange : NULL;
}

void twin_assert_error(const twin *t, uint32_t error) {
    while (t->bus->read(NULL, ENGINE_STATUS) & ENGINE_BUSY) {
    }
    assert_int_equal(ENGINE_ERROR(t->bus->read(NULL, ENGINE_STATUS)), error);
    t->bus->write(NULL, ENGINE_COMMAND, ENGINE_CLEAR);
    assert_int_equal(ENGINE_ERROR(t->bus->read(NULL, ENGINE_STATUS)), 0);
}

void twin_assert_blank(const twin *t) {
    assert_int_equal(t->bus->read(NULL, ENGINE_STATUS) & ~(uint32_t)ENGINE_BUSY, 0);
    assert_int_equal(t->bus->read(NULL, ENGINE_SIGNATURE), 0);
    twin_assert_error(t, ENGINE_OUT_OF_TURN);
    assert_int_equal(model_bytes_held(""), 0);
}

void twin_compare(twin *t, wattle_engine_status status, const uint8_t *mu) {
    uint8_t expected[WATTLE_ENGINE_SIGNATURE_SIZE] = {0};
    const size_t first = t->spent;
    t->place = 0;
    while (t->place == 0 && t->loaded - t->spent >= t->engine.lanes) {
        wt_wave wave = {.count = t->engine.lanes};
        for (size_t i = 0; i < wave.count; i++) {
            wave.entries[i] = t->queue[(t->spent + i) % TWIN_MOST_ATTEMPTS];
        }
        const size_t in_wave = wt_mldsa_pooling.spend(expected, &wave, &t->key, mu);
        t->place = in_wave > 0 ? t->spent - first + in_wave : 0;
        t->spent += wave.count;
    }
    assert_int_equal(status, t->place > 0 ? WATTLE_ENGINE_OK : WATTLE_ENGINE_ERR_EMPTY);
    assert_memory_equal(t->signature, expected, sizeof expected);
    assert_int_equal(wattle_engine_level(&t->engine), t->loaded - t->spent);
}

void twin_sign(twin *t, wattle_bytes message, wattle_bytes context) {
    uint8_t mu[WATTLE_MU_SIZE];
    wt_mldsa_family.compute_mu(mu, &t->key,
                               &(wt_message){.body = message.data,
                                             .body_len = message.len,
                                             .context = context.data,
                                             .context_len = context.len});
    twin_compare(t,
                 wattle_engine_sign(t->signature, sizeof t->signature, &t->engine, message.data,
                                    message.len, context.data, context.len),
                 mu);
}

void twin_sign_mu(twin *t, const uint8_t *mu) {
    twin_compare(
        t, wattle_engine_sign_mu(t->signature, sizeof t->signature, &t->engine, mu, WATTLE_MU_SIZE),
        mu);
}
