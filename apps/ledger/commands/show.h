/* What the commands print. Each thing is described once, as JSON, and text is made from that. */
#ifndef LEDGER_SHOW_H
#define LEDGER_SHOW_H

#include "ledger/commands/invocation.h"

#include <jansson.h>

/* All these are NULL if memory runs out, and the printing calls report that. */
json_t *json_of_hash(const ledger_hash *hash);
json_t *json_of_address(const ledger_hash *address);
json_t *json_of_scheme(wattle_scheme scheme); /* null for zero */
json_t *json_of_block(const ledger_header *header, uint64_t bytes);

typedef struct transaction_standing {
    const char *status; /* "sealed", "pending" or "dropped" */
    bool is_sealed;
    uint64_t height;
    uint64_t position;
    const char *reason; /* for dropping it, or NULL */
} transaction_standing;

json_t *json_of_transaction(const ledger_terms *terms, uint64_t bytes,
                            const transaction_standing *standing);

/* As JSON, or a line for each field. Takes over the object. */
bool show_object(const invocation *asked, json_t *object);

typedef struct listing_column {
    const char *field; /* NULL after the last */
    int width;         /* negative for text, which is cut to it and stands left */
} listing_column;

/* A JSON array or a table, printed as its rows come. Without columns, text is each row's id. */
typedef struct listing {
    bool json;
    const listing_column *columns;
    size_t rows;
} listing;

/* Takes over the object. */
bool listing_add(listing *shown, json_t *object);
void listing_end(const listing *shown);

/* Lists the rows of the table temp.shown, after ending the transaction that made it. So a reader
 * that is slow keeps no writer waiting. */
bool listing_of_shown(invocation *asked, const listing_column *columns,
                      json_t *(*describe)(sqlite3_stmt *row));

/* After a commit: if the output was lost, says that the work was done nonetheless. */
void confirm_if_unheard(const char *done);

#endif
