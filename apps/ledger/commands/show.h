/* The ledger's things as JSON, from which kit/rows.h makes text too. */
#ifndef LEDGER_SHOW_H
#define LEDGER_SHOW_H

#include "kit/rows.h"
#include "ledger/commands/session.h"

/* All these are NULL if memory runs out, and the printing calls report that. */
json_t *json_of_hash(const ledger_hash *hash);
json_t *json_of_address(const ledger_hash *address);
json_t *json_of_scheme(wattle_scheme scheme); /* null for zero */
json_t *json_of_block(const ledger_header *header, uint64_t bytes);

typedef enum transaction_status {
    STATUS_PLANNED, /* in a dry run */
    STATUS_PENDING,
    STATUS_SEALED,
    STATUS_DROPPED
} transaction_status;

typedef struct transaction_standing {
    transaction_status status;
    uint64_t height; /* if it is sealed */
    uint64_t position;
    char reason[40]; /* if it was dropped */
} transaction_standing;

/* Each gives a transaction's terms, its size, and the columns that standing_of_row() reads. */
#define SEALED_ROWS "SELECT terms, size, height, position, NULL FROM transactions"
#define PENDING_ROWS "SELECT terms, length(bytes), NULL, NULL, NULL FROM pending"
#define DROPPED_ROWS "SELECT terms, size, NULL, NULL, reason FROM dropped"

transaction_standing standing_of_row(sqlite3_stmt *row);

json_t *json_of_transaction(const ledger_terms *terms, uint64_t bytes,
                            const transaction_standing *standing);

/* Lists the rows of the table temp.shown, after ending the transaction that made it. So a reader
 * that is slow keeps no writer waiting. */
bool listing_of_shown(session *asked, const row_column *columns,
                      json_t *(*describe)(sqlite3_stmt *row));

/* After a commit: if the output was lost, says that the work was done nonetheless. */
void confirm_if_unheard(const char *done);

#endif
