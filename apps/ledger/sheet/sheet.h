/* A list of accounts and amounts, from CSV as spreadsheets save it. */
#ifndef LEDGER_SHEET_H
#define LEDGER_SHEET_H

#include "ledger/chain/list.h"

enum { SHEET_MOST_MEBIBYTES = 128 };

typedef struct sheet_item {
    char *who; /* an address or a key's file, as it was written */
    uint64_t amount;
    size_t line; /* zero if it is not from a file */
} sheet_item;

/* Start with all zero. */
typedef struct sheet {
    ledger_list items; /* sheet_item */
} sheet;

bool sheet_add(sheet *list, const char *who, uint64_t amount, size_t line);

/* Adds the file's rows, of which there must be from one to `most`. Reports the first few faults,
 * each with its line. */
bool sheet_parse(sheet *list, wattle_bytes contents, const char *name, size_t most);

/* The same from a path, or "-". */
bool sheet_read(sheet *list, const char *path, size_t most);

void sheet_free(sheet *list);

#endif
