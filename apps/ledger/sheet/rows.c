#include "ledger/sheet/rows.h"

#include <csv.h>
#include <string.h>

typedef struct reading {
    struct csv_parser parser;
    rows_visitor *visit;
    void *state;
    rows_outcome outcome;
    csv_row row;
    ledger_list letters; /* the row's cells, each with its zero byte */
    ledger_list cells;   /* csv_cell */
} reading;

static bool is_over(const reading *run) {
    return run->outcome.stopped || run->outcome.fault != NULL;
}

static bool is_plain(unsigned char letter) {
    return letter > ' ' && letter < 0x80;
}

/* Cuts all kinds of space, and invisible characters, off both ends. */
static wattle_bytes trim(const unsigned char *start, size_t len) {
    enum { NO_BREAK_SPACE = 0xa0 }; /* of Windows-1252; beside ASCII it is no part of UTF-8 */
    static const char *const spaces[] = {" ",      "\t",     "\n",     "\u00a0",
                                         "\u2009", "\u200b", "\u200e", "\u200f",
                                         "\u202f", "\u2060", "\u3000", "\ufeff"};
    for (size_t before = len + 1;
         len > 0 && len < before && !(is_plain(start[0]) && is_plain(start[len - 1]));) {
        before = len;
        len -= len > 1 && start[len - 1] == NO_BREAK_SPACE && start[len - 2] < 0x80;
        if (start[0] == NO_BREAK_SPACE) {
            start++;
            len--;
        }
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

static void end_cell(void *bytes, size_t len, void *state) {
    reading *run = state;
    const wattle_bytes text = trim(bytes, len);
    run->row.filled += text.len > 0;
    if (run->cells.count == ROWS_MOST_CELLS) {
        run->outcome.fault = "the row has more than 16384 cells";
    } else if (!ledger_list_append(&run->letters, text.data, text.len, 1) ||
               !ledger_list_append(&run->letters, "", 1, 1) ||
               !ledger_list_append(&run->cells, &(csv_cell){0}, 1, sizeof(csv_cell))) {
        run->outcome.fault = "the row is too long to hold";
    }
}

/* libcsv tells neither where a cell starts nor whether it is quoted. It has checked the quotes. */
static void place_cells(reading *run) {
    const unsigned char quote = csv_get_quote(&run->parser);
    const unsigned char delimiter = csv_get_delim(&run->parser);
    const unsigned char *letters = run->row.written.data;
    csv_cell *cell = run->cells.items;
    const csv_cell *last = cell + run->cells.count - 1;
    size_t line = cell->line = run->outcome.line;
    bool within = false;
    for (size_t i = 0; i < run->row.written.len; i++) {
        line += letters[i] == '\n';
        if (letters[i] == quote) {
            within = !within;
            cell->is_quoted = true;
        } else if (letters[i] == delimiter && !within && cell < last) {
            (++cell)->line = line;
        }
    }
}

static void hand_over(reading *run) {
    place_cells(run);
    csv_cell *cells = run->cells.items;
    const char *next = run->letters.items;
    for (size_t i = 0; i < run->cells.count; i++) {
        cells[i].text = next;
        next += strlen(next) + 1;
    }
    run->row.cells = cells;
    run->row.count = run->cells.count;
    run->row.line = run->outcome.line;
    run->outcome.stopped = !run->visit(run->state, &run->row);
}

static void end_row(int terminator, void *state) {
    (void)terminator;
    reading *run = state;
    if (!is_over(run) && run->row.filled > 0) {
        hand_over(run);
    }
    if (!is_over(run)) {
        run->outcome.line += run->row.lines;
    }
    run->row = (csv_row){0};
    run->letters.count = run->cells.count = 0;
}

/* By default a tab is a space too, even where it is the delimiter. */
static int is_space(unsigned char letter) {
    return letter == ' ';
}

rows_outcome rows_read(const rows_source *source, rows_visitor *visit, void *state) {
    enum { GROWTH = 1 << 14 };
    static const char bad_quotes[] = "a quotation mark is not closed, or stands within a cell";
    reading run = {.visit = visit, .state = state, .outcome = {.line = source->first_line}};
    struct csv_parser *parser = &run.parser;
    /* Strictly, since an unclosed quotation mark would swallow the rows after it. */
    (void)csv_init(parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_delim(parser, (unsigned char)source->delimiter);
    csv_set_quote(parser, source->ignores_quotes ? '\0' : '"');
    csv_set_space_func(parser, is_space);
    csv_set_blk_size(parser, GROWTH);
    const char *end = (const char *)source->text.data + source->text.len;
    for (const char *line = source->text.data; !is_over(&run) && line < end;) {
        const size_t len =
            (size_t)((const char *)memchr(line, '\n', (size_t)(end - line)) - line) + 1;
        if (run.row.lines++ == 0) {
            run.row.written.data = line;
        }
        run.row.written.len += len;
        if (run.row.written.len > ROWS_MOST_BYTES) {
            run.outcome.fault = run.row.lines == 1 ? "the row is " ROWS_TOO_LONG
                                                   : "a quotation mark is not closed, or the row "
                                                     "is " ROWS_TOO_LONG;
        } else if (csv_parse(parser, line, len, end_cell, end_row, &run) != len) {
            run.outcome.fault = csv_error(parser) == CSV_EPARSE ? bad_quotes : "out of memory";
        }
        line += len;
    }
    if (!is_over(&run) && csv_fini(parser, end_cell, end_row, &run) != 0) {
        run.outcome.fault = bad_quotes;
    }
    csv_free(parser);
    ledger_list_free(&run.letters);
    ledger_list_free(&run.cells);
    return run.outcome;
}
