/* A block that has been found valid, with all that a keeper of the state needs to apply it. */
#ifndef LEDGER_BLOCK_H
#define LEDGER_BLOCK_H

#include "ledger/chain/changes.h"

typedef struct ledger_cache_slot ledger_cache_slot;

/* A transaction in a block, and the work on it. */
typedef struct ledger_entry {
    ledger_transaction transaction;
    ledger_hash id;
    size_t origin; /* its place among the candidates for the block */

    /* The key that has to have signed: its id, and its bytes or its prepared form. */
    ledger_hash signer_id;
    ledger_key signer;
    ledger_cache_slot *cached; /* or NULL */
    bool prepares;             /* it is this entry's job to fill that slot */

    /* For the sender and the target: whether the carried key is the right one, and what its
     * signature gave. */
    bool key_fits[LEDGER_ROLES];
    wattle_status verified[LEDGER_ROLES];
} ledger_entry;

/* Start with all zero. It is reused from block to block. */
typedef struct ledger_block {
    ledger_header header;
    wattle_bytes bytes;  /* the caller's, or `built` */
    ledger_list entries; /* ledger_entry */
    ledger_changes changes;
    ledger_list built;
} ledger_block;

static inline void ledger_block_free(ledger_block *block) {
    ledger_list_free(&block->entries);
    ledger_changes_free(&block->changes);
    ledger_list_free(&block->built);
}

#endif
