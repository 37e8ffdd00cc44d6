#include "keys/recognise.h"

#include "kit/input.h"
#include "kit/names.h"
#include "kit/text.h"

#include <openssl/pkcs12.h>
#include <string.h>
#include <unistd.h>
#include <wattle/encoding.h>

enum { DER_INTEGER = 0x02, DER_SEQUENCE = 0x30, DER_LONG_LENGTH = 0x80 };

bool holds_pem(const buffer *text) {
    wattle_pem_block block;
    return wattle_pem_find(&block, (const char *)text->data, text->len) !=
           WATTLE_ERR_KEYFILE_NO_KEY;
}

bool begins_like_der(const buffer *bytes) {
    const uint8_t *c = bytes->data;
    if (bytes->len < 8 || c[0] != DER_SEQUENCE || c[1] > DER_LONG_LENGTH + 3) {
        return false;
    }
    const bool is_long = c[1] > DER_LONG_LENGTH;
    const uint8_t *first = c + 2 + (is_long ? c[1] - DER_LONG_LENGTH : 0);
    /* Hex text begins with the same '0' characters, but has no OID tag after them. */
    return (first[0] == DER_INTEGER && first[1] == 1) ||
           (first[0] == DER_SEQUENCE && (is_long || first[2] == 0x06));
}

bool holds_pkcs12(const buffer *bytes) {
    const uint8_t *at = bytes->data;
    PKCS12 *archive = begins_like_der(bytes) ? d2i_PKCS12(NULL, &at, (long)bytes->len) : NULL;
    const bool found = archive != NULL;
    PKCS12_free(archive);
    return found;
}

bool attempt_found_key(const key_attempt *attempt) {
    return attempt->info.oid[0] != '\0' || attempt->loaded.encrypted ||
           attempt->status == WATTLE_ERR_KEYFILE_ENCRYPTED ||
           attempt->status == WATTLE_ERR_STATEFUL;
}

static bool is_der_key(const buffer *bytes) {
    key_attempt attempt = {0};
    const bool found = key_try_der(&attempt, bytes, NULL) && attempt_found_key(&attempt);
    wattle_key_free(attempt.loaded.key);
    return found || holds_pkcs12(bytes);
}

/* Other programs' keys count too: "RSA PRIVATE KEY", "PGP PRIVATE KEY BLOCK". */
static bool holds_pem_key(const buffer *text) {
    wattle_pem_block block;
    for (size_t at = 0; wattle_pem_find(&block, (const char *)text->data + at, text->len - at) !=
                        WATTLE_ERR_KEYFILE_NO_KEY;
         at += block.end) {
        if (strstr(block.label, "KEY") != NULL || strstr(block.label, "CERTIFICATE") != NULL) {
            return true;
        }
    }
    return false;
}

static bool has_length_of(wattle_key_part part, size_t len) {
    for (size_t i = 0; wattle_scheme_at(i) != 0; i++) {
        if (key_part_of_length(wattle_scheme_at(i), len) == part) {
            return true;
        }
    }
    return false;
}

static bool has_private_length(size_t len, bool seed_too) {
    return has_length_of(WATTLE_KEY_SECRET, len) ||
           (seed_too && has_length_of(WATTLE_KEY_SEED, len));
}

/* With `by_length`, a secret key or seed that is written as text counts too. */
static bool holds_key(const buffer *contents, bool by_length) {
    buffer tidy = {0};
    buffer decoded = {0};
    text_kind kind = TEXT_OTHER;
    const bool found = !text_tidy(&tidy, contents) || !text_decode(&decoded, &kind, &tidy) ||
                       holds_pem_key(&tidy) || is_der_key(contents) ||
                       ((kind == TEXT_HEX || kind == TEXT_BASE64) &&
                        (holds_pem_key(&decoded) || is_der_key(&decoded) ||
                         (by_length && has_private_length(decoded.len, true))));
    buffer_free(&tidy);
    buffer_free(&decoded);
    return found;
}

bool holds_key_file(const buffer *contents) {
    return holds_key(contents, false);
}

bool file_may_hold_key(const char *path, bool raw_seed_too) {
    const char *ending = strrchr(path, '.');
    struct stat file;
    if ((ending != NULL && (strcmp(ending, ".key") == 0 || strcmp(ending, ".pub") == 0)) ||
        access(path, R_OK) != 0 || stat(path, &file) != 0) {
        return true;
    }
    if (file.st_size > WATTLE_MAX_KEYFILE_SIZE) {
        return false;
    }
    buffer contents;
    const bool found = !input_read_small(&contents, path, "the earlier file") ||
                       holds_key(&contents, true) || has_private_length(contents.len, raw_seed_too);
    buffer_free(&contents);
    return found;
}
