/* A ledger_state in the tables `accounts`, `keys` and `pages` of a database. */
#ifndef LEDGER_STATE_TABLES_H
#define LEDGER_STATE_TABLES_H

#include "ledger/chain/changes.h"
#include "ledger/store/sql.h"

/* It must stay in place. Its owner sets state.head. */
typedef struct state_tables {
    ledger_state state;
    sql_database *database;
    ledger_list lent_keys; /* ledger_identity */
} state_tables;

bool state_tables_create(sql_database *database);
void state_tables_attach(state_tables *tables, sql_database *database);

bool state_tables_apply(state_tables *tables, const ledger_header *header,
                        const ledger_changes *changes);

/* Frees the keys that the state has given out. */
void state_tables_release(state_tables *tables);

/* Of a row that begins with these columns. */
#define ACCOUNT_COLUMNS "address, key_id, number, balance, nonce"
ledger_account account_of_row(sqlite3_stmt *row);

/* `differing` is the name of a table that is not the same in both, or NULL. */
bool state_tables_compare(const char **differing, state_tables *a, state_tables *b);

#endif
