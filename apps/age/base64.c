#include "age/base64.h"

#include <openssl/evp.h>
#include <string.h>

size_t age_base64_encode(uint8_t *text, wattle_bytes bytes, bool padded) {
    const size_t len = (size_t)EVP_EncodeBlock(text, bytes.data, (int)bytes.len);
    return padded ? len : (4 * bytes.len + 2) / 3;
}

/* libcrypto passes over white space at both ends and reads = as A, wherever it is. */
bool age_base64_decode(uint8_t *bytes, size_t *len, wattle_bytes text, bool padded) {
    if (text.len > AGE_COLUMNS) {
        return false;
    }
    const uint8_t *padding = memchr(text.data, '=', text.len);
    const size_t digits =
        padding != NULL ? (size_t)(padding - (const uint8_t *)text.data) : text.len;
    *len = 3 * digits / 4;
    if (digits == AGE_COLUMNS) {
        return EVP_DecodeBlock(bytes, text.data, AGE_COLUMNS) == AGE_LINE_BYTES;
    }
    uint8_t line[AGE_COLUMNS + 1];
    memset(line, 'A', AGE_COLUMNS);
    memcpy(line, text.data, digits);
    return EVP_DecodeBlock(bytes, line, AGE_COLUMNS) == AGE_LINE_BYTES &&
           age_base64_encode(line, (wattle_bytes){bytes, *len}, padded) == text.len &&
           memcmp(line, text.data, text.len) == 0;
}
