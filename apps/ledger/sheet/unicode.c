#include "ledger/sheet/unicode.h"

#include "kit/report.h"

#include <iconv.h>
#include <string.h>

#define BYTE_ORDER_MARK "\ufeff"

static bool begins_with(wattle_bytes text, const char *start, size_t len) {
    return text.len >= len && memcmp(text.data, start, len) == 0;
}

/* Without a mark, by where ASCII's zero bytes are. NULL if it is neither UTF-16 nor UTF-32. */
static const char *wide_encoding(wattle_bytes contents) {
    const uint8_t *c = contents.data;
    if (begins_with(contents, "\xff\xfe\0\0", 4)) {
        return "UTF-32LE";
    }
    if (begins_with(contents, "\0\0\xfe\xff", 4)) {
        return "UTF-32BE";
    }
    if (begins_with(contents, "\xff\xfe", 2) || (contents.len >= 2 && c[0] != 0 && c[1] == 0)) {
        return "UTF-16LE";
    }
    return begins_with(contents, "\xfe\xff", 2) || (contents.len >= 2 && c[0] == 0 && c[1] != 0)
               ? "UTF-16BE"
               : NULL;
}

/* `text` has room for three times the contents. */
static bool convert(ledger_list *text, wattle_bytes contents, const char *encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        return false;
    }
    /* iconv() does not write to its input, whatever its prototype says. */
    union {
        const void *constant;
        char *bytes;
    } from = {contents.data};
    char *to = text->items;
    size_t room = 3 * contents.len;
    const bool whole = iconv(converter, &from.bytes, &contents.len, &to, &room) != (size_t)-1;
    text->count = (size_t)(to - (char *)text->items);
    (void)iconv_close(converter);
    return whole;
}

static void unify_line_ends(ledger_list *text) {
    enum { END_OF_FILE_MARK = 0x1a };
    char *letters = text->items;
    size_t at = 0;
    while (begins_with((wattle_bytes){letters + at, text->count - at}, BYTE_ORDER_MARK, 3)) {
        at += 3;
    }
    size_t end = text->count;
    while (end > at && (letters[end - 1] == END_OF_FILE_MARK || letters[end - 1] == '\0')) {
        end--;
    }
    size_t kept = 0;
    for (; at < end; at++) {
        if (letters[at] != '\r') {
            letters[kept++] = letters[at];
        } else if (at + 1 == end || letters[at + 1] != '\n') {
            letters[kept++] = '\n';
        }
    }
    if (kept == 0 || letters[kept - 1] != '\n') {
        letters[kept++] = '\n';
    }
    letters[kept] = '\0';
    text->count = kept;
}

bool unicode_decode(ledger_list *text, wattle_bytes contents, const char *name) {
    if (begins_with(contents, "PK\3\4", 4) || begins_with(contents, "\xd0\xcf\x11\xe0", 4)) {
        return app_fail("%s: found a workbook (.xlsx, .ods or .xls); save its sheet as CSV", name);
    }
    if (!ledger_list_reserve(text, 3 * contents.len + 2, 1)) {
        return false;
    }
    const char *wide = wide_encoding(contents);
    const bool converted =
        contents.len == 0 || (wide != NULL ? convert(text, contents, wide)
                                           : convert(text, contents, "UTF-8") ||
                                                 convert(text, contents, "WINDOWS-1252") ||
                                                 convert(text, contents, "ISO-8859-1"));
    if (converted) {
        unify_line_ends(text);
    }
    return (converted && strlen(text->items) == text->count) ||
           app_fail("%s: found %s; expected CSV", name,
                    wide != NULL ? "damaged Unicode text, or none" : "bytes that are not text");
}

wattle_bytes unicode_trim(wattle_bytes text) {
    static const char *const spaces[] = {" ",      "\t",     "\n",     "\u00a0",
                                         "\u2009", "\u200b", "\u200e", "\u200f",
                                         "\u202f", "\u2060", "\u3000", BYTE_ORDER_MARK};
    const char *start = text.data;
    size_t len = text.len;
    for (size_t before = len + 1; len < before;) {
        before = len;
        for (size_t i = 0; i < sizeof spaces / sizeof *spaces; i++) {
            const size_t size = strlen(spaces[i]);
            if (len >= size && memcmp(start, spaces[i], size) == 0) {
                start += size;
                len -= size;
            }
            if (len >= size && memcmp(start + len - size, spaces[i], size) == 0) {
                len -= size;
            }
        }
    }
    return (wattle_bytes){start, len};
}
