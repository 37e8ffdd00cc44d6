/* The table of the leaves with which stateful keys have signed: in the chain, in the queue, or in a
 * transaction that was dropped. A key that signs twice with one leaf can be forged. */
#ifndef LEDGER_LEAVES_H
#define LEDGER_LEAVES_H

#include "ledger/chain/block.h"
#include "ledger/store/sql.h"

#include <wattle/state.h>

typedef struct used_leaf {
    ledger_hash key_id;
    wattle_count number;
} used_leaf;

/* Those of one transaction: none, unless a key that signed it is stateful. */
typedef struct used_leaves {
    ledger_hash id;
    used_leaf each[LEDGER_ROLES];
    size_t count;
} used_leaves;

/* It needs the entry's transaction, id, signer_id and signer's scheme. A malformed signature has no
 * leaf. */
used_leaves leaves_of_entry(const ledger_entry *entry, const ledger_rules *rules);

/* A leaf belongs to the first transaction that used it, until one in a block takes it over. */
bool leaves_note(sql_database *database, const used_leaves *leaves, bool is_sealed);

/* `id` is that of the transaction to which the leaf belongs, if it is `found`. */
bool leaves_find(sql_database *database, bool *found, ledger_hash *id, const used_leaf *leaf);

/* Refuses the transaction if one of its leaves belongs to another. Sets the reason and detail. */
bool leaves_judge(sql_database *database, ledger_verdict *verdict, const used_leaves *leaves);

/* The key's highest leaf below `end`, if one is `found`. */
bool leaves_find_last(sql_database *database, bool *found, wattle_count *last,
                      const ledger_hash *key_id, const wattle_count *end);

#endif
