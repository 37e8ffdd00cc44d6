/* Hex, base64 and PEM (RFC 7468), in a time that depends only on the layout of the text. */
#include "keyfile/keyfile.h"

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
    /*@ loop invariant digits.pending_bits < 8;
        loop assigns i, well_formed, digits.len, digits.pending, digits.pending_bits,
                     bytes[0 .. bytes_size - 1]; */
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
    /*@ loop invariant digits.pending_bits < 8;
        loop assigns i, well_formed, padding, digits.len, digits.pending, digits.pending_bits,
                     bytes[0 .. bytes_size - 1]; */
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

enum { DASHES = 5, BYTES_PER_LINE = 48 };

static const char begin_line[] = "-----BEGIN ";
static const char end_line[] = "-----END ";
static const char line_tail[] = "-----\n";

/* The bound also keeps the compiler from calling strlen(), which a freestanding build lacks. */
static size_t text_len_of(const char *text) {
    size_t len = 0;
    /*@ loop invariant len < WATTLE_MAX_LABEL_SIZE;
        loop invariant \forall integer i; 0 <= i < len ==> text[i] != 0;
        loop assigns len; */
    while (text[len] != '\0' && len + 1 < WATTLE_MAX_LABEL_SIZE) {
        len++;
    }
    return len;
}

bool wt_pem_label_ends_in(const char *label, const char *ending) {
    const size_t len = text_len_of(label);
    const size_t ending_len = text_len_of(ending);
    return len >= ending_len && wt_compare_var(label + len - ending_len, ending, ending_len) == 0;
}

/* With padding and line ends. */
static WT_NOINLINE size_t body_size_var(size_t der_len) {
    return 4 * ((der_len + 2) / 3) + (der_len + BYTES_PER_LINE - 1) / BYTES_PER_LINE;
}

size_t wt_pem_size(const char *label, size_t der_len) {
    const size_t frame = text_len_of(begin_line) + text_len_of(end_line) +
                         2 * (text_len_of(label) + text_len_of(line_tail));
    return frame + body_size_var(der_len);
}

static uint8_t *put_text(uint8_t *at, const char *text) {
    const size_t len = text_len_of(text);
    wt_copy(at, text, len);
    return at + len;
}

/* The text still to be written is always longer than the DER still to be read, and both end at the
 * same place, so writing never overtakes reading. */
void wt_pem_wrap(uint8_t *file, const char *label, size_t der_len) {
    const uint8_t *der = file + wt_pem_size(label, der_len) - der_len;
    uint8_t *at = put_text(put_text(put_text(file, begin_line), label), line_tail);
    for (size_t line = 0; line < der_len; line += BYTES_PER_LINE) {
        at += wt_base64_write(at, der + line, wt_min(BYTES_PER_LINE, der_len - line), 0);
        *at++ = '\n';
    }
    (void)put_text(put_text(put_text(at, end_line), label), line_tail);
}

/* The offset of the next five dashes, or `len`. */
static size_t find_dashes(const char *text, size_t len, size_t from) {
    size_t run = 0;
    /*@ loop invariant from <= i && run <= i - from && run < DASHES; loop assigns i, run; */
    for (size_t i = from; i < len; i++) {
        run = wt_is_mark(text[i], '-') ? run + 1 : 0;
        if (run == DASHES) {
            return i + 1 - DASHES;
        }
    }
    return len;
}

/* Reads "-----KEYWORD label-----" at `start`, and returns the offset after it, or zero. */
static size_t read_boundary(char label[WATTLE_MAX_LABEL_SIZE], const char *keyword,
                            const char *text, size_t len, size_t start) {
    const size_t keyword_len = text_len_of(keyword);
    const size_t first = start + DASHES + keyword_len;
    if (first >= len || wt_compare_var(text + start + DASHES, keyword, keyword_len) != 0) {
        return 0;
    }
    wt_fill(label, 0, WATTLE_MAX_LABEL_SIZE);
    const size_t limit = wt_min(len, first + WATTLE_MAX_LABEL_SIZE);
    const size_t stop = find_dashes(text, limit, first);
    if (stop == limit) {
        return 0;
    }
    bool follows_space = false;
    /*@ loop invariant first <= at <= stop && used + follows_space <= at - first;
        loop assigns at, used, follows_space, label[0 .. WATTLE_MAX_LABEL_SIZE - 1]; */
    for (size_t at = first, used = 0; at < stop; at++) {
        const bool is_space = wt_is_space(text[at]);
        if (!is_space && follows_space && used > 0) {
            label[used++] = ' ';
        }
        if (!is_space) {
            label[used++] = text[at];
        }
        follows_space = is_space;
    }
    return stop + DASHES;
}

wattle_status wattle_pem_find(wattle_pem_block *block, const char *text, size_t text_len) {
    if (block == NULL || (text == NULL && text_len > 0)) {
        return WATTLE_ERR_ARGUMENT;
    }
    *block = (wattle_pem_block){.end = text_len};
    size_t body = 0;
    /*@ loop invariant at <= text_len && body <= text_len;
        loop assigns at, body, block->label[0 .. WATTLE_MAX_LABEL_SIZE - 1]; */
    for (size_t at = 0; body == 0; at++) {
        at = find_dashes(text, text_len, at);
        if (at == text_len) {
            return WATTLE_ERR_KEYFILE_NO_KEY;
        }
        body = read_boundary(block->label, "BEGIN", text, text_len, at);
    }
    const size_t stop = find_dashes(text, text_len, body);
    char end_label[WATTLE_MAX_LABEL_SIZE];
    const size_t end = read_boundary(end_label, "END", text, text_len, stop);
    if (end == 0 || wt_compare_var(end_label, block->label, sizeof end_label) != 0) {
        block->end = stop;
        return WATTLE_ERR_ENCODING;
    }
    block->base64 = text + body;
    block->base64_len = stop - body;
    block->end = end;
    return WATTLE_OK;
}
