/* The costly part of validation, which needs no state and so runs on any thread: hashing
 * transactions and their keys, and verifying their signatures. */
#ifndef LEDGER_SIGNATURES_H
#define LEDGER_SIGNATURES_H

#include "ledger/chain/block.h"
#include "ledger/chain/tree.h"

/* Enough to fill the lanes, and few enough that their bytes stay in the core's cache between
 * hashing and verifying, and that the threads finish together. */
enum { LEDGER_GROUP = 16 };

/* For up to LEDGER_GROUP entries: sets their ids, their findings and their leaves' hashes, and
 * prepares the keys that are theirs to prepare. */
void ledger_signatures_check(ledger_entry *entries, ledger_node *leaves, size_t count);

/* The findings as a verdict, of which it sets only the reason and the detail, and those only for
 * a refusal. */
bool ledger_signatures_judge(ledger_verdict *verdict, const ledger_entry *entry);

#endif
