#include "keys/save.h"

#include "keys/age_keys.h"
#include "keys/encrypted.h"
#include "keys/jwk.h"
#include "kit/names.h"
#include "kit/report.h"
#include "kit/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>
#include <wattle/encoding.h>

bool key_format_find(key_format *format, const char *name) {
    static const char *const names[] = {"pem", "der", "raw", "hex", "jwk", "age", "c"};
    for (*format = FORMAT_PEM; *format <= FORMAT_C; (*format)++) {
        if (name == NULL || strcasecmp(name, names[*format]) == 0) {
            return true;
        }
    }
    return app_fail("--format takes pem, der, raw, hex, jwk, age or c, not '%s'", name);
}

const char *key_form_name(wattle_keyfile_form form) {
    static const char *const names[] = {[WATTLE_FORM_PUBLIC] = "public",
                                        [WATTLE_FORM_SECRET] = "secret",
                                        [WATTLE_FORM_SEED] = "seed",
                                        [WATTLE_FORM_EXPANDED] = "expanded",
                                        [WATTLE_FORM_BOTH] = "both"};
    return names[form];
}

bool key_form_find(wattle_keyfile_form *form, const char *name) {
    if (name == NULL) {
        *form = WATTLE_FORM_SECRET;
        return true;
    }
    for (*form = WATTLE_FORM_SEED; *form <= WATTLE_FORM_BOTH; (*form)++) {
        if (strcasecmp(name, key_form_name(*form)) == 0) {
            return true;
        }
    }
    return app_fail("--form takes seed, expanded or both, not '%s'", name);
}

static bool check_form(wattle_status status, const wattle_key *key, wattle_keyfile_form form) {
    if (status != WATTLE_ERR_OPTION) {
        return app_check(status);
    }
    const wattle_scheme_info info = app_describe(wattle_key_scheme(key));
    return app_fail("a key file of %s has no form '%s'; leave out --form", info.name,
                    key_form_name(form));
}

static bool encode_raw(buffer *file, const wattle_key *key, wattle_keyfile_form form) {
    if (form == WATTLE_FORM_BOTH) {
        return app_fail("a raw key is the seed or the expanded key; --form both needs pem or der");
    }
    const wattle_scheme_info info = app_describe(wattle_key_scheme(key));
    wattle_key_part part = form == WATTLE_FORM_PUBLIC ? WATTLE_KEY_PUBLIC : WATTLE_KEY_SECRET;
    if (form == WATTLE_FORM_SEED ||
        (form == WATTLE_FORM_SECRET &&
         wattle_keyfile_write_size(key, WATTLE_FORM_SEED, WATTLE_FORMAT_DER) > 0)) {
        part = WATTLE_KEY_SEED;
    }
    return buffer_make(file, info.public_key_size + info.secret_key_size + info.seed_size) &&
           check_form(wattle_key_export(file->data, file->size, &file->len, key, part), key, form);
}

static bool encode_keyfile(buffer *file, const wattle_key *key, wattle_keyfile_form form,
                           wattle_keyfile_format format) {
    return buffer_make(file, wattle_keyfile_write_size(key, form, format)) &&
           check_form(wattle_keyfile_write(file->data, file->size, &file->len, key, form, format),
                      key, form);
}

/* The scheme is its number, since most LMS and XMSS sets have no constant. */
bool key_encode_c(buffer *file, const wattle_key *key, const char *name) {
    enum { PER_LINE = 12, EACH = sizeof "\n    0x00,", AROUND = 512 + 2 * MOST_C_NAME_LEN };
    const wattle_scheme scheme = wattle_key_scheme(key);
    char fingerprint[FINGERPRINT_SIZE];
    buffer raw = {0};
    const bool ok = encode_raw(&raw, key, WATTLE_FORM_PUBLIC) &&
                    key_fingerprint(fingerprint, key) && buffer_make(file, raw.len * EACH + AROUND);
    if (ok) {
        char *text = (char *)file->data;
        int len = snprintf(text, AROUND,
                           "/* %s\n * fingerprint %s */\n#include <stdint.h>\n\n"
                           "static const uint64_t %s_scheme = 0x%" PRIx64 ";\n"
                           "static const uint8_t %s[%zu] = {",
                           app_describe(scheme).name, fingerprint, name, scheme, name, raw.len);
        for (size_t i = 0; i < raw.len; i++) {
            len += snprintf(text + len, EACH, "%s0x%02x,", i % PER_LINE == 0 ? "\n    " : " ",
                            raw.data[i]);
        }
        file->len = (size_t)len + (size_t)snprintf(text + len, EACH, "\n};\n");
    }
    buffer_free(&raw);
    return ok;
}

bool key_encode(buffer *file, const wattle_key *key, wattle_keyfile_form form, key_format format,
                const buffer *phrase) {
    buffer inner = {0};
    bool ok = false;
    if (phrase != NULL) {
        ok = encode_keyfile(&inner, key, form, WATTLE_FORMAT_DER) &&
             encrypted_make(file, &inner, phrase, format == FORMAT_PEM);
    } else if (format == FORMAT_HEX) {
        ok = encode_raw(&inner, key, form) && text_make_hex(file, &inner);
    } else if (format == FORMAT_JWK) {
        ok = key_encode_jwk(file, key, form);
    } else if (format == FORMAT_AGE) {
        ok = key_encode_age(file, key, form != WATTLE_FORM_PUBLIC);
    } else if (format == FORMAT_C) {
        ok = form == WATTLE_FORM_PUBLIC
                 ? key_encode_c(file, key, "public_key")
                 : app_fail("--format c is for public keys; see 'wattle key public'");
    } else if (format == FORMAT_RAW) {
        ok = encode_raw(file, key, form);
    } else {
        ok = encode_keyfile(file, key, form,
                            format == FORMAT_PEM ? WATTLE_FORMAT_PEM : WATTLE_FORMAT_DER);
    }
    buffer_free(&inner);
    return ok;
}

bool key_fingerprint(char fingerprint[FINGERPRINT_SIZE], const wattle_key *key) {
    uint8_t digest[FINGERPRINT_SIZE / 2];
    buffer der = {0};
    const bool ok =
        encode_keyfile(&der, key, WATTLE_FORM_PUBLIC, WATTLE_FORMAT_DER) &&
        app_check(wattle_hash(digest, sizeof digest, WATTLE_SHA2_256, der.data, der.len)) &&
        app_check(wattle_hex_encode(fingerprint, FINGERPRINT_SIZE, digest, sizeof digest));
    fingerprint[FINGERPRINT_SIZE - 1] = '\0';
    buffer_free(&der);
    return ok;
}
