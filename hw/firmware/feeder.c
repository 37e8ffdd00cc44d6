#include "feeder.h"

#include "api/key.h"
#include "schemes/mldsa/mldsa.h"

#include <wattle/sign.h>

static wattle_engine_status take_key(wattle_feeder *feeder, const wattle_key *key) {
    if (wattle_key_scheme(key) != WATTLE_ML_DSA_44 || !wattle_key_has(key, WATTLE_KEY_SECRET) ||
        wattle_key_prepare_in(&feeder->key, feeder->key_memory, sizeof feeder->key_memory, key) !=
            WATTLE_OK) {
        return WATTLE_ENGINE_ERR_KEY;
    }
    return wattle_engine_load_key(&feeder->engine, feeder->key->view.secret_key,
                                  WATTLE_ENGINE_SECRET_KEY_SIZE);
}

wattle_engine_status wattle_feeder_begin(wattle_feeder *feeder, const wattle_engine_bus *bus,
                                         const wattle_key *key, wattle_random_fn *entropy,
                                         void *entropy_state) {
    if (feeder == NULL) {
        return WATTLE_ENGINE_ERR_ARGUMENT;
    }
    wattle_wipe(feeder, sizeof *feeder);
    feeder->entropy = entropy;
    feeder->entropy_state = entropy_state;
    /* First, so that no failure leaves an earlier key in the engine. */
    wattle_engine_status status = wattle_engine_open(&feeder->engine, bus);
    if (status == WATTLE_ENGINE_OK) {
        status = entropy != NULL ? take_key(feeder, key) : WATTLE_ENGINE_ERR_RANDOM;
    }
    if (status != WATTLE_ENGINE_OK) {
        const wattle_engine_status ended = wattle_feeder_end(feeder);
        wattle_wipe(feeder, sizeof *feeder);
        return ended != WATTLE_ENGINE_OK ? ended : status;
    }
    return status;
}

static bool has_begun(const wattle_feeder *feeder) {
    return feeder != NULL && feeder->key != NULL;
}

wattle_engine_status wattle_feeder_fill(wattle_feeder *feeder, size_t most) {
    if (!has_begun(feeder)) {
        return WATTLE_ENGINE_ERR_ARGUMENT;
    }
    const unsigned level = wattle_engine_level(&feeder->engine);
    size_t count = level < feeder->engine.capacity ? feeder->engine.capacity - level : 0;
    count = count < most ? count : most;

    uint8_t fresh[WT_POOL_FRESH_SIZE];
    WT_ALIGNED uint8_t attempt[WATTLE_ENGINE_ATTEMPT_SIZE];
    const wt_randomness source = {.source = feeder->entropy, .state = feeder->entropy_state};
    wattle_engine_status status =
        count == 0 || wt_random_bytes(fresh, sizeof fresh, &source) == WATTLE_OK
            ? WATTLE_ENGINE_OK
            : WATTLE_ENGINE_ERR_RANDOM;
    for (; status == WATTLE_ENGINE_OK && count > 0; count--) {
        wt_mldsa_make_wave(&(wt_wave){1, {attempt}}, &feeder->key->view, fresh, feeder->made++);
        status = wattle_engine_load_attempt(&feeder->engine, attempt, sizeof attempt);
    }
    wattle_wipe(fresh, sizeof fresh);
    return status;
}

wattle_engine_status wattle_feeder_sign(uint8_t *signature, size_t signature_size,
                                        const wattle_feeder *feeder, const void *message,
                                        size_t message_len, const void *context,
                                        size_t context_len) {
    if (!has_begun(feeder)) {
        wattle_wipe(signature, signature_size);
        return WATTLE_ENGINE_ERR_ARGUMENT;
    }
    const wattle_engine_status status = wattle_engine_sign(
        signature, signature_size, &feeder->engine, message, message_len, context, context_len);
    if (status != WATTLE_ENGINE_ERR_MESSAGE_LENGTH) {
        return status;
    }
    uint8_t mu[WATTLE_MU_SIZE];
    const wattle_options options = {.context = context, .context_len = context_len};
    return wattle_compute_mu(mu, sizeof mu, feeder->key, message, message_len, &options) ==
                   WATTLE_OK
               ? wattle_engine_sign_mu(signature, signature_size, &feeder->engine, mu, sizeof mu)
               : WATTLE_ENGINE_ERR_ARGUMENT;
}

wattle_engine_status wattle_feeder_end(wattle_feeder *feeder) {
    if (!has_begun(feeder)) {
        return WATTLE_ENGINE_OK;
    }
    const wattle_engine engine = feeder->engine;
    wattle_wipe(feeder, sizeof *feeder);
    return wattle_engine_zeroise(&engine);
}
