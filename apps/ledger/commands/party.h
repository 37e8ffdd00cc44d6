/* An account as the user names it: by its address, or by the file of a key. */
#ifndef LEDGER_PARTY_H
#define LEDGER_PARTY_H

#include "ledger/commands/invocation.h"

typedef struct party {
    ledger_hash name; /* the hash of what was written */
    const char *written;
    ledger_hash address;      /* of a key: its own, until party_settle() has found its account */
    ledger_identity identity; /* without a scheme for an address */
    bool is_settled;
} party;

/* A key's file may also lie beside `listed_in`, the file that names it, which may be NULL. */
bool party_read(party *named, const char *written, const char *listed_in);

/* Appends the ledger_hash addresses that it may stand for, at least one: those of the accounts that
 * have the key, or else its own. */
bool party_accounts(ledger_list *addresses, const party *named, ledger_store *store,
                    ledger_changes *foreseen);

/* Sets the address, and fails if it may stand for several. */
bool party_settle(party *named, ledger_store *store, ledger_changes *foreseen);

void party_free(party *named);

/* Each of a list's names is read once. Start with {.record_size = sizeof(party)}. */
typedef ledger_table party_table;

/* NULL after a reported failure. It may move with the next call. `line` is for messages. */
party *party_table_get(party_table *table, const char *written, const char *listed_in, size_t line);
void party_table_free(party_table *table);

/* Fails on a scheme that the chain does not permit. */
bool is_permitted(const ledger_rules *rules, const ledger_identity *identity, const char *name);

#endif
