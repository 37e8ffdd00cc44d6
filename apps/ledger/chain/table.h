/* Records that begin with a ledger_hash, found by it, and kept in the order of their adding. */
#ifndef LEDGER_TABLE_H
#define LEDGER_TABLE_H

#include "ledger/chain/format.h"
#include "ledger/chain/list.h"

/* Start with {.record_size = sizeof(RECORD)}. */
typedef struct ledger_table {
    size_t record_size;
    ledger_list records;
    uint32_t *slots; /* a record's place plus one, or zero */
    unsigned slot_bits;
    /* Secret, because a sender chooses its recipients' addresses and could make them collide. */
    uint64_t multipliers[LEDGER_HASH_SIZE / 4];
} ledger_table;

/* NULL if it is absent. */
void *ledger_table_find(const ledger_table *table, const ledger_hash *name);

/* Makes room for `more` records, so that adding them moves nothing. */
bool ledger_table_reserve(ledger_table *table, size_t more);

/* The record of this name, or else a new one that is zero but for its name; NULL after a reported
 * failure. */
void *ledger_table_put(ledger_table *table, const ledger_hash *name);

void ledger_table_clear(ledger_table *table);
void ledger_table_free(ledger_table *table);

#endif
