/* Transactions that wait for a block, in the order of their coming. Each call needs a transaction
 * of the store. */
#ifndef LEDGER_QUEUE_H
#define LEDGER_QUEUE_H

#include "ledger/chain/validator.h"
#include "ledger/store/store.h"

enum { QUEUE_MOST_PENDING = LEDGER_MOST_TRANSACTIONS };

bool queue_count(ledger_store *store, uint64_t *count);

/* The accounts as they will be once the queue is sealed. Start with all zero. */
typedef struct queue_forecast {
    ledger_changes changes;
    ledger_list moves;       /* the queue's rekeyings */
    ledger_table last_moves; /* for each new key, the last of them */
} queue_forecast;

/* Imported blocks may have made some of the queue's transactions impossible, and those are passed
 * over. */
bool queue_foresee(ledger_store *store, queue_forecast *forecast);

/* Appends the ledger_hash addresses of all accounts that will then have this key. */
bool queue_accounts_of_key(ledger_store *store, ledger_list *addresses, queue_forecast *forecast,
                           const ledger_hash *key_id);

void queue_forecast_free(queue_forecast *forecast);

/* It needs the entry's encoded transaction, id, signer and signer_id. One that is waiting already
 * goes to the end of the queue. */
bool queue_add(ledger_store *store, const ledger_entry *entry);

/* Start with all zero. */
typedef struct queue_proposal {
    ledger_block block;   /* without entries if no transaction was valid */
    ledger_list refusals; /* ledger_verdict, of the transactions that were dropped */
    ledger_list bytes;
} queue_proposal;

/* Builds the next block from the first `most` transactions, for the caller to append. Those that it
 * refuses move from the queue to the table of dropped ones, as do any that would publish a second
 * signature of one leaf. */
bool queue_propose(ledger_store *store, queue_proposal *proposal, ledger_validator *validator,
                   uint64_t most);

void queue_proposal_free(queue_proposal *proposal);

/* What to add to a message on a transaction that was dropped for the reason of this name. */
const char *queue_advice_on_drop(const char *reason);

/* Warns of one of a proposal's refusals. */
void queue_warn_of_drop(const ledger_verdict *refusal);

#endif
