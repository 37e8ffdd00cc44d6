#include "keyfile/digits.h"

#include <wattle/encoding.h>

static char hex_digit(uint32_t value) {
    return (char)(value + '0' + (wt_within(value, 10, 15) & ('a' - '0' - 10)));
}

wattle_status wattle_hex_encode(char *text, size_t text_size, const uint8_t *bytes,
                                size_t bytes_len) {
    if ((text == NULL && text_size > 0) || (bytes == NULL && bytes_len > 0)) {
        return WATTLE_ERR_ARGUMENT;
    }
    if (text_size / 2 < bytes_len) {
        return WATTLE_ERR_BUFFER;
    }
    for (size_t i = 0; i < bytes_len; i++) {
        text[2 * i] = hex_digit(bytes[i] >> 4);
        text[2 * i + 1] = hex_digit(bytes[i] & 15U);
    }
    return WATTLE_OK;
}

static bool hex_value(uint32_t *value, uint32_t c) {
    const uint32_t decimal = wt_within(c, '0', '9');
    const uint32_t letter = wt_within(c | 0x20, 'a', 'f');
    *value = (decimal & (c - '0')) | (letter & ((c | 0x20) - 'a' + 10));
    /* Where the digits stand is layout. */
    return wt_reveal(decimal | letter) != 0;
}

/* The x is looked at first: only then is the zero known to be no digit of the secret. */
static bool is_prefix(const char *text, size_t len) {
    return len > 2 && (wt_is_mark(text[1], 'x') || wt_is_mark(text[1], 'X')) &&
           wt_is_mark(text[0], '0');
}

wattle_status wattle_hex_decode(uint8_t *bytes, size_t bytes_size, size_t *bytes_len,
                                const char *text, size_t text_len) {
    if ((bytes == NULL && bytes_size > 0) || bytes_len == NULL || (text == NULL && text_len > 0)) {
        return WATTLE_ERR_ARGUMENT;
    }
    wt_digits digits = {.bytes = bytes, .size = bytes_size};
    bool well_formed = true;
    for (size_t i = 0; i < text_len && well_formed; i++) {
        const bool between_bytes = digits.pending_bits == 0;
        uint32_t value = 0;
        if (between_bytes && is_prefix(text + i, text_len - i)) {
            i++;
        } else if (hex_value(&value, (uint8_t)text[i])) {
            wt_digits_push(&digits, value, 4);
        } else {
            /* A line may be wrapped anywhere, but "1:2" is not the byte 0x12. */
            well_formed = wt_is_space(text[i]) ||
                          (between_bytes && (wt_is_mark(text[i], ':') || wt_is_mark(text[i], ',')));
        }
    }
    return wt_digits_finish(&digits, bytes_len, well_formed && digits.pending_bits == 0);
}
