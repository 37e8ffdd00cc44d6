/* Checking a whole ledger: every block from the first, and then that the database's tables are what
 * the blocks give. The replayed state is in a temporary file, so memory stays bounded. */
#ifndef LEDGER_REPLAY_H
#define LEDGER_REPLAY_H

#include "ledger/store/store.h"

typedef struct replay_summary {
    ledger_header head;
    uint64_t transactions;
    /* Transactions whose stateful key had used their leaf before. The chain's rules allow them. */
    uint64_t repeats;
    ledger_verdict first_repeat;
} replay_summary;

/* Others may go on writing: it ends on the block that is then the last. */
bool store_replay(replay_summary *summary, ledger_verdict *verdict, ledger_store *store,
                  unsigned threads);

#endif
