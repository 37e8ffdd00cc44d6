/* WHO: an account as the user names it, by its address or by the file of a key. */
#ifndef LEDGER_WHO_H
#define LEDGER_WHO_H

#include "ledger/commands/session.h"
#include "ledger/store/queue.h"

/* A zeroed one may be freed. */
typedef struct named_account {
    ledger_hash name; /* in a table, the hash of what was written */
    char *written;
    ledger_hash address;      /* of a key: its own, until who_settle() has found its account */
    ledger_identity identity; /* without a scheme for an address */
    bool is_settled;
} named_account;

/* `listed_in` is the sheet that names it, or NULL. A key's file may then also lie beside the sheet,
 * and must be a regular file. */
bool who_read(named_account *named, const char *written, const char *listed_in);

/* For a key that is at hand. */
bool who_of_key(named_account *named, const char *written, const ledger_key *key);

/* Appends the ledger_hash addresses that it may stand for, at least one: those of the accounts that
 * have the key, or else its own. */
bool who_addresses(ledger_list *addresses, const named_account *named, ledger_store *store,
                   queue_forecast *foreseen);

/* Sets the address, and fails if it may stand for several. */
bool who_settle(named_account *named, ledger_store *store, queue_forecast *foreseen);

void who_free(named_account *named);

/* Each name is read once. Start with {.record_size = sizeof(named_account)}. */
typedef ledger_table who_table;

/* NULL after a reported failure. It may move with the next call. */
named_account *who_table_get(who_table *table, const char *written, const char *listed_in);
void who_table_free(who_table *table);

/* Fails on a scheme that the chain does not permit. */
bool chain_permits_key(const ledger_rules *rules, const ledger_key *key, const char *name);

#endif
