#include "kit/text.h"

#include "kit/report.h"

#include <string.h>
#include <wattle.h>
#include <wattle/encoding.h>

enum { NOT_ASCII = 0x80, END_OF_FILE_MARK = 0x1a, BYTE_ORDER_MARK = 0xfeff };

/* For UTF-16, the offset of the high byte in each unit; otherwise -1. */
static int high_byte_offset(const buffer *text) {
    const uint8_t *c = text->data;
    if (text->len < 4) {
        return -1;
    }
    if ((c[0] == 0xff && c[1] == 0xfe) || (c[1] == 0 && c[3] == 0)) {
        return 1;
    }
    return (c[0] == 0xfe && c[1] == 0xff) || (c[0] == 0 && c[2] == 0) ? 0 : -1;
}

static bool is_invisible(uint32_t code) {
    return code == 0x85 || code == 0xa0 || code == 0xad || (code >= 0x2000 && code <= 0x200f) ||
           (code >= 0x2028 && code <= 0x202f) || code == 0x2060 || code == 0x3000 ||
           code == BYTE_ORDER_MARK;
}

static bool is_quote(uint32_t code) {
    return code == '"' || code == '\'' || code == '`' || (code >= 0x2018 && code <= 0x201d);
}

/* A byte that starts no UTF-8 sequence of two or three stands for itself, as in Latin-1. */
static uint32_t next_code(const buffer *text, size_t *at, int high_offset) {
    const uint8_t *c = text->data + *at;
    const size_t left = text->len - *at;
    if (high_offset >= 0 && left >= 2) {
        *at += 2;
        return (uint32_t)c[high_offset] << 8 | c[1 - high_offset];
    }
    if (left >= 3 && (c[0] & 0xf0) == 0xe0 && (c[1] & 0xc0) == 0x80 && (c[2] & 0xc0) == 0x80) {
        *at += 3;
        return (c[0] & 0x0fU) << 12 | (c[1] & 0x3fU) << 6 | (c[2] & 0x3fU);
    }
    if (left >= 2 && (c[0] & 0xe0) == 0xc0 && (c[1] & 0xc0) == 0x80) {
        *at += 2;
        return (c[0] & 0x1fU) << 6 | (c[1] & 0x3fU);
    }
    *at += 1;
    return c[0];
}

static void narrow(buffer *tidy, const buffer *text) {
    const int high_offset = high_byte_offset(text);
    bool in_margin = true;
    tidy->len = 0;
    for (size_t at = 0; at < text->len;) {
        uint32_t code = next_code(text, &at, high_offset);
        if (is_invisible(code) || is_quote(code) || (in_margin && (code == '>' || code == '#'))) {
            code = ' ';
        }
        in_margin = code == '\n' || code == '\r' || (in_margin && code <= ' ');
        tidy->data[tidy->len++] = code < NOT_ASCII ? (uint8_t)code : NOT_ASCII;
    }
    while (tidy->len > 0 &&
           (tidy->data[tidy->len - 1] == 0 || tidy->data[tidy->len - 1] == END_OF_FILE_MARK)) {
        tidy->len--;
    }
}

/* `text` follows a backslash. Returns how much of it the escape takes. */
static size_t read_escape(uint8_t *meaning, const uint8_t *text, size_t len) {
    size_t got = 0;
    if (len >= 5 && text[0] == 'u' && text[1] == '0' && text[2] == '0' &&
        wattle_hex_decode(meaning, 1, &got, (const char *)text + 3, 2) == WATTLE_OK && got == 1) {
        return 5;
    }
    *meaning = ' ';
    return len > 0 && (text[0] == 'n' || text[0] == 'r' || text[0] == 't' || text[0] == 'x');
}

/* Any other backslash, as in "\/" or before a line end, just becomes a space. */
static void undo_escapes(buffer *tidy) {
    size_t used = 0;
    for (size_t at = 0; at < tidy->len;) {
        uint8_t c = tidy->data[at++];
        if (c == '\\') {
            at += read_escape(&c, tidy->data + at, tidy->len - at);
        }
        tidy->data[used++] = c;
    }
    tidy->len = used;
}

bool text_tidy(buffer *tidy, const buffer *contents) {
    if (!buffer_make(tidy, contents->len)) {
        return false;
    }
    narrow(tidy, contents);
    undo_escapes(tidy);
    return true;
}

static bool decode_hex(buffer *bytes, const uint8_t *text, size_t len) {
    return wattle_hex_decode(bytes->data, bytes->size, &bytes->len, (const char *)text, len) ==
           WATTLE_OK;
}

/* Hex as "AA-BB" or "{0xaa, 0xbb};". No branch, since '-' is also a digit of base64. */
static bool decode_punctuated_hex(buffer *bytes, buffer *scratch, const buffer *tidy) {
    for (size_t i = 0; i < tidy->len; i++) {
        const unsigned c = tidy->data[i];
        const unsigned is_mark =
            (unsigned)((c == '-') | (c == '{') | (c == '}') | (c == '[') | (c == ']') | (c == ';'));
        scratch->data[i] = (uint8_t)(c ^ ((c ^ ',') & (0U - is_mark)));
    }
    return decode_hex(bytes, scratch->data, tidy->len) && bytes->len > 0;
}

bool text_decode(buffer *bytes, text_kind *kind, const buffer *tidy) {
    buffer longer;
    if (!buffer_make(bytes, tidy->len + 1) || !buffer_make(&longer, tidy->len + 1)) {
        return false;
    }
    memcpy(longer.data, tidy->data, tidy->len);
    longer.data[tidy->len] = '0';
    if (decode_hex(bytes, tidy->data, tidy->len)) {
        *kind = bytes->len > 0 ? TEXT_HEX : TEXT_BLANK;
    } else if (decode_hex(bytes, longer.data, longer.len)) {
        *kind = TEXT_ODD_HEX;
    } else if (decode_punctuated_hex(bytes, &longer, tidy)) {
        *kind = TEXT_HEX;
    } else {
        const wattle_status status = wattle_base64_decode(bytes->data, bytes->size, &bytes->len,
                                                          (const char *)tidy->data, tidy->len);
        *kind = status == WATTLE_OK ? TEXT_BASE64 : TEXT_OTHER;
    }
    buffer_free(&longer);
    return true;
}

bool text_parse_hex(buffer *bytes, const char *option, const char *text) {
    return buffer_make(bytes, strlen(text)) &&
           (decode_hex(bytes, (const uint8_t *)text, strlen(text)) ||
            app_fail("%s takes pairs of hex digits, and this value is something else", option));
}

/* text_decode() of the first PEM block, whatever its label, or else of the whole text. */
static bool decode_pasted(buffer *bytes, text_kind *kind, const buffer *tidy) {
    wattle_pem_block block;
    const wattle_status status = wattle_pem_find(&block, (const char *)tidy->data, tidy->len);
    if (status == WATTLE_ERR_KEYFILE_NO_KEY) {
        return text_decode(bytes, kind, tidy);
    }
    *kind = TEXT_OTHER;
    buffer body = {0};
    const bool ok = status != WATTLE_OK || (buffer_copy(&body, block.base64, block.base64_len) &&
                                            text_decode(bytes, kind, &body));
    buffer_free(&body);
    return ok;
}

bool text_unwrap(buffer *contents, const char **written_as, size_t raw_len) {
    *written_as = "";
    if (contents->len == raw_len) {
        return true;
    }
    buffer tidy = {0};
    buffer bytes = {0};
    text_kind kind = TEXT_OTHER;
    const bool ok = text_tidy(&tidy, contents) && decode_pasted(&bytes, &kind, &tidy);
    if (kind == TEXT_HEX || kind == TEXT_BASE64) {
        *written_as = kind == TEXT_HEX ? " as hex" : " as base64";
        buffer_free(contents);
        *contents = bytes;
    } else {
        buffer_free(&bytes);
    }
    buffer_free(&tidy);
    return ok;
}

/* No control characters and mostly ASCII, which random bytes of any real length never are. */
static bool is_text(const buffer *tidy) {
    size_t foreign = 0;
    for (size_t i = 0; i < tidy->len; i++) {
        const uint8_t c = tidy->data[i];
        if (c < '\t' || (c > '\r' && c < ' ')) {
            return false;
        }
        foreign += c == NOT_ASCII;
    }
    return 2 * foreign < tidy->len;
}

const char *text_fault(const buffer *contents) {
    buffer tidy = {0};
    buffer bytes = {0};
    text_kind kind = TEXT_OTHER;
    const char *fault = NULL;
    if (text_tidy(&tidy, contents) && is_text(&tidy) && decode_pasted(&bytes, &kind, &tidy)) {
        if (kind == TEXT_ODD_HEX) {
            fault = "an odd number of hex digits";
        } else if (kind == TEXT_OTHER) {
            fault = "text that is neither hex nor base64";
        }
    }
    buffer_free(&tidy);
    buffer_free(&bytes);
    return fault;
}

bool text_make_hex(buffer *text, const buffer *bytes) {
    if (!buffer_make(text, 2 * bytes->len + 1)) {
        return false;
    }
    text->data[text->len - 1] = '\n';
    return app_check(wattle_hex_encode((char *)text->data, text->size, bytes->data, bytes->len));
}
