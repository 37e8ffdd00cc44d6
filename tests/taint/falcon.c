/* Falcon from end to end: key generation, import, and signing from each form of key. */
#include "taint.h"

enum { MAX_PUBLIC = 1793, MAX_SECRET = 2305, MAX_SIGNATURE = 1462 };

static void sign_in_each_way(const wattle_scheme_info *info, const wattle_key *prepared,
                             const uint8_t *secret_key) {
    for (uint8_t way = 0; way < 3; way++) {
        uint8_t signature[MAX_SIGNATURE];
        size_t len = 0;
        wattle_stream *stream = NULL;
        if (way == 0) {
            require_ok(wattle_sign_raw(signature, MAX_SIGNATURE, &len, wattle_key_scheme(prepared),
                                       secret_key, info->secret_key_size, &way, 1, NULL));
        } else if (way == 1) {
            require_ok(wattle_sign(signature, MAX_SIGNATURE, &len, prepared, &way, 1, NULL));
        } else {
            require_ok(wattle_sign_begin(&stream, prepared, NULL));
            require_ok(wattle_stream_update(stream, &way, 1));
            require_ok(wattle_sign_finish(stream, signature, MAX_SIGNATURE, &len));
            wattle_stream_free(stream);
        }
        require(!taint_is_secret(signature, len));
        require_ok(wattle_verify(prepared, signature, len, &way, 1, NULL));
    }
}

/* The whole secret key is marked, its header too. */
TAINT_CASE(falcon) {
    const wattle_scheme schemes[] = {WATTLE_FALCON_512, WATTLE_FALCON_PADDED_1024};
    for (size_t i = 0; i < WT_COUNT(schemes); i++) {
        wattle_scheme_info info;
        uint8_t public_key[MAX_PUBLIC];
        uint8_t secret_key[MAX_SECRET];
        require_ok(wattle_scheme_describe(&info, schemes[i]));
        const size_t len = info.secret_key_size;
        require_ok(wattle_key_generate_raw(public_key, MAX_PUBLIC, secret_key, MAX_SECRET,
                                           schemes[i], NULL));
        require(taint_is_secret(secret_key + 1, 32) && taint_is_secret(secret_key + len - 32, 32));
        require(!taint_is_secret(public_key, info.public_key_size));
        wt_classify(secret_key, len);
        wattle_key *key = NULL;
        wattle_key *prepared = NULL;
        require_ok(wattle_key_import(&key, schemes[i], WATTLE_KEY_SECRET, secret_key, len));
        require_ok(wattle_key_prepare(&prepared, key));
        sign_in_each_way(&info, prepared, secret_key);
        wattle_key_free(key);
        wattle_key_free(prepared);

        /* Only the verdict on a damaged key is revealed. */
        wt_fill(secret_key + len - 8, 1, 8);
        wt_classify(secret_key, len);
        require(wattle_key_import(&key, schemes[i], WATTLE_KEY_SECRET, secret_key, len) ==
                WATTLE_ERR_KEY_EQUATION);
    }
}
