#include "ledger/sheet/sheet.h"

#include "kit/report.h"
#include "ledger/sheet/amount.h"
#include "ledger/sheet/doubts.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>
#include <strings.h>

enum { MOST_FAULTS = 10, MOST_ROWS_ABOVE_HEADER = 50 };

static bool is_remark(const csv_row *row) {
    return row->filled == 1 && *row_cell(row, 0) == '#';
}

/* What the first rows look like under one delimiter. */
typedef struct survey {
    const sheet_options *options;
    char delimiter;
    size_t rows;
    size_t first_filled;
    size_t header_line; /* or zero */
    sheet_columns columns;
} survey;

static bool survey_row(void *state, const csv_row *row) {
    survey *seen = state;
    if (seen->first_filled == 0 && !is_remark(row)) {
        seen->first_filled = row->filled;
    }
    if (columns_find(&seen->columns, row, seen->options)) {
        seen->header_line = row->line;
    }
    return seen->header_line == 0 && ++seen->rows <= MOST_ROWS_ABOVE_HEADER;
}

/* The comma comes last, since the others' files have commas in their numbers. */
static survey survey_text(rows_source source, const char *delimiters,
                          const sheet_options *options) {
    survey best = {.delimiter = delimiters[strlen(delimiters) - 1]};
    for (const char *each = delimiters; *each != '\0'; each++) {
        survey seen = {.options = options, .delimiter = *each};
        source.delimiter = *each;
        (void)rows_read(&source, survey_row, &seen);
        if (seen.header_line != 0) {
            return seen;
        }
        if (best.first_filled < 2 && seen.first_filled >= 2) {
            best = seen;
        }
    }
    best.columns = (sheet_columns){.who = 0, .amount = 1};
    return best;
}

typedef struct parsing {
    const char *name;
    const sheet_options *options;
    survey form;
    size_t rows;  /* with an account and an amount */
    uint64_t sum; /* of those, modulo 2^64 */
    size_t faults;
} parsing;

/* Returns whether to read on. */
__attribute__((format(printf, 3, 4))) static bool fault(parsing *run, const csv_row *row,
                                                        const char *format, ...) {
    doubt message;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message.text, sizeof message.text, format, arguments);
    va_end(arguments);
    app_error("%s, line %zu: %s", run->name, row->line, message.text);
    return ++run->faults < MOST_FAULTS;
}

static bool stop(parsing *run) {
    run->faults++;
    return false;
}

static bool check_header(parsing *run, const csv_row *row) {
    sheet_columns *columns = &run->form.columns;
    if (!columns_keep(columns, row, run->options)) {
        return stop(run);
    }
    for (size_t i = 0; i < columns->width; i++) {
        if (columns_at(columns, i)->kind == COLUMN_SENDER) {
            (void)fault(run, row,
                        "the column '%.80s' would be ignored, as all payments come from one "
                        "wallet; remove it",
                        row_cell(row, i));
            return false;
        }
    }
    const char *title = row_cell(row, columns->amount);
    if (run->options->amount_column == NULL && title_states_a_scale(title)) {
        (void)fault(run, row,
                    "the amounts under '%.80s' may be meant as they stand, or scaled as the title "
                    "says; write them out in full, or name the column with --amount-column to take "
                    "them as they stand",
                    title);
    }
    return run->faults == 0;
}

/* A title may stand above the header, but no payment may be lost there, as when the header was
 * sorted with the rows. A key's file may have any name. */
static bool check_title(parsing *run, const csv_row *row) {
    const char *who = row_cell(row, run->form.columns.who);
    uint64_t amount = 0;
    if (*who != '\0' && amount_parse(&amount, NULL, row_cell(row, run->form.columns.amount))) {
        return fault(run, row, "'%.80s' and an amount stand above the header", who);
    }
    for (size_t i = 0; row->filled > 1 && i < row->count; i++) {
        if (cell_resembles_account(row_cell(row, i))) {
            return fault(run, row, "'%.80s' stands above the header", row_cell(row, i));
        }
    }
    return true;
}

/* Any cell may say so where there is no account, or where the amount bears it out. */
static bool is_totals_row(const parsing *run, const csv_row *row, const char *who,
                          const char *written) {
    uint64_t amount = 0;
    const bool is_sum = run->rows > 0 && amount_parse(&amount, NULL, written) && amount == run->sum;
    bool says_total = cell_says_total(who);
    for (size_t i = 0; i < row->count && (*who == '\0' || (is_sum && !run->options->as_written));
         i++) {
        says_total |= cell_says_total(row_cell(row, i));
    }
    return says_total || (is_sum && *who == '\0');
}

static bool refuse_totals_row(parsing *run, const csv_row *row, const char *written) {
    return fault(run, row,
                 "this is a totals row, with '%.40s' where the rows above add up to %" PRIu64
                 "; remove it, so that its amount is not counted twice",
                 written, run->sum);
}

static bool add_item(parsing *run, const csv_row *row) {
    const sheet_options *options = run->options;
    const char *written = row_cell(row, run->form.columns.amount);
    sheet_item item = {.who = row_cell(row, run->form.columns.who), .line = row->line};
    amount_fault wrong;
    if (!amount_parse(&item.amount, &wrong, written)) {
        const bool may_be_header = run->form.header_line == 0 && run->rows + run->faults == 0 &&
                                   !isdigit((unsigned char)*written);
        return fault(run, row, "%s%s", wrong.text,
                     may_be_header ? ". If this is a header, name its columns 'to' and 'amount', "
                                     "or give --to-column and --amount-column"
                                   : "");
    }
    if (*item.who == '\0') {
        return fault(run, row, "the amount '%.80s' has no account", written);
    }
    run->sum += item.amount;
    if (++run->rows > options->most_rows) {
        app_error("%s: more than %zu rows, which is the limit", run->name, options->most_rows);
        return stop(run);
    }
    return run->faults > 0 || options->take(options->state, &item) || stop(run);
}

static bool may_be_split(const parsing *run, doubt *found, const csv_row *row) {
    return run->form.delimiter == ',' && !run->options->as_written &&
           doubt_split_number(found, row, &run->form.columns);
}

static bool parse_under_header(parsing *run, const csv_row *row) {
    const sheet_columns *columns = &run->form.columns;
    const char *written = row_cell(row, columns->amount);
    doubt found;
    if (row->line <= run->form.header_line) {
        return row->line < run->form.header_line ? check_title(run, row) : check_header(run, row);
    }
    if (columns_are_repeated_in(columns, row)) {
        return true;
    }
    if (is_totals_row(run, row, row_cell(row, columns->who), written)) {
        return refuse_totals_row(run, row, written);
    }
    /* It would hold for every row, so once is enough. */
    if (doubt_rival_column(&found, row, columns, run->options)) {
        (void)fault(run, row, "%s", found.text);
        return false;
    }
    if (may_be_split(run, &found, row)) {
        return fault(run, row, "%s", found.text);
    }
    for (size_t i = columns->width; i < row->count; i++) {
        if (*row_cell(row, i) != '\0') {
            return fault(run, row, "the cell '%.80s' has no column in the header",
                         row_cell(row, i));
        }
    }
    return add_item(run, row);
}

static size_t next_filled(const csv_row *row, size_t place) {
    while (place < row->count && *row_cell(row, place) == '\0') {
        place++;
    }
    return place;
}

/* The first row settles the columns. Amounts in two columns may be debits and credits. */
static bool parse_without_header(parsing *run, const csv_row *row) {
    sheet_columns *columns = &run->form.columns;
    const size_t who = next_filled(row, 0);
    const size_t amount = next_filled(row, who + 1);
    const bool is_alone = row->filled == 1;
    const char *written = row_cell(row, is_alone ? who : amount);
    doubt found;
    if (run->rows == 0) {
        *columns = (sheet_columns){.who = who, .amount = amount};
    }
    if (is_totals_row(run, row, is_alone ? "" : row_cell(row, who), written)) {
        return refuse_totals_row(run, row, written);
    }
    if (may_be_split(run, &found, row)) {
        return fault(run, row, "%s", found.text);
    }
    if (row->filled != 2) {
        return fault(run, row,
                     "the row that begins '%.80s' is not just an account and an amount; other rows "
                     "and columns need a header that names the columns 'to' and 'amount', or "
                     "--to-column and --amount-column",
                     row_cell(row, who));
    }
    if (amount - who != columns->amount - columns->who && !run->options->as_written) {
        return fault(run, row,
                     "'%.80s' is not in the column of the amounts above, so it may be an amount or "
                     "something else; move it, or give --as-written if it is one",
                     written);
    }
    *columns = (sheet_columns){.who = who, .amount = amount};
    return add_item(run, row);
}

static bool parse_row(void *state, const csv_row *row) {
    parsing *run = state;
    doubt found;
    if (!run->options->as_written &&
        doubt_swallowed_row(&found, row, &run->form.columns, run->form.delimiter)) {
        return fault(run, row, "%s", found.text) && row->line > run->form.header_line;
    }
    if (is_remark(row)) {
        return true;
    }
    return run->form.header_line != 0 ? parse_under_header(run, row)
                                      : parse_without_header(run, row);
}

/* Excel's way of naming the delimiter: a first line such as "sep=;". */
static size_t take_delimiter_line(char delimiters[2], const char *text) {
    const size_t quoted = *text == '"';
    if (strncasecmp(text + quoted, "sep=", 4) != 0 || strchr("\n\"", text[quoted + 4]) != NULL) {
        return 0;
    }
    delimiters[0] = text[quoted + 4];
    delimiters[1] = '\0';
    const size_t used = 2 * quoted + 5;
    const char *rest = text + used + strspn(text + used, delimiters);
    return *rest == '\n' ? (size_t)(rest - text) + 1 : 0;
}

bool sheet_parse_text(wattle_bytes text, const char *name, const sheet_options *options) {
    char named[2];
    const size_t skipped = take_delimiter_line(named, text.data);
    rows_source source = {.text = {(const char *)text.data + skipped, text.len - skipped},
                          .first_line = skipped > 0 ? 2 : 1};
    parsing run = {name, options,
                   .form = survey_text(source, skipped > 0 ? named : "\t;|,", options)};
    const char *to = options->to_column;
    const char *amount = options->amount_column;
    if (run.form.header_line == 0 && (to != NULL || amount != NULL)) {
        return app_fail("%s: none of the first %d rows has the titles '%s' and '%s'", name,
                        MOST_ROWS_ABOVE_HEADER, to != NULL ? to : "to",
                        amount != NULL ? amount : "amount");
    }
    source.delimiter = run.form.delimiter;
    const rows_outcome outcome = rows_read(&source, parse_row, &run);
    ledger_list_free(&run.form.columns.all);
    return (outcome.fault == NULL ||
            app_fail("%s, line %zu: %s", name, outcome.line, outcome.fault)) &&
           run.faults == 0 &&
           (run.rows > 0 || app_fail("%s: no row has an account and an amount", name));
}
