/* A ledger_state in the tables `accounts`, `keys` and `pages` of a database. Whatever it gives out
 * has been checked against the head's state root; that an account is absent cannot be. */
#ifndef LEDGER_STATE_TABLES_H
#define LEDGER_STATE_TABLES_H

#include "ledger/chain/changes.h"
#include "ledger/store/sql.h"

/* It must stay in place. Its owner sets state.head. */
typedef struct state_tables {
    ledger_state state;
    sql_database *database;
    ledger_list lent_keys;     /* ledger_identity */
    ledger_table proven_pages; /* ledger_named_page: those found to be under the head's root */
    bool is_trusted;           /* this process alone wrote the tables, so nothing is checked */
} state_tables;

void state_tables_attach(state_tables *tables, sql_database *database);

bool state_tables_apply(state_tables *tables, const ledger_header *header,
                        const ledger_changes *changes);

/* Frees the keys that the state has given out, and forgets what was checked. */
void state_tables_release(state_tables *tables);

/* Of a row that begins with these columns. */
#define ACCOUNT_COLUMNS "address, key_id, number, balance, nonce"
ledger_account account_of_row(sqlite3_stmt *row);

/* `differing` is the name of a table that is not the same in both, or NULL. */
bool state_tables_compare(const char **differing, state_tables *a, state_tables *b);

#endif
