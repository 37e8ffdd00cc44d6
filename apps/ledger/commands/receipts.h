/* What became of the transactions that a command has queued. */
#ifndef LEDGER_RECEIPTS_H
#define LEDGER_RECEIPTS_H

#include "ledger/commands/invocation.h"

enum { RECEIPTS_MOST_SECONDS = 24 * 60 * 60, RECEIPT_REASON_SIZE = 40 };

typedef struct receipt {
    ledger_terms terms;
    size_t size;
    ledger_hash digest; /* of its bytes as they were queued; needed only for waiting */
    bool is_sealed;
    uint64_t height;
    uint64_t position;
    char reason[RECEIPT_REASON_SIZE]; /* for dropping it, or empty */
} receipt;

/* Prints them once none is pending or the seconds have passed. If there are any seconds, fails
 * unless all are sealed. Outside any transaction of the store. */
bool receipts_show(invocation *asked, receipt *receipts, size_t count, uint64_t seconds);

#endif
