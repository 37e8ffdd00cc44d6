#include "kit/text.h"

#include "kit/report.h"
#include "kit/unicode.h"

#include <string.h>
#include <wattle.h>
#include <wattle/encoding.h>

enum { NOT_ASCII = 0x80, END_OF_FILE_MARK = 0x1a };

/* The length of a typographic quote, or of a space or mark such as web pages and word processors
 * leave; or zero. A zero byte ends the text. */
static size_t filler_len(const uint8_t *text) {
    static const char *const others[] = {"\u2060", "\u3000", "\ufeff"};
    /* The no-break space and the soft hyphen, in Windows' code pages and then in UTF-8. */
    if (text[0] == 0xa0 || text[0] == 0xad) {
        return 1;
    }
    if (text[0] == 0xc2) {
        return text[1] == 0xa0 || text[1] == 0xad || text[1] == 0x85 ? 2 : 0;
    }
    /* From U+2000: spaces, quotes from U+2018, and separators from U+2028. */
    if (text[0] == 0xe2 && text[1] == 0x80) {
        const unsigned low = text[2] - 0x80U;
        return low <= 0x0f || (low >= 0x18 && low <= 0x1d) || (low >= 0x28 && low <= 0x2f) ? 3 : 0;
    }
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        if (text[0] == (uint8_t)others[i][0] && strncmp((const char *)text, others[i], 3) == 0) {
            return 3;
        }
    }
    return 0;
}

/* In place. Zero bytes are padding wherever they are. */
static void blank_out_layout(buffer *text) {
    const uint8_t *const end = text->data + text->len;
    uint8_t *out = text->data;
    bool in_margin = true;
    for (const uint8_t *at = text->data; at < end; at++) {
        uint8_t c = *at;
        if (c >= NOT_ASCII) {
            const size_t filler = filler_len(at);
            at += filler > 0 ? filler - 1 : 0;
            c = filler > 0 ? ' ' : NOT_ASCII;
        } else if ((c == '"') | (c == '\'') | (c == '`') |
                   (in_margin & ((c == '>') | (c == '#')))) {
            c = ' ';
        }
        in_margin = c <= ' ' && (in_margin || c == '\n' || c == '\r');
        *out = c;
        out += c != 0;
    }
    while (out > text->data && out[-1] == END_OF_FILE_MARK) {
        out--;
    }
    text->len = (size_t)(out - text->data);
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
    const uint8_t *first = memchr(tidy->data, '\\', tidy->len);
    size_t used = first != NULL ? (size_t)(first - tidy->data) : tidy->len;
    for (size_t at = used; at < tidy->len;) {
        uint8_t c = tidy->data[at++];
        if (c == '\\') {
            at += read_escape(&c, tidy->data + at, tidy->len - at);
        }
        tidy->data[used++] = c;
    }
    tidy->len = used;
}

bool text_tidy(buffer *tidy, const buffer *contents) {
    const unicode_outcome outcome = unicode_to_utf8(tidy, contents->data, contents->len, NULL);
    if (outcome == UNICODE_FAILED) {
        return false;
    }
    /* Raw bytes may begin like a byte-order mark, and are then no text of any kind. */
    if (outcome == UNICODE_DAMAGED) {
        tidy->data[tidy->len++] = NOT_ASCII;
    }
    blank_out_layout(tidy);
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

enum { FEWEST_NUMBERS = 16 }; /* with fewer, their digits are too few for any seed */

/* Bytes as "7 200 42", whose digits would also pass for wrapped hex, or after a word for base64. */
static bool has_decimal_list(const buffer *tidy) {
    size_t digits = 0;
    size_t numbers = 0;
    size_t odd_numbers = 0;
    size_t found = 0;
    for (size_t i = 0; i <= tidy->len; i++) {
        const unsigned c = i < tidy->len ? tidy->data[i] : ' ';
        const size_t is_digit = c - '0' < 10;
        const size_t goes_on = (size_t)(digits <= 3) & ((c | 0x20) - 'a' >= 26);
        numbers = (numbers + ((1 - is_digit) & (digits > 0))) * goes_on;
        odd_numbers = (odd_numbers + ((1 - is_digit) & digits)) * goes_on;
        digits = (digits + 1) * is_digit;
        found |= (size_t)(numbers >= FEWEST_NUMBERS) & (odd_numbers > 1);
    }
    return found != 0;
}

/* Only numbers from 10 to 99, which are as good in decimal as in hex. A colon means hex. */
static bool is_hex_or_decimal(const buffer *tidy) {
    size_t digits = 0;
    size_t numbers = 0;
    size_t settled = 0;
    for (size_t i = 0; i <= tidy->len; i++) {
        const unsigned c = i < tidy->len ? tidy->data[i] : ' ';
        const size_t is_digit = c - '0' < 10;
        settled |= (size_t)((c | 0x20) - 'a' < 26) | (c == ':') | (digits > 2) |
                   ((digits == 0) & (c == '0')) | ((digits == 1) & (1 - is_digit));
        numbers += (1 - is_digit) & (digits == 2);
        digits = (digits + 1) * is_digit;
    }
    return ((settled == 0) & (numbers >= FEWEST_NUMBERS)) != 0;
}

bool text_decode(buffer *bytes, text_kind *kind, const buffer *tidy) {
    buffer longer;
    if (!buffer_make(bytes, tidy->len + 1) || !buffer_make(&longer, tidy->len + 1)) {
        return false;
    }
    memcpy(longer.data, tidy->data, tidy->len);
    longer.data[tidy->len] = '0';
    if (has_decimal_list(tidy)) {
        *kind = TEXT_OTHER;
    } else if (is_hex_or_decimal(tidy)) {
        *kind = TEXT_HEX_OR_DECIMAL;
    } else if (decode_hex(bytes, tidy->data, tidy->len)) {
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
        } else if (kind == TEXT_HEX_OR_DECIMAL) {
            fault = TEXT_DOUBTFUL_NUMBERS;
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
