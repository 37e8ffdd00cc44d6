/* A sheet's header: which columns hold the account and the amount, and what the others may be. */
#ifndef LEDGER_COLUMNS_H
#define LEDGER_COLUMNS_H

#include "ledger/sheet/rows.h"
#include "ledger/sheet/sheet.h"

typedef enum column_kind {
    COLUMN_UNKNOWN,
    COLUMN_LABEL, /* its numbers are no money: "Invoice no.", "Payment date" */
    COLUMN_SENDER,
    COLUMN_ACCOUNT,
    /* Amounts, from the least to the most certain. */
    COLUMN_MONEY,        /* "Net pay", which is never taken unasked */
    COLUMN_VAGUE_AMOUNT, /* "Value", and among payments "Balance" */
    COLUMN_AMOUNT
} column_kind;

typedef struct column {
    column_kind kind;
    char title[64]; /* perhaps cut short */
} column;

/* Start with all zero. Without a header it has the places alone. */
typedef struct sheet_columns {
    size_t who;
    size_t amount;
    size_t width;    /* up to the last title */
    ledger_list all; /* column, up to the width */
} sheet_columns;

/* Whether the row is a header: it has titles for both an account and an amount. Sets the places. */
bool columns_find(sheet_columns *found, const csv_row *row, const sheet_options *options);

/* Keeps the titles of the header that was found. */
bool columns_keep(sheet_columns *found, const csv_row *header, const sheet_options *options);

static inline const column *columns_at(const sheet_columns *found, size_t place) {
    static const column none = {COLUMN_LABEL, ""};
    return place < found->all.count ? (const column *)found->all.items + place : &none;
}

bool columns_are_repeated_in(const sheet_columns *found, const csv_row *row);

/* As in "Amount (thousands)". */
bool title_states_a_scale(const char *title);

/* As in "Total" or "Grand total:". */
bool cell_says_total(const char *text);

#endif
