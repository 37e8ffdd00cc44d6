/* A state that is kept in memory, for measuring and testing. */
#ifndef LEDGER_MEMORY_STATE_H
#define LEDGER_MEMORY_STATE_H

#include "ledger/chain/changes.h"

/* It must stay in place. */
typedef struct ledger_memory_state {
    ledger_state state;
    ledger_table accounts; /* ledger_account */
    ledger_table keys;     /* ledger_identity */
    ledger_table pages;
} ledger_memory_state;

void ledger_memory_state_begin(ledger_memory_state *memory);
bool ledger_memory_state_apply(ledger_memory_state *memory, const ledger_header *header,
                               const ledger_changes *changes);
void ledger_memory_state_free(ledger_memory_state *memory);

#endif
