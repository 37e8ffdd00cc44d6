/* Hawk, from raw bytes, imported keys and prepared keys. */
#include "taint.h"

enum { MAX_PUBLIC = 2440, MAX_SECRET = 360, MAX_SIGNATURE = 1221 };

static void sign_by_each_route(const wattle_scheme_info *info, const wattle_key *key,
                               const uint8_t *secret_key) {
    wattle_key *prepared = NULL;
    require_ok(wattle_key_prepare(&prepared, key));
    for (uint8_t message = 0; message < 6; message++) {
        const wattle_options options = {.flags = WATTLE_ALLOW_BROKEN |
                                                 (message < 2 ? WATTLE_DETERMINISTIC : 0),
                                        .random = message == 5 ? taint_random : NULL};
        uint8_t signature[MAX_SIGNATURE];
        size_t len = 0;
        require_ok(
            message % 2 == 0
                ? wattle_sign(signature, MAX_SIGNATURE, &len, prepared, &message, 1, &options)
                : wattle_sign_raw(signature, MAX_SIGNATURE, &len, wattle_key_scheme(key),
                                  secret_key, info->secret_key_size, &message, 1, &options));
        require(!taint_is_secret(signature, len));
        require_ok(wattle_verify(prepared, signature, len, &message, 1, NULL));
    }
    wattle_key_free(prepared);
}

TAINT_CASE(hawk) {
    const wattle_scheme schemes[] = {WATTLE_HAWK_512, WATTLE_HAWK_1024};
    const wattle_options options = {.flags = WATTLE_ALLOW_BROKEN};
    for (size_t i = 0; i < WT_COUNT(schemes); i++) {
        wattle_scheme_info info;
        uint8_t public_key[MAX_PUBLIC];
        uint8_t secret_key[MAX_SECRET];
        require_ok(wattle_scheme_describe(&info, schemes[i]));
        const size_t len = info.secret_key_size;
        require_ok(
            wattle_key_generate_raw(public_key, MAX_PUBLIC, secret_key, len, schemes[i], &options));
        require(taint_is_secret(secret_key, info.seed_size));
        require(taint_is_secret(secret_key + info.seed_size, 64));
        require(!taint_is_secret(public_key, info.public_key_size));
        /* All of it, so the library has to say which parts are public. */
        wt_classify(secret_key, len);
        wattle_key *key = NULL;
        require_ok(wattle_key_import(&key, schemes[i], WATTLE_KEY_SECRET, secret_key, len));
        sign_by_each_route(&info, key, secret_key);
        wattle_key_free(key);

        /* Other parities of F send the import looking for another rounding. */
        uint8_t signature[MAX_SIGNATURE];
        size_t signature_len = 0;
        secret_key[info.seed_size] ^= 1;
        require(wattle_key_import(&key, schemes[i], WATTLE_KEY_SECRET, secret_key, len) ==
                WATTLE_ERR_KEY_EQUATION);
        require(wattle_sign_raw(signature, MAX_SIGNATURE, &signature_len, schemes[i], secret_key,
                                len, "", 0, &options) == WATTLE_ERR_KEY_EQUATION);
    }
}
