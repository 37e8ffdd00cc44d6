/* SLH-DSA with each of its three combinations of hashes. The "s" sets run the same code, but take
 * minutes under valgrind. */
#include "taint.h"

static uint8_t signature[35664];
static const uint8_t message[1000];

static void sign_in_two_passes(const wattle_key *key, size_t second_len, wattle_status expected) {
    wattle_stream *stream = NULL;
    size_t len = 0;
    require_ok(wattle_sign_begin(&stream, key, NULL));
    require_ok(wattle_stream_update(stream, message, sizeof message));
    require_ok(wattle_stream_rewind(stream));
    require_ok(wattle_stream_update(stream, message, second_len));
    require(wattle_sign_finish(stream, signature, sizeof signature, &len) == expected);
    require(!taint_is_secret(signature, sizeof signature));
    wattle_stream_free(stream);
}

static void check_set(wattle_scheme scheme, bool prepare) {
    wattle_key *key = NULL;
    uint8_t secret[128];
    size_t secret_len = 0;
    require_ok(wattle_key_generate(&key, scheme, NULL));
    require_ok(wattle_key_export(secret, sizeof secret, &secret_len, key, WATTLE_KEY_SECRET));
    require(taint_is_secret(secret, secret_len / 4));
    require(taint_is_secret(secret + secret_len / 4, secret_len / 4));
    wattle_key_free(key);

    /* As if read from a file, with its public half marked too. */
    wt_classify(secret, secret_len);
    const wattle_options options = {.flags = WATTLE_DETERMINISTIC};
    size_t len = 0;
    require_ok(wattle_sign_raw(signature, sizeof signature, &len, scheme, secret, secret_len, "abc",
                               3, &options));
    require_ok(wattle_key_import(&key, scheme, WATTLE_KEY_SECRET, secret, secret_len));
    require_ok(wattle_verify(key, signature, len, "abc", 3, NULL));

    sign_in_two_passes(key, sizeof message - 1, WATTLE_ERR_MESSAGE_CHANGED);
    if (prepare) {
        wattle_key *prepared = NULL;
        require_ok(wattle_key_prepare(&prepared, key));
        sign_in_two_passes(prepared, sizeof message, WATTLE_OK);
        wattle_key_free(prepared);
    }
    wattle_key_free(key);
}

/* Preparing is the same code whatever the hash. */
TAINT_CASE(slhdsa) {
    check_set(WATTLE_SLH_DSA_SHA2_128F, true);
    check_set(WATTLE_SLH_DSA_SHA2_192F, false);
    check_set(WATTLE_SLH_DSA_SHAKE_128F, false);
}
