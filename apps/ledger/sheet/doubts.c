#include "ledger/sheet/doubts.h"

#include "ledger/chain/address.h"
#include "ledger/sheet/amount.h"

#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

__attribute__((format(printf, 2, 3))) static bool tell(doubt *found, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(found->text, sizeof found->text, format, arguments);
    va_end(arguments);
    return true;
}

static bool are_same_amount(const char *first, const char *second) {
    uint64_t a = 0;
    uint64_t b = 0;
    return amount_parse(&a, NULL, first) && amount_parse(&b, NULL, second) && a == b;
}

static amount_comma comma_after(const csv_row *row, size_t place) {
    return place + 1 >= row->count || row->cells[place].is_quoted || row->cells[place + 1].is_quoted
               ? COMMA_SEPARATES
               : amount_comma_between(row_cell(row, place), row_cell(row, place + 1));
}

/* "12,00" is 12 either way, unless it goes on as in India: 12,00,000. */
static bool adds_only_zeros(const csv_row *row, size_t place) {
    const char *next = row_cell(row, place + 1);
    return next[strspn(next, "0")] == '\0' && comma_after(row, place + 1) == COMMA_SEPARATES;
}

bool doubt_split_number(doubt *found, const csv_row *row, const sheet_columns *columns) {
    static const char advice[] = "write numbers without commas, or give --as-written if the cells "
                                 "are right";
    const char *amount = row_cell(row, columns->amount);
    const char *next = row_cell(row, columns->amount + 1);
    /* A split further left moves every later cell to the right. */
    const bool could_be_moved = amount_is_resembled_by(next) && !are_same_amount(amount, next);
    for (size_t place = columns->who + 1; could_be_moved && place < columns->amount; place++) {
        if (comma_after(row, place) != COMMA_SEPARATES) {
            return tell(found,
                        "the amount may be %.40s, or %.40s if '%.40s,%.20s' is split over two "
                        "cells; %s",
                        amount, next, row_cell(row, place), row_cell(row, place + 1), advice);
        }
    }
    const amount_comma comma = comma_after(row, columns->amount);
    if (comma == COMMA_MAY_GROUP ||
        (comma == COMMA_MAY_BE_DECIMAL && !adds_only_zeros(row, columns->amount))) {
        return tell(found,
                    "the amount may be %.40s, with %.20s in the next column, or %.40s%s%.20s if "
                    "'%.40s,%.20s' is split over two cells; %s",
                    amount, next, amount, comma == COMMA_MAY_GROUP ? "" : ".", next, amount, next,
                    advice);
    }
    return false;
}

bool cell_resembles_account(const char *text) {
    const char *ending = strrchr(text, '.');
    return (strncasecmp(text, "wt", 2) == 0 && ledger_address_is_meant(text)) ||
           (ending != NULL && (strcasecmp(ending, ".pub") == 0 || strcasecmp(ending, ".key") == 0));
}

typedef struct line_search {
    doubt *found;
    const csv_row *row;
    const sheet_columns *columns;
} line_search;

static bool goes_on_past(void *state, const csv_row *line) {
    line_search *search = state;
    const char *who = row_cell(line, search->columns->who);
    const char *amount = row_cell(line, search->columns->amount);
    const size_t own = search->columns->amount;
    const bool is_own = own < search->row->count && search->row->cells[own].line == line->line;
    if (is_own || *who == '\0' || !amount_is_resembled_by(amount)) {
        return true;
    }
    return !tell(search->found,
                 "quotation marks make lines %zu to %zu one row, but line %zu may also be a row of "
                 "its own, with %.40s for %.80s; remove the marks, or give --as-written if it is "
                 "one row",
                 search->row->line, search->row->line + search->row->lines - 1, line->line, amount,
                 who);
}

bool doubt_swallowed_row(doubt *found, const csv_row *row, const sheet_columns *columns,
                         char delimiter) {
    const rows_source lines = {row->written, row->line, delimiter, .ignores_quotes = true};
    line_search search = {.found = found, .row = row, .columns = columns};
    return row->lines > 1 && rows_read(&lines, goes_on_past, &search).stopped;
}

/* An empty cell under "Payment" says to pay nothing. */
static bool may_be_the_amount(const char *cell, column_kind kind, column_kind taken) {
    return kind >= COLUMN_MONEY ? *cell == '\0' || amount_is_resembled_by(cell)
                                : kind == COLUMN_UNKNOWN && taken == COLUMN_VAGUE_AMOUNT &&
                                      amount_is_resembled_by(cell);
}

static bool tell_of_rival(doubt *found, const csv_row *row, const sheet_columns *columns,
                          size_t taken, size_t rival) {
    const bool is_amount = taken == columns->amount;
    const char *first = columns_at(columns, taken)->title;
    const char *second = columns_at(columns, rival)->title;
    const char *option = is_amount ? "--amount-column TITLE says which column is meant"
                                   : "--to-column TITLE says which column is meant";
    return tell(found, "the %s may be '%.80s' under '%s', or '%.80s' under '%s'; %s",
                is_amount ? "amount" : "account", row_cell(row, taken), first, row_cell(row, rival),
                second, strcasecmp(first, second) == 0 ? "rename one of the columns" : option);
}

bool doubt_rival_column(doubt *found, const csv_row *row, const sheet_columns *columns,
                        const sheet_options *options) {
    const column_kind taken = columns_at(columns, columns->amount)->kind;
    for (size_t i = 0; i < columns->all.count; i++) {
        const column_kind kind = columns_at(columns, i)->kind;
        const char *cell = row_cell(row, i);
        if (i == columns->who || i == columns->amount) {
            continue;
        }
        const bool may_be_account =
            kind == COLUMN_ACCOUNT ? *cell != '\0'
                                   : options->to_column == NULL && cell_resembles_account(cell);
        if (may_be_account && strcmp(cell, row_cell(row, columns->who)) != 0) {
            return tell_of_rival(found, row, columns, columns->who, i);
        }
        if (may_be_the_amount(cell, kind, taken) &&
            !are_same_amount(cell, row_cell(row, columns->amount))) {
            return tell_of_rival(found, row, columns, columns->amount, i);
        }
    }
    return false;
}
