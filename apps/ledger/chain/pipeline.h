/* The work that checking and building a block share. One thread admits transactions in order, which
 * settles balances, nonces and whose key has to have signed each, and then updates the state's
 * tree. The others hash and verify close behind it. */
#ifndef LEDGER_PIPELINE_H
#define LEDGER_PIPELINE_H

#include "ledger/chain/validator.h"

typedef struct ledger_pipeline ledger_pipeline;

/* Makes the calls of ledger_pipeline_admit(), on any one thread. */
typedef bool ledger_feeder(ledger_pipeline *line, void *source);

/* Starts the block anew after the state's, and lets `feed` admit up to `most` transactions. Gives
 * each entry its findings, and if there are any entries, the block its header. */
bool ledger_pipeline_run(ledger_block *block, ledger_validator *validator,
                         const ledger_state *state, size_t most, ledger_feeder *feed, void *source);

/* Adds the next transaction to the block, unless it refuses it. With `alone`, nothing may follow.
 */
bool ledger_pipeline_admit(ledger_pipeline *line, ledger_verdict *verdict, ledger_reader *from,
                           size_t origin, bool alone);

#endif
