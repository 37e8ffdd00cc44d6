#include "keyfile/base64.h"

#include "keyfile/digits.h"

#include <wattle/encoding.h>

static uint8_t base64_digit(uint32_t value) {
    return (uint8_t)((wt_within(value, 0, 25) & (value + 'A')) |
                     (wt_within(value, 26, 51) & (value - 26 + 'a')) |
                     (wt_within(value, 52, 61) & (value - 52 + '0')) |
                     (wt_within(value, 62, 62) & '+') | (wt_within(value, 63, 63) & '/'));
}

void wt_base64_group(uint8_t text[4], const uint8_t *bytes, size_t len) {
    uint32_t group = 0;
    for (size_t i = 0; i < len; i++) {
        group |= (uint32_t)bytes[i] << (16 - 8 * i);
    }
    for (size_t i = 0; i < 4; i++) {
        text[i] = i <= len ? base64_digit(group >> (18 - 6 * i) & 63) : '=';
    }
}

static bool base64_value(uint32_t *value, uint32_t c) {
    const uint32_t upper = wt_within(c, 'A', 'Z');
    const uint32_t lower = wt_within(c, 'a', 'z');
    const uint32_t decimal = wt_within(c, '0', '9');
    const uint32_t is_62 = wt_within(c, '+', '+') | wt_within(c, '-', '-');
    const uint32_t is_63 = wt_within(c, '/', '/') | wt_within(c, '_', '_');
    *value = (upper & (c - 'A')) | (lower & (c - 'a' + 26)) | (decimal & (c - '0' + 52)) |
             (is_62 & 62) | (is_63 & 63);
    /* Where the digits stand is layout. */
    return wt_reveal(upper | lower | decimal | is_62 | is_63) != 0;
}

static bool ends_cleanly(const wt_digits *digits, size_t padding) {
    const uint32_t spare = digits->pending & ((1U << digits->pending_bits) - 1);
    /* The spare bits are in no byte, and zero in every well-formed text. */
    return digits->pending_bits < 6 && wt_reveal(spare) == 0 &&
           (padding == 0 || padding == digits->pending_bits / 2);
}

wattle_status wattle_base64_decode(uint8_t *bytes, size_t bytes_size, size_t *bytes_len,
                                   const char *text, size_t text_len) {
    if ((bytes == NULL && bytes_size > 0) || bytes_len == NULL || (text == NULL && text_len > 0)) {
        return WATTLE_ERR_ARGUMENT;
    }
    wt_digits digits = {.bytes = bytes, .size = bytes_size};
    size_t padding = 0;
    bool well_formed = true;
    for (size_t i = 0; i < text_len && well_formed; i++) {
        uint32_t value = 0;
        if (base64_value(&value, (uint8_t)text[i])) {
            wt_digits_push(&digits, value, 6);
            well_formed = padding == 0;
        } else if (wt_is_mark(text[i], '=')) {
            padding++;
        } else {
            well_formed = wt_is_space(text[i]);
        }
    }
    return wt_digits_finish(&digits, bytes_len, well_formed && ends_cleanly(&digits, padding));
}
