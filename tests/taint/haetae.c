/* HAETAE, from raw bytes, imported keys, prepared keys and streams. */
#include "taint.h"

enum { MAX_SECRET = 2752, MAX_SIGNATURE = 2948 };

static const wattle_options deterministic = {.flags = WATTLE_DETERMINISTIC};

static void require_valid(const wattle_key *key, const uint8_t *signature, size_t len,
                          const uint8_t *message) {
    require(!taint_is_secret(signature, len));
    require_ok(wattle_verify(key, signature, len, message, 4, NULL));
}

/* `number` is the seed and the message. */
static void check_set(wattle_scheme scheme, unsigned number) {
    const uint8_t message[4] = {(uint8_t)number, (uint8_t)(number >> 8)};
    uint8_t seed[32] = {message[0], message[1]};
    uint8_t secret_key[MAX_SECRET];
    uint8_t signature[MAX_SIGNATURE];
    size_t secret_len = 0;
    size_t len = 0;
    wattle_key *key = NULL;
    wt_classify(seed, sizeof seed);
    require_ok(wattle_key_import(&key, scheme, WATTLE_KEY_SEED, seed, sizeof seed));
    require_ok(wattle_key_export(secret_key, MAX_SECRET, &secret_len, key, WATTLE_KEY_SECRET));
    require(taint_is_secret(secret_key + secret_len - 64, 32));
    require(!taint_is_secret(secret_key, 992));
    wattle_key_free(key);

    /* All of the secret key is marked, so the library has to say which parts of it are public. */
    wt_classify(secret_key, secret_len);
    require_ok(wattle_key_import(&key, scheme, WATTLE_KEY_SECRET, secret_key, secret_len));
    require_ok(wattle_sign_raw(signature, MAX_SIGNATURE, &len, scheme, secret_key, secret_len,
                               message, sizeof message, &deterministic));
    require(taint_is_secret(secret_key + secret_len - 64, 32));
    require_valid(key, signature, len, message);
    require_ok(wattle_sign_raw(signature, MAX_SIGNATURE, &len, scheme, secret_key, secret_len,
                               message, sizeof message, &(wattle_options){.random = taint_random}));
    require_valid(key, signature, len, message);

    wattle_key *prepared = NULL;
    wattle_stream *stream = NULL;
    require_ok(wattle_key_prepare(&prepared, key));
    require_ok(wattle_sign_begin(&stream, prepared, NULL));
    require_ok(wattle_stream_update(stream, message, sizeof message));
    require_ok(wattle_sign_finish(stream, signature, MAX_SIGNATURE, &len));
    require_valid(prepared, signature, len, message);
    wattle_stream_free(stream);
    wattle_key_free(prepared);
    wattle_key_free(key);
}

/* These meet a mask outside the ball, and responses that do not fit a signature. */
TAINT_CASE(haetae) {
    check_set(WATTLE_HAETAE_2, 152);
    check_set(WATTLE_HAETAE_3, 137);
    check_set(WATTLE_HAETAE_5, 130);
}
