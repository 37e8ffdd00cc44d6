/* CSV text, row by row, through libcsv. */
#ifndef LEDGER_ROWS_H
#define LEDGER_ROWS_H

#include "ledger/chain/list.h"

enum { ROWS_MOST_CELLS = 1 << 14 }; /* a spreadsheet's columns */

typedef struct csv_row {
    size_t line;              /* where it starts, from 1 */
    const char *const *cells; /* trimmed */
    size_t count;
    size_t filled; /* how many are not empty; never zero */
} csv_row;

/* Returns false to stop. */
typedef bool rows_visitor(void *state, const csv_row *row);

typedef struct rows_outcome {
    bool stopped;      /* by the visitor */
    const char *fault; /* or NULL */
    size_t line;
} rows_outcome;

/* `text` is as unicode_decode() gives it. */
rows_outcome rows_read(wattle_bytes text, size_t first_line, char delimiter, rows_visitor *visit,
                       void *state);

#endif
