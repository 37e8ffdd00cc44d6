#include "keys/recognise.h"

#include "keys/jwk.h"
#include "kit/text.h"

#include <openssl/pkcs12.h>
#include <string.h>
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

bool is_der_key(const buffer *bytes) {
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

bool holds_key_file(const buffer *contents) {
    buffer tidy = {0};
    buffer decoded = {0};
    text_kind kind = TEXT_OTHER;
    const bool found = !text_tidy(&tidy, contents) || !text_decode(&decoded, &kind, &tidy) ||
                       holds_pem_key(&tidy) || holds_jwk(&tidy) || is_der_key(contents) ||
                       ((kind == TEXT_HEX || kind == TEXT_BASE64) &&
                        (holds_pem_key(&decoded) || is_der_key(&decoded)));
    buffer_free(&tidy);
    buffer_free(&decoded);
    return found;
}
