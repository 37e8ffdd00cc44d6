/* Hex and base64, in a time that depends only on the layout of the text. */
#include "keyfile/text.h"

#include <wattle/encoding.h>

/* Gathers digits into bytes, high bits first. */
typedef struct digit_reader {
    uint8_t *bytes;
    size_t size;
    size_t len; /* counts on past `size` */
    uint32_t pending;
    unsigned pending_bits;
} digit_reader;

static void push_digit(digit_reader *digits, uint32_t value, unsigned bits) {
    digits->pending = digits->pending << bits | value;
    digits->pending_bits += bits;
    if (digits->pending_bits >= 8) {
        digits->pending_bits -= 8;
        if (digits->len < digits->size) {
            digits->bytes[digits->len] = (uint8_t)(digits->pending >> digits->pending_bits);
        }
        digits->len++;
    }
}

static wattle_status finish_digits(digit_reader *digits, size_t *len, bool well_formed) {
    if (well_formed && digits->len <= digits->size) {
        *len = digits->len;
        return WATTLE_OK;
    }
    *len = 0;
    if (digits->size > 0) {
        wt_wipe(digits->bytes, wt_min(digits->len, digits->size));
    }
    return well_formed ? WATTLE_ERR_BUFFER : WATTLE_ERR_ENCODING;
}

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
    digit_reader digits = {.bytes = bytes, .size = bytes_size};
    bool well_formed = true;
    for (size_t i = 0; i < text_len && well_formed; i++) {
        const bool between_bytes = digits.pending_bits == 0;
        uint32_t value = 0;
        if (between_bytes && is_prefix(text + i, text_len - i)) {
            i++;
        } else if (hex_value(&value, (uint8_t)text[i])) {
            push_digit(&digits, value, 4);
        } else {
            /* A line may be wrapped anywhere, but "1:2" is not the byte 0x12. */
            well_formed = wt_is_space(text[i]) ||
                          (between_bytes && (wt_is_mark(text[i], ':') || wt_is_mark(text[i], ',')));
        }
    }
    return finish_digits(&digits, bytes_len, well_formed && digits.pending_bits == 0);
}

static uint8_t base64_digit(uint32_t value, bool url) {
    return (uint8_t)((wt_within(value, 0, 25) & (value + 'A')) |
                     (wt_within(value, 26, 51) & (value - 26 + 'a')) |
                     (wt_within(value, 52, 61) & (value - 52 + '0')) |
                     (wt_within(value, 62, 62) & (url ? '-' : '+')) |
                     (wt_within(value, 63, 63) & (url ? '_' : '/')));
}

static WT_NOINLINE size_t base64_len_var(size_t bytes_len, bool padded) {
    return padded ? 4 * ((bytes_len + 2) / 3) : (4 * bytes_len + 2) / 3;
}

/* Three bytes are read before their four characters are written, which wt_pem_wrap() relies on. */
size_t wt_base64_write(uint8_t *text, const uint8_t *bytes, size_t len, uint32_t flags) {
    const size_t text_len = base64_len_var(len, (flags & WATTLE_BASE64_UNPADDED) == 0);
    for (size_t at = 0, written = 0; at < len; at += 3) {
        const size_t taken = wt_min(3, len - at);
        uint32_t group = 0;
        for (size_t i = 0; i < taken; i++) {
            group |= (uint32_t)bytes[at + i] << (16 - 8 * i);
        }
        for (size_t i = 0; i < 4 && written < text_len; i++) {
            const uint32_t value = group >> (18 - 6 * i) & 63;
            text[written++] =
                i <= taken ? base64_digit(value, (flags & WATTLE_BASE64_URL) != 0) : '=';
        }
    }
    return text_len;
}

wattle_status wattle_base64_encode(char *text, size_t text_size, size_t *text_len,
                                   const uint8_t *bytes, size_t bytes_len, uint32_t flags) {
    if ((text == NULL && text_size > 0) || text_len == NULL || (bytes == NULL && bytes_len > 0)) {
        return WATTLE_ERR_ARGUMENT;
    }
    *text_len = 0;
    if ((flags & ~(WATTLE_BASE64_URL | WATTLE_BASE64_UNPADDED)) != 0) {
        return WATTLE_ERR_OPTION;
    }
    if (bytes_len > SIZE_MAX / 4 - 1 ||
        text_size < base64_len_var(bytes_len, (flags & WATTLE_BASE64_UNPADDED) == 0)) {
        return WATTLE_ERR_BUFFER;
    }
    *text_len = wt_base64_write((uint8_t *)text, bytes, bytes_len, flags);
    return WATTLE_OK;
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

static bool ends_cleanly(const digit_reader *digits, size_t padding) {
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
    digit_reader digits = {.bytes = bytes, .size = bytes_size};
    size_t padding = 0;
    bool well_formed = true;
    for (size_t i = 0; i < text_len && well_formed; i++) {
        uint32_t value = 0;
        if (base64_value(&value, (uint8_t)text[i])) {
            push_digit(&digits, value, 6);
            well_formed = padding == 0;
        } else if (wt_is_mark(text[i], '=')) {
            padding++;
        } else {
            well_formed = wt_is_space(text[i]);
        }
    }
    return finish_digits(&digits, bytes_len, well_formed && ends_cleanly(&digits, padding));
}
