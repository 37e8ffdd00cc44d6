/* From a sheet's file to its lines of text. */
#include "kit/input.h"
#include "kit/report.h"
#include "kit/unicode.h"
#include "ledger/sheet/rows.h"
#include "ledger/sheet/sheet.h"

#include <string.h>
#include <unistd.h>

static bool begins_with(const ledger_list *contents, const char start[4]) {
    return contents->count >= 4 && memcmp(contents->items, start, 4) == 0;
}

/* Ends every line with '\n', and returns the new length: at most one more, for which a buffer has
 * room. Old programs end a file with 1A or with zeros. */
static size_t unify_line_ends(uint8_t *letters, size_t len) {
    while (len > 0 && (letters[len - 1] == 0x1a || letters[len - 1] == '\0')) {
        len--;
    }
    size_t kept = 0;
    for (size_t at = 0; at < len; at++) {
        if (letters[at] != '\r') {
            letters[kept++] = letters[at];
        } else if (at + 1 == len || letters[at + 1] != '\n') {
            letters[kept++] = '\n';
        }
    }
    if (kept == 0 || letters[kept - 1] != '\n') {
        letters[kept++] = '\n';
    }
    return kept;
}

bool sheet_parse(ledger_list *contents, const char *name, const sheet_options *options) {
    if (begins_with(contents, "PK\3\4") || begins_with(contents, "\xd0\xcf\x11\xe0")) {
        ledger_list_free(contents);
        return app_fail("%s: found a workbook (.xlsx, .ods or .xls); save its sheet as CSV", name);
    }
    buffer text;
    const unicode_outcome decoded =
        unicode_to_utf8(&text, contents->items, contents->count, options->encoding);
    ledger_list_free(contents);
    bool ok = decoded == UNICODE_DONE;
    if (decoded == UNICODE_DAMAGED) {
        app_error("%s: found damaged text, or text in another encoding than it is said to be",
                  name);
    } else if (ok) {
        const wattle_bytes lines = {text.data, unify_line_ends(text.data, text.len)};
        ok = memchr(lines.data, 0, lines.len) == NULL
                 ? sheet_parse_text(lines, name, options)
                 : app_fail("%s: found bytes that are not text; expected CSV. For UTF-16 without a "
                            "byte-order mark, give --encoding UTF-16LE or UTF-16BE",
                            name);
    }
    buffer_free(&text);
    return ok;
}

/* Stops within a line that no encoding would bring under the limit, rather than at its end. */
static bool read_whole(ledger_list *contents, int fd, const char *name) {
    enum { PIECE = 1 << 16, MOST_BYTES_A_LETTER = 4 };
    size_t unbroken = 0;
    for (size_t got = 1; got > 0; contents->count += got) {
        if (contents->count > (size_t)SHEET_MOST_MEBIBYTES << 20) {
            return app_fail("%s: larger than %d MiB, the limit for a CSV file", name,
                            SHEET_MOST_MEBIBYTES);
        }
        if (unbroken > MOST_BYTES_A_LETTER * ROWS_MOST_BYTES) {
            size_t line = 1;
            for (size_t i = 0; i < contents->count; i++) {
                line += ((const char *)contents->items)[i] == '\n';
            }
            return app_fail("%s, line %zu: the row is " ROWS_TOO_LONG, name, line);
        }
        if (!ledger_list_reserve(contents, PIECE, 1)) {
            return false;
        }
        uint8_t *piece = (uint8_t *)contents->items + contents->count;
        if (!input_read(piece, PIECE, &got, fd, name)) {
            return false;
        }
        const bool breaks = memchr(piece, '\n', got) != NULL || memchr(piece, '\r', got) != NULL;
        unbroken = breaks ? 0 : unbroken + got;
    }
    return true;
}

bool sheet_read(const char *path, const sheet_options *options) {
    const int fd = input_declare(path, "the CSV file") ? input_open(path, "the CSV file") : -1;
    if (fd < 0) {
        return false;
    }
    ledger_list contents = {0};
    const bool ok = read_whole(&contents, fd, input_name(path)) &&
                    sheet_parse(&contents, input_name(path), options);
    (void)close(fd);
    ledger_list_free(&contents);
    return ok;
}
