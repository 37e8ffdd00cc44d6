/* The other ways in which a row could fairly be read. Each call returns whether it found one, and
 * then writes both readings, and how to choose between them. */
#ifndef LEDGER_DOUBTS_H
#define LEDGER_DOUBTS_H

#include "ledger/sheet/columns.h"

typedef struct doubt {
    char text[768];
} doubt;

/* An unquoted comma may belong to a number, in the amount or in a column before it. */
bool doubt_split_number(doubt *found, const csv_row *row, const sheet_columns *columns);

/* Quotation marks, as when they are typed for "ditto", may have joined several rows into one. */
bool doubt_swallowed_row(doubt *found, const csv_row *row, const sheet_columns *columns,
                         char delimiter);

/* Another column may hold the account or the amount. */
bool doubt_rival_column(doubt *found, const csv_row *row, const sheet_columns *columns,
                        const sheet_options *options);

/* An address, even a mistyped one, or a name such as keys' files have. */
bool cell_resembles_account(const char *text);

#endif
