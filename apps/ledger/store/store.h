/* A ledger's folder: its blocks and its state in one SQLite database. All reading and writing
 * happens between store_begin() and store_commit() or store_end(). */
#ifndef LEDGER_STORE_H
#define LEDGER_STORE_H

#include "ledger/chain/block.h"
#include "ledger/store/state_tables.h"

#include <limits.h>

/* It must stay in place, and be closed even after a failure. A zeroed one may be closed. */
typedef struct ledger_store {
    const char *folder;
    char path[PATH_MAX];
    sql_database database;
    state_tables tables;
    ledger_rules rules;
    unsigned version; /* of the schema, as of the latest transaction */
} ledger_store;

/* Whether the folder has a ledger. One whose creation was cut short is none. */
bool store_exists(bool *exists, const char *folder);

/* Makes the folder if need be, and leaves a transaction open that holds the first block. `existed`
 * says that there is a ledger already, which is left as it is. */
bool store_create(ledger_store *store, bool *existed, const char *folder, const ledger_rules *rules,
                  const ledger_block *first);

/* The verdict is on the first block's header and rules. */
bool store_open(ledger_store *store, ledger_verdict *verdict, const char *folder);

void store_close(ledger_store *store);

typedef enum store_use { STORE_READ, STORE_WRITE } store_use;

/* Waits for its turn, and brings the state's head up to date. A reader holds up commits, so it
 * should not wait for a pipe or a person. A writer upgrades an earlier version's database, which
 * lasts if it commits. */
bool store_begin(ledger_store *store, store_use use);

/* The same without the head, which may be damaged, and without upgrading. */
bool store_begin_plain(ledger_store *store, store_use use);

/* For store_begin(). Within its transaction, so that it happens whole or not at all. It adds tables
 * and indexes, and changes no row that is there. */
bool store_upgrade(ledger_store *store);

/* What is written between these two calls reaches the disk and is then undone, while the file keeps
 * its size. So the same writes will hardly fail later in this transaction. */
bool store_begin_trial(ledger_store *store);
bool store_end_trial(ledger_store *store);

/* Once this returns true, the changes survive a crash and a loss of power. */
bool store_commit(ledger_store *store);
void store_end(ledger_store *store);

/* store_end() after a failed write, which SQLite would leave for the next command to undo. */
void store_recover(ledger_store *store);

static inline const ledger_state *store_state(const ledger_store *store) {
    return &store->tables.state;
}

/* Adds a block that was checked or built on the store's state, and takes its transactions out of
 * the queue. */
bool store_append(ledger_store *store, const ledger_block *block);

/* Replaces the contents of a list of bytes. It is empty if the block is missing. */
bool store_load_block(ledger_store *store, ledger_list *bytes, uint64_t height);

/* Keys that the chain has shown, and those that were named here by their files. `identity` has no
 * scheme if the key is neither. */
bool store_find_key(ledger_store *store, ledger_identity *identity, const ledger_hash *id);
bool store_has_shown_key(ledger_store *store, bool *shown, const ledger_hash *id);
bool store_remember_key(ledger_store *store, const ledger_identity *identity);

#endif
