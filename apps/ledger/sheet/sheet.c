#include "ledger/sheet/sheet.h"

#include "kit/input.h"
#include "kit/report.h"
#include "ledger/chain/address.h"
#include "ledger/sheet/amount.h"
#include "ledger/sheet/rows.h"
#include "ledger/sheet/unicode.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

enum { MOST_FAULTS = 10, MOST_ROWS_ABOVE_HEADER = 50 };

typedef enum column_role { OTHER, WHO, AMOUNT, SENDER, ROLE_COUNT } column_role;

/* In any letter case, with any separators, and before any remark in brackets. */
static column_role role_of(const char *title) {
    static const char *const names[ROLE_COUNT] = {
        [WHO] = " to recipient payee address account wallet key toaddress recipientaddress ",
        [AMOUNT] = " amount balance value openingbalance ",
        [SENDER] = " from sender payer fromaddress senderaddress "};
    char word[24] = " ";
    size_t len = 1;
    for (; *title != '\0' && *title != '(' && *title != '[' && len + 2 < sizeof word; title++) {
        if (isalnum((unsigned char)*title) || *title == '.') {
            word[len++] = (char)tolower((unsigned char)*title);
        }
    }
    word[len] = ' ';
    for (column_role role = WHO; role < ROLE_COUNT; role++) {
        if (strstr(names[role], word) != NULL) {
            return role;
        }
    }
    return OTHER;
}

typedef struct columns {
    size_t counts[ROLE_COUNT];
    size_t places[ROLE_COUNT]; /* of the last of each */
    size_t width;              /* up to the last title */
} columns;

static bool read_header(columns *found, const csv_row *row) {
    *found = (columns){0};
    for (size_t i = 0; i < row->count; i++) {
        const column_role role = role_of(row->cells[i]);
        found->counts[role]++;
        found->places[role] = i;
        found->width = row->cells[i][0] != '\0' ? i + 1 : found->width;
    }
    return found->counts[WHO] > 0 && found->counts[AMOUNT] > 0;
}

static bool is_remark(const csv_row *row) {
    return row->filled == 1 && row->cells[0][0] == '#';
}

/* What the first rows look like under one delimiter. */
typedef struct survey {
    char delimiter;
    size_t rows;
    size_t first_filled;
    size_t header_line;  /* or zero */
    size_t header_cells; /* with any empty ones at its end */
    columns header;
} survey;

static bool survey_row(void *state, const csv_row *row) {
    survey *seen = state;
    if (seen->first_filled == 0 && !is_remark(row)) {
        seen->first_filled = row->filled;
    }
    if (read_header(&seen->header, row)) {
        seen->header_line = row->line;
        seen->header_cells = row->count;
    }
    return seen->header_line == 0 && ++seen->rows <= MOST_ROWS_ABOVE_HEADER;
}

/* The comma comes last, since the others' files have commas in their numbers. */
static survey survey_text(wattle_bytes text, size_t first_line, const char *delimiters) {
    survey best = {.delimiter = delimiters[strlen(delimiters) - 1]};
    for (const char *each = delimiters; *each != '\0'; each++) {
        survey seen = {.delimiter = *each};
        (void)rows_read(text, first_line, *each, survey_row, &seen);
        if (seen.header_line != 0) {
            return seen;
        }
        if (best.first_filled < 2 && seen.first_filled >= 2) {
            best = seen;
        }
    }
    return best;
}

typedef struct parsing {
    sheet *list;
    const char *name;
    size_t most;
    survey form;
    size_t added;
    size_t faults;
    size_t doubts; /* rows whose amount may go on in the next cell */
} parsing;

/* Returns whether to read on. */
static bool fault(parsing *run, const csv_row *row, const char *before, const char *cell,
                  const char *after) {
    app_error("%s, line %zu: %s%.80s%s", run->name, row->line, before, cell, after);
    return ++run->faults < MOST_FAULTS;
}

static bool check_header(parsing *run, const csv_row *row) {
    const columns *header = &run->form.header;
    if (header->counts[SENDER] > 0) {
        (void)fault(run, row, "the column '", row->cells[header->places[SENDER]],
                    "' would be ignored, as all payments come from one wallet; remove it");
    }
    for (column_role role = WHO; role <= AMOUNT; role++) {
        if (header->counts[role] > 1) {
            (void)fault(run, row, "both '", row->cells[header->places[role]],
                        role == WHO ? "' and an earlier column could be the account; rename one"
                                    : "' and an earlier column could be the amount; rename one");
        }
    }
    return run->faults == 0;
}

static const char *cell_at(const csv_row *row, size_t place) {
    return place < row->count ? row->cells[place] : "";
}

/* A title may stand above the header, but no payment may be lost there, as when the header was
 * sorted with the rows. A key's file may have any name. */
static bool check_title(parsing *run, const csv_row *row) {
    const size_t *places = run->form.header.places;
    const char *who = cell_at(row, places[WHO]);
    uint64_t amount = 0;
    if (*who != '\0' && amount_parse(&amount, cell_at(row, places[AMOUNT])) == NULL) {
        return fault(run, row, "'", who, "' and an amount stand above the header");
    }
    for (size_t i = 0; i < row->count; i++) {
        const char *ending = strrchr(row->cells[i], '.');
        if (row->filled > 1 && (ledger_address_is_meant(row->cells[i]) ||
                                (ending != NULL && strcasecmp(ending, ".pub") == 0))) {
            return fault(run, row, "'", row->cells[i], "' stands above the header");
        }
    }
    return true;
}

static bool add_item(parsing *run, const csv_row *row, const char *who, const char *written) {
    uint64_t amount = 0;
    const char *wrong = amount_parse(&amount, written);
    if (wrong != NULL) {
        char after[256];
        const bool may_be_header = run->form.header_line == 0 && run->added + run->faults == 0 &&
                                   !isdigit((unsigned char)*written);
        (void)snprintf(after, sizeof after, "' %s%s", wrong,
                       may_be_header ? ". If this is a header, name its columns 'to' and 'amount'"
                                     : "");
        return fault(run, row, "the amount '", written, after);
    }
    if (*who == '\0') {
        return fault(run, row, "the amount '", written, "' has no account");
    }
    if (++run->added > run->most) {
        run->faults++;
        return app_fail("%s: more than %zu rows, which is the limit", run->name, run->most);
    }
    const bool added = sheet_add(run->list, who, amount, row->line);
    run->faults += !added;
    return added;
}

/* Whether the cell and the next would be one number, had its comma been in quotes. */
static bool may_be_split(const parsing *run, const csv_row *row, size_t place) {
    return run->form.delimiter == ',' &&
           amount_may_continue(cell_at(row, place), cell_at(row, place + 1));
}

/* A row's shape can show a split: it has a cell too many, or one that nobody writes alone. A split
 * before the amount puts another cell in its place. Returns the first half's place, or SIZE_MAX. */
static size_t find_split(const parsing *run, const csv_row *row) {
    const size_t last = run->form.header.places[AMOUNT];
    for (size_t place = 0; row->count > run->form.header_cells && place <= last; place++) {
        if (may_be_split(run, row, place)) {
            return place;
        }
    }
    return may_be_split(run, row, last) && strcmp(cell_at(row, last + 1), "000") == 0 ? last
                                                                                      : SIZE_MAX;
}

/* Otherwise "bob,1,500" may as well be 1 with the memo 500, and reading it so pays the less. */
static void note_doubt(parsing *run, const csv_row *row) {
    const size_t place = run->form.header.places[AMOUNT];
    if (may_be_split(run, row, place) && run->doubts++ == 0) {
        app_warn("%s, line %zu: the amount is taken to be %s, and %.20s to be the next column; if "
                 "they are one number, it needs writing without the comma",
                 run->name, row->line, row->cells[place], row->cells[place + 1]);
    }
}

static bool parse_under_header(parsing *run, const csv_row *row) {
    const columns *header = &run->form.header;
    columns repeated;
    if (row->line <= run->form.header_line) {
        return row->line < run->form.header_line ? check_title(run, row) : check_header(run, row);
    }
    if (read_header(&repeated, row) && memcmp(&repeated, header, sizeof repeated) == 0) {
        return true;
    }
    /* As when the commas of 1,000 are not in quotes. */
    for (size_t i = header->width; i < row->count; i++) {
        if (row->cells[i][0] != '\0') {
            return fault(run, row, "the cell '", row->cells[i], "' has no column in the header");
        }
    }
    const size_t split = find_split(run, row);
    if (split != SIZE_MAX) {
        char number[32];
        (void)snprintf(number, sizeof number, "%.3s,%.20s", row->cells[split],
                       row->cells[split + 1]);
        return fault(run, row, "the number '", number,
                     "' is split over two cells; write only its digits");
    }
    note_doubt(run, row);
    return add_item(run, row, cell_at(row, header->places[WHO]),
                    cell_at(row, header->places[AMOUNT]));
}

static bool parse_row(void *state, const csv_row *row) {
    parsing *run = state;
    if (is_remark(row)) {
        return true;
    }
    if (run->form.header_line != 0) {
        return parse_under_header(run, row);
    }
    const char *cells[2] = {"", ""};
    for (size_t i = 0, taken = 0; i < row->count && taken < 2; i++) {
        cells[taken] = row->cells[i];
        taken += row->cells[i][0] != '\0';
    }
    if (row->filled != 2) {
        return fault(run, row, "the row that begins '", cells[0],
                     "' is not just an account and an amount; other rows and columns need a header "
                     "that names the columns 'to' and 'amount'");
    }
    return add_item(run, row, cells[0], cells[1]);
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

bool sheet_parse(sheet *list, wattle_bytes contents, const char *name, size_t most) {
    ledger_list decoded = {0};
    bool ok = unicode_decode(&decoded, contents, name);
    if (ok) {
        char named[2];
        const size_t skipped = take_delimiter_line(named, decoded.items);
        const size_t first_line = skipped > 0 ? 2 : 1;
        const wattle_bytes text = {(char *)decoded.items + skipped, decoded.count - skipped};
        parsing run = {.list = list,
                       .name = name,
                       .most = most,
                       .form = survey_text(text, first_line, skipped > 0 ? named : "\t;|,")};
        const rows_outcome outcome =
            rows_read(text, first_line, run.form.delimiter, parse_row, &run);
        if (run.doubts > 1) {
            app_warn("%s: %zu rows in all are like that", name, run.doubts);
        }
        ok = (outcome.fault == NULL ||
              app_fail("%s, line %zu: %s", name, outcome.line, outcome.fault)) &&
             run.faults == 0 &&
             (run.added > 0 || app_fail("%s: no row has an account and an amount", name));
    }
    ledger_list_free(&decoded);
    return ok;
}

bool sheet_read(sheet *list, const char *path, size_t most) {
    buffer contents;
    const bool ok =
        input_read_at_most(&contents, path, "the CSV file", SHEET_MOST_MEBIBYTES) &&
        sheet_parse(list, (wattle_bytes){contents.data, contents.len}, input_name(path), most);
    buffer_free(&contents);
    return ok;
}

bool sheet_add(sheet *list, const char *who, uint64_t amount, size_t line) {
    const sheet_item item = {strdup(who), amount, line};
    const bool ok = (item.who != NULL || app_fail("out of memory")) &&
                    ledger_list_append(&list->items, &item, 1, sizeof item);
    if (!ok) {
        free(item.who);
    }
    return ok;
}

void sheet_free(sheet *list) {
    const sheet_item *items = list->items.items;
    for (size_t i = 0; i < list->items.count; i++) {
        free(items[i].who);
    }
    ledger_list_free(&list->items);
}
