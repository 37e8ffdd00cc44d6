/* The first block: the rules and the opening balances. */
#ifndef LEDGER_GENESIS_H
#define LEDGER_GENESIS_H

#include "ledger/chain/block.h"

typedef struct ledger_opening {
    ledger_hash address;
    uint64_t balance;
} ledger_opening;

/* Sets the chain's id in `rules`, unless the verdict is a refusal. */
bool ledger_genesis_build(ledger_block *block, ledger_verdict *verdict, ledger_rules *rules,
                          const ledger_opening *openings, size_t count);

/* Fails, with no verdict, on a later version or a scheme that this build lacks. */
bool ledger_genesis_check(ledger_block *block, ledger_verdict *verdict, ledger_rules *rules,
                          wattle_bytes bytes);

/* The same for just the header and the rules, which take LEDGER_HEADER_SIZE and at most
 * LEDGER_MOST_RULES_BYTES. */
bool ledger_genesis_read_rules(ledger_header *header, ledger_verdict *verdict, ledger_rules *rules,
                               ledger_reader *from);

#endif
