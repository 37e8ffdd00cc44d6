/* Export files: a heading, and then each block behind its length. */
#ifndef LEDGER_ARCHIVE_H
#define LEDGER_ARCHIVE_H

#include "ledger/chain/list.h"
#include "ledger/chain/verdict.h"

#include <stdio.h>

typedef struct ledger_archive_heading {
    ledger_hash chain;
    uint64_t first; /* height */
    uint64_t count;
} ledger_archive_heading;

/* Each appends to a list of bytes. */
bool ledger_archive_put_heading(ledger_list *bytes, const ledger_archive_heading *heading);
bool ledger_archive_put_block(ledger_list *bytes, wattle_bytes block);

/* Whether a file that begins so is an export file, of any version. */
bool ledger_archive_is_begun_by(wattle_bytes start);

typedef struct ledger_archive {
    FILE *stream;
    const char *name; /* for messages */
    ledger_archive_heading heading;
    uint64_t taken;
} ledger_archive;

bool ledger_archive_open(ledger_archive *archive, FILE *stream, const char *name);

/* Replaces the contents of a list of bytes with the next of heading.count blocks, unless it refuses
 * that for its length. A file that is cut short is a failure, and no verdict on its blocks. */
bool ledger_archive_take(ledger_archive *archive, ledger_list *block, ledger_verdict *verdict);

/* Fails if anything follows the last block. */
bool ledger_archive_finish(ledger_archive *archive);

#endif
