/* Accounts and amounts, from CSV as spreadsheets save it. A sheet that could fairly be read in two
 * ways is refused, with the line and both readings. */
#ifndef LEDGER_SHEET_H
#define LEDGER_SHEET_H

#include "ledger/chain/list.h"

enum { SHEET_MOST_MEBIBYTES = 128 };

typedef struct sheet_item {
    const char *who; /* an address or a key's file, as it was written */
    uint64_t amount;
    size_t line; /* zero if it is not from a file */
} sheet_item;

typedef struct sheet_options {
    size_t most_rows;
    bool has_balances; /* rather than payments */

    /* What the user has said. */
    const char *to_column; /* a title, or NULL */
    const char *amount_column;
    const char *encoding; /* of a file without a byte-order mark, or NULL */
    bool as_written;      /* every comma and quotation mark means what CSV says */

    /* Gets the rows up to the first fault, so act on them only once the whole sheet has passed.
     * `who` lasts only for the call. Returns false after reporting a failure. */
    bool (*take)(void *state, const sheet_item *item);
    void *state;
} sheet_options;

/* From a path, or "-". It needs at least one row, and reports the first few faults. */
bool sheet_read(const char *path, const sheet_options *options);

/* The same from a list of bytes, which it frees. */
bool sheet_parse(ledger_list *contents, const char *name, const sheet_options *options);

/* The same from lines that end in '\n', and have no zero byte. */
bool sheet_parse_text(wattle_bytes text, const char *name, const sheet_options *options);

#endif
