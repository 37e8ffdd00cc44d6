/* Telling the sender of each transaction: that it is planned or queued, and what became of it. */
#ifndef LEDGER_RECEIPTS_H
#define LEDGER_RECEIPTS_H

#include "ledger/commands/show.h"

enum { RECEIPTS_MOST_SECONDS = 24 * 60 * 60 };

typedef struct receipt {
    ledger_terms terms;
    ledger_key target_key; /* if the transaction carries it */
    const char *to;        /* the recipient or the new key, as it was written */
    size_t line;           /* in the sheet, or zero */
    size_t size;
    ledger_hash digest; /* of its bytes as they were queued; needed only for waiting */
    transaction_standing standing;
} receipt;

/* These take a list of receipts, and run outside any transaction of the store. */

/* For a dry run. */
bool receipts_show_plan(const session *asked, const ledger_list *receipts);

/* Prints the ids at once. With any seconds, it then waits until none is pending, the time is up or
 * interrupt_came(), and fails unless all are sealed. */
bool receipts_follow(session *asked, ledger_list *receipts, uint64_t seconds);

/* Whether the ledger has the last of them, and so all. */
bool receipts_find_queued(ledger_store *store, bool *queued, const ledger_list *receipts);

#endif
