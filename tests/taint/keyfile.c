/* A secret key through DER, base64 and hex, and back. */
#include "taint.h"

#include <wattle/encoding.h>

static void write_and_read(const wattle_key *key, wattle_keyfile_form form,
                           wattle_keyfile_format format) {
    static uint8_t file[8192];
    size_t len = 0;
    require_ok(wattle_keyfile_write(file, sizeof file, &len, key, form, format));
    require(taint_is_secret(file, len));
    wattle_key *again = NULL;
    require_ok(wattle_keyfile_read(&again, NULL, file, len));
    require_ok(wattle_key_export(file, sizeof file, &len, again, WATTLE_KEY_SECRET));
    require(taint_is_secret(file, len));
    wattle_key_free(again);
}

TAINT_CASE(key_files) {
    wattle_key *key = NULL;
    require_ok(wattle_key_generate(&key, WATTLE_ML_KEM_512, NULL));
    for (wattle_keyfile_form form = WATTLE_FORM_SEED; form <= WATTLE_FORM_BOTH; form++) {
        write_and_read(key, form, WATTLE_FORMAT_PEM);
        write_and_read(key, form, WATTLE_FORMAT_DER);
    }
    wattle_key_free(key);
}

TAINT_CASE(hex_secrets) {
    uint8_t secret[32] = {0x0a, 0xf0, 0x99};
    char text[2 * sizeof secret];
    size_t len = 0;
    wt_classify(secret, sizeof secret);
    require_ok(wattle_hex_encode(text, sizeof text, secret, sizeof secret));
    require_ok(wattle_hex_decode(secret, sizeof secret, &len, text, sizeof text));
    require(len == sizeof secret && taint_is_secret(secret, len));
}
