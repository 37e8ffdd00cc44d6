/* Checking a block against a state, and building one that passes that check. Neither changes the
 * state. What they put in `block` is valid while the input and the state are. */
#ifndef LEDGER_VALIDATOR_H
#define LEDGER_VALIDATOR_H

#include "ledger/chain/key_cache.h"

typedef struct ledger_validator {
    const ledger_rules *rules;
    unsigned threads;
    ledger_key_cache cache;
    ledger_list leaves;
    ledger_list pages;
} ledger_validator;

/* Zero threads is one for each core. The rules must outlive it. */
ledger_validator ledger_validator_make(const ledger_rules *rules, unsigned threads);
void ledger_validator_free(ledger_validator *validator);

/* Whether `bytes` are the block after the state's. The verdict is on the earliest transaction that
 * is at fault, whatever the threads and the cache. */
bool ledger_block_check(ledger_block *block, ledger_verdict *verdict, ledger_validator *validator,
                        const ledger_state *state, wattle_bytes bytes);

/* Takes encoded transactions in order, passing over those that it refuses, until the block is full.
 * `judged` is how many it got to, and each of those has a verdict. A block without entries is none.
 */
bool ledger_block_build(ledger_block *block, ledger_verdict *verdicts, size_t *judged,
                        ledger_validator *validator, const ledger_state *state,
                        const wattle_bytes *candidates, size_t count);

#endif
