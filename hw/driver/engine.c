#include "engine.h"

#include "registers.h"

/* The secret key of FIPS 204, Algorithm 24. */
enum { TR_AT = 64, TR_SIZE = 64, S1_AT = 128, S2_AT = S1_AT + 384, T0_AT = S2_AT + 384 };
enum { S_BITS = 3, T0_BITS = 13, LARGEST_S_FIELD = 4, POLYNOMIALS = 4, COLUMNS = 256 };

enum {
    REPEATED_COLUMNS = 7,
    /* A read takes two cycles or more, and the longest request of any configuration under 2^18. */
    MOST_POLLS = 1 << 18
};

static uint32_t get(const wattle_engine *engine, uint32_t offset) {
    return engine->bus.read(engine->bus.state, offset);
}

static void put(const wattle_engine *engine, uint32_t offset, uint32_t value) {
    engine->bus.write(engine->bus.state, offset, value);
}

static uint32_t word_at(const uint8_t *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static void wipe(uint8_t *bytes, size_t len) {
    for (size_t i = 0; bytes != NULL && i < len; i++) {
        ((volatile uint8_t *)bytes)[i] = 0;
    }
}

/* Clears an error as it reports it, and with it whatever was partly loaded. */
static wattle_engine_status verdict_of(const wattle_engine *engine, uint32_t status) {
    if (ENGINE_ERROR(status) != 0) {
        put(engine, ENGINE_COMMAND, ENGINE_CLEAR);
    }
    return (wattle_engine_status)ENGINE_ERROR(status);
}

/* Until the engine is no longer busy, or shows one of `early`. */
static wattle_engine_status await(const wattle_engine *engine, uint32_t *status, uint32_t early) {
    for (uint32_t polls = 0; polls < MOST_POLLS; polls++) {
        *status = get(engine, ENGINE_STATUS);
        if ((*status & ENGINE_BUSY) == 0 || (*status & early) != 0) {
            return verdict_of(engine, *status);
        }
    }
    return WATTLE_ENGINE_ERR_TIMEOUT;
}

static wattle_engine_status await_turn(const wattle_engine *engine) {
    uint32_t status = 0;
    return await(engine, &status, 0);
}

/* A reset has dropped the key, and what was loaded with it. */
static wattle_engine_status await_keyed(const wattle_engine *engine) {
    uint32_t shown = 0;
    const wattle_engine_status status = await(engine, &shown, 0);
    return status == WATTLE_ENGINE_OK && (shown & ENGINE_KEYED) == 0 ? WATTLE_ENGINE_ERR_OUT_OF_TURN
                                                                     : status;
}

wattle_engine_status wattle_engine_attach(wattle_engine *engine, const wattle_engine_bus *bus) {
    if (engine == NULL || bus == NULL || bus->read == NULL || bus->write == NULL) {
        return WATTLE_ENGINE_ERR_ARGUMENT;
    }
    *engine = (wattle_engine){.bus = *bus};
    if (get(engine, ENGINE_ID) != ENGINE_IDENTITY) {
        return WATTLE_ENGINE_ERR_ABSENT;
    }
    const uint32_t configuration = get(engine, ENGINE_CONFIG);
    engine->lanes = configuration & 0xff;
    engine->capacity = configuration >> 8 & 0xff;
    return WATTLE_ENGINE_OK;
}

wattle_engine_status wattle_engine_open(wattle_engine *engine, const wattle_engine_bus *bus) {
    const wattle_engine_status status = wattle_engine_attach(engine, bus);
    return status == WATTLE_ENGINE_OK ? wattle_engine_zeroise(engine) : status;
}

wattle_engine_status wattle_engine_zeroise(const wattle_engine *engine) {
    put(engine, ENGINE_COMMAND, ENGINE_ZEROISE);
    return await_turn(engine);
}

static uint32_t field_at(const uint8_t *packed, size_t index, unsigned bits) {
    uint32_t field = 0;
    const size_t first = index * bits / 8;
    for (size_t at = first; at <= (index * bits + bits - 1) / 8; at++) {
        field |= (uint32_t)packed[at] << 8 * (at - first);
    }
    return field >> (index * bits % 8) & ((1U << bits) - 1);
}

static bool is_in_range(const uint8_t *secret_key) {
    uint32_t borrows = 0;
    for (size_t i = 0; i < 2 * POLYNOMIALS * COLUMNS; i++) {
        borrows |= LARGEST_S_FIELD - field_at(secret_key + S1_AT, i, S_BITS);
    }
    return borrows >> 31 == 0;
}

wattle_engine_status wattle_engine_load_key(const wattle_engine *engine, const uint8_t *secret_key,
                                            size_t secret_key_len) {
    if (secret_key == NULL || secret_key_len != WATTLE_ENGINE_SECRET_KEY_SIZE ||
        !is_in_range(secret_key)) {
        return WATTLE_ENGINE_ERR_KEY;
    }
    const wattle_engine_status status = wattle_engine_zeroise(engine);
    if (status != WATTLE_ENGINE_OK) {
        return status;
    }
    for (size_t at = 0; at < TR_SIZE; at += 4) {
        put(engine, ENGINE_KEY, word_at(secret_key + TR_AT + at));
    }
    for (size_t column = 0; column < COLUMNS + REPEATED_COLUMNS; column++) {
        for (size_t polynomial = 0; polynomial < POLYNOMIALS; polynomial++) {
            const size_t i = polynomial * COLUMNS + column % COLUMNS;
            put(engine, ENGINE_KEY,
                field_at(secret_key + S1_AT, i, S_BITS) |
                    field_at(secret_key + S2_AT, i, S_BITS) << S_BITS |
                    field_at(secret_key + T0_AT, i, T0_BITS) << 2 * S_BITS);
        }
    }
    return await_keyed(engine);
}

wattle_engine_status wattle_engine_load_attempt(const wattle_engine *engine, uint8_t *attempt,
                                                size_t attempt_len) {
    wattle_engine_status status = attempt != NULL && attempt_len == WATTLE_ENGINE_ATTEMPT_SIZE
                                      ? await_turn(engine)
                                      : WATTLE_ENGINE_ERR_ARGUMENT;
    if (status == WATTLE_ENGINE_OK) {
        /* Drops what an interrupted load may have left, so that this one starts at its start. */
        put(engine, ENGINE_COMMAND, ENGINE_CLEAR);
        for (size_t at = 0; at < attempt_len; at += 4) {
            put(engine, ENGINE_ATTEMPT, word_at(attempt + at));
        }
        status = await_keyed(engine);
    }
    wipe(attempt, attempt_len);
    return status;
}

unsigned wattle_engine_level(const wattle_engine *engine) {
    return ENGINE_LEVEL(get(engine, ENGINE_STATUS));
}

/* `input` is padded to whole words. */
static wattle_engine_status through_registers(uint8_t *signature, const wattle_engine *engine,
                                              uint32_t command, const uint8_t *input,
                                              uint32_t len) {
    for (uint32_t at = 0; at < len; at += 4) {
        put(engine, ENGINE_MESSAGE + at, word_at(input + at));
    }
    put(engine, ENGINE_COMMAND, command | len << 8);
    uint32_t shown = 0;
    const wattle_engine_status status = await(engine, &shown, ENGINE_READY);
    for (size_t at = 0; status == WATTLE_ENGINE_OK && at < WATTLE_ENGINE_SIGNATURE_SIZE; at += 4) {
        const uint32_t word = get(engine, ENGINE_SIGNATURE);
        for (size_t i = 0; i < 4; i++) {
            signature[at + i] = (uint8_t)(word >> 8 * i);
        }
    }
    /* A reset meanwhile has made the later reads fail. */
    return status == WATTLE_ENGINE_OK ? verdict_of(engine, get(engine, ENGINE_STATUS)) : status;
}

static wattle_engine_status request(uint8_t *signature, const wattle_engine *engine,
                                    uint32_t command, const uint8_t *input, uint32_t len) {
    /* Without a key the stream would only stall. */
    const wattle_engine_status status = await_keyed(engine);
    if (status != WATTLE_ENGINE_OK) {
        return status;
    }
    if (engine->bus.exchange == NULL) {
        return through_registers(signature, engine, command, input, len);
    }
    if (engine->bus.exchange(engine->bus.state, signature, input, len, command == ENGINE_SIGN_MU) ==
        WATTLE_ENGINE_SIGNATURE_SIZE) {
        return WATTLE_ENGINE_OK;
    }
    const wattle_engine_status cause = await_keyed(engine);
    return cause != WATTLE_ENGINE_OK ? cause : WATTLE_ENGINE_ERR_TIMEOUT;
}

static wattle_engine_status conclude(uint8_t *signature, size_t size, wattle_engine_status status) {
    if (status != WATTLE_ENGINE_OK) {
        wipe(signature, size);
    }
    return status;
}

wattle_engine_status wattle_engine_sign(uint8_t *signature, size_t signature_size,
                                        const wattle_engine *engine, const void *message,
                                        size_t message_len, const void *context,
                                        size_t context_len) {
    if (signature == NULL || signature_size < WATTLE_ENGINE_SIGNATURE_SIZE ||
        (message == NULL && message_len > 0) || (context == NULL && context_len > 0)) {
        return conclude(signature, signature_size, WATTLE_ENGINE_ERR_ARGUMENT);
    }
    if (context_len > WATTLE_ENGINE_MAX_MESSAGE_SIZE ||
        message_len > WATTLE_ENGINE_MAX_MESSAGE_SIZE - context_len) {
        return conclude(signature, signature_size, WATTLE_ENGINE_ERR_MESSAGE_LENGTH);
    }
    /* M' of Algorithm 2. */
    uint8_t framed[2 + WATTLE_ENGINE_MAX_MESSAGE_SIZE + 1] = {0, (uint8_t)context_len};
    uint32_t len = 2;
    for (size_t i = 0; i < context_len; i++) {
        framed[len++] = ((const uint8_t *)context)[i];
    }
    for (size_t i = 0; i < message_len; i++) {
        framed[len++] = ((const uint8_t *)message)[i];
    }
    return conclude(signature, signature_size,
                    request(signature, engine, ENGINE_SIGN_MESSAGE, framed, len));
}

wattle_engine_status wattle_engine_sign_mu(uint8_t *signature, size_t signature_size,
                                           const wattle_engine *engine, const uint8_t *mu,
                                           size_t mu_len) {
    const bool fits = signature != NULL && signature_size >= WATTLE_ENGINE_SIGNATURE_SIZE &&
                      mu != NULL && mu_len == WATTLE_ENGINE_MU_SIZE;
    return conclude(signature, signature_size,
                    fits ? request(signature, engine, ENGINE_SIGN_MU, mu, WATTLE_ENGINE_MU_SIZE)
                         : WATTLE_ENGINE_ERR_ARGUMENT);
}

const char *wattle_engine_status_message(wattle_engine_status status) {
    switch (status) {
    case WATTLE_ENGINE_OK:
        return "success";
    case WATTLE_ENGINE_ERR_EMPTY:
        return "the engine ran out of attempts";
    case WATTLE_ENGINE_ERR_FULL:
        return "the engine's queue is full";
    case WATTLE_ENGINE_ERR_OUT_OF_TURN:
        return "the engine has no key, was reset, or is in use by someone else";
    case WATTLE_ENGINE_ERR_ACCESS:
        return "the engine saw an access that its registers do not have";
    case WATTLE_ENGINE_ERR_ABSENT:
        return "no engine of this version answers on the bus";
    case WATTLE_ENGINE_ERR_TIMEOUT:
        return "the engine stays busy, or its DMA gives no answer";
    case WATTLE_ENGINE_ERR_ARGUMENT:
        return "an argument is NULL or has the wrong length";
    case WATTLE_ENGINE_ERR_MESSAGE_LENGTH:
        return "message and context are longer than 69 bytes together; give mu instead";
    case WATTLE_ENGINE_ERR_KEY:
        return "the key is not an expanded ML-DSA-44 secret key";
    case WATTLE_ENGINE_ERR_RANDOM:
        return "the entropy source failed";
    }
    return "unknown status";
}
