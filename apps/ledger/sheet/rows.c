#include "ledger/sheet/rows.h"

#include "ledger/sheet/unicode.h"

#include <csv.h>
#include <string.h>

typedef struct reading {
    rows_visitor *visit;
    void *state;
    rows_outcome outcome;
    size_t lines_within;
    csv_row row;
    ledger_list letters; /* the row's cells, each with its zero byte */
    ledger_list cells;
} reading;

static bool is_over(const reading *run) {
    return run->outcome.stopped || run->outcome.fault != NULL;
}

static void end_cell(void *bytes, size_t len, void *state) {
    reading *run = state;
    for (size_t i = 0; i < len; i++) {
        run->lines_within += ((const char *)bytes)[i] == '\n';
    }
    const wattle_bytes cell = unicode_trim((wattle_bytes){bytes, len});
    run->row.filled += cell.len > 0;
    if (++run->row.count > ROWS_MOST_CELLS) {
        run->outcome.fault = "the row has more than 16384 cells";
    } else if (!ledger_list_append(&run->letters, cell.data, cell.len, 1) ||
               !ledger_list_append(&run->letters, "", 1, 1)) {
        run->outcome.fault = "the row is too long to hold";
    }
}

static void hand_over(reading *run) {
    run->cells.count = 0;
    const char **cells = ledger_list_add(&run->cells, run->row.count, sizeof *cells);
    if (cells == NULL) {
        run->outcome.fault = "the row is too long to hold";
        return;
    }
    const char *next = run->letters.items;
    for (size_t i = 0; i < run->row.count; i++) {
        cells[i] = next;
        next += strlen(next) + 1;
    }
    run->row.cells = cells;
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
        run->outcome.line += 1 + run->lines_within;
    }
    run->row = (csv_row){0};
    run->lines_within = run->letters.count = 0;
}

/* By default a tab is a space too, even where it is the delimiter. */
static int is_space(unsigned char letter) {
    return letter == ' ';
}

rows_outcome rows_read(wattle_bytes text, size_t first_line, char delimiter, rows_visitor *visit,
                       void *state) {
    enum { GROWTH = 1 << 16 };
    static const char bad_quotes[] = "a quotation mark is not closed, or stands within a cell";
    reading run = {.visit = visit, .state = state, .outcome = {.line = first_line}};
    /* Strictly, since an unclosed quotation mark would swallow the rows after it. */
    struct csv_parser parser;
    (void)csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)delimiter);
    csv_set_space_func(&parser, is_space);
    csv_set_blk_size(&parser, GROWTH);
    for (const char *line = text.data; !is_over(&run) && *line != '\0';) {
        const size_t len = strcspn(line, "\n") + 1;
        if (csv_parse(&parser, line, len, end_cell, end_row, &run) != len) {
            run.outcome.fault = csv_error(&parser) == CSV_EPARSE ? bad_quotes : "out of memory";
        }
        line += len;
    }
    if (!is_over(&run) && csv_fini(&parser, end_cell, end_row, &run) != 0) {
        run.outcome.fault = bad_quotes;
    }
    csv_free(&parser);
    ledger_list_free(&run.letters);
    ledger_list_free(&run.cells);
    return run.outcome;
}
