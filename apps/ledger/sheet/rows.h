/* CSV text, row by row, through libcsv. */
#ifndef LEDGER_ROWS_H
#define LEDGER_ROWS_H

#include "ledger/chain/list.h"

enum {
    ROWS_MOST_CELLS = 1 << 14, /* a spreadsheet's columns */
    ROWS_MOST_BYTES = 1 << 20  /* in one row */
};

#define ROWS_TOO_LONG "longer than 1 MiB, which is the limit for a row"

typedef struct csv_cell {
    const char *text; /* trimmed */
    size_t line;      /* where it starts */
    bool is_quoted;
} csv_cell;

typedef struct csv_row {
    size_t line;          /* where it starts, from 1 */
    size_t lines;         /* more than one if a quoted cell has line breaks */
    wattle_bytes written; /* those lines, each with its '\n' */
    const csv_cell *cells;
    size_t count;
    size_t filled; /* how many are not empty; never zero */
} csv_row;

/* A row that is too short has empty cells. */
static inline const char *row_cell(const csv_row *row, size_t place) {
    return place < row->count ? row->cells[place].text : "";
}

/* Returns false to stop. */
typedef bool rows_visitor(void *state, const csv_row *row);

typedef struct rows_source {
    wattle_bytes text; /* whole lines that end in '\n', with no zero byte */
    size_t first_line;
    char delimiter;
    bool ignores_quotes; /* so that each line is a row */
} rows_source;

typedef struct rows_outcome {
    bool stopped;      /* by the visitor */
    const char *fault; /* or NULL */
    size_t line;
} rows_outcome;

rows_outcome rows_read(const rows_source *source, rows_visitor *visit, void *state);

#endif
