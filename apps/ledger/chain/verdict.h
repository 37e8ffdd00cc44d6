/* Why a block or a transaction is refused. A function that gives a verdict returns false only if
 * it could not reach one, and has then said why: that never makes a block invalid. */
#ifndef LEDGER_VERDICT_H
#define LEDGER_VERDICT_H

#include "ledger/chain/format.h"

typedef enum ledger_reason {
    LEDGER_VALID,
    LEDGER_NON_CANONICAL,
    LEDGER_OVERSIZED,
    LEDGER_OTHER_CHAIN,
    LEDGER_SCHEME_NOT_PERMITTED,
    LEDGER_UNKNOWN_SENDER,
    LEDGER_REPLAYED_NONCE,
    LEDGER_SKIPPED_NONCE,
    LEDGER_OVERSPENDING,
    LEDGER_OVERFLOW,
    LEDGER_WRONG_KEY,
    LEDGER_BAD_SIGNATURE,
    LEDGER_WRONG_HEIGHT,
    LEDGER_WRONG_PARENT,
    LEDGER_CONFLICTING_BLOCK,
    LEDGER_WRONG_ROOT,
    LEDGER_WRONG_STATE,
    LEDGER_DAMAGED_DATABASE,
    LEDGER_REPEATED_LEAF /* no rule of the chain: `verify` reports it, and sealing avoids it */
} ledger_reason;

enum { LEDGER_DETAIL_SIZE = 200 };

/* All zero is valid. */
typedef struct ledger_verdict {
    ledger_reason reason;
    char detail[LEDGER_DETAIL_SIZE];
    uint64_t height;
    bool in_transaction;
    size_t position; /* from 0 */
    bool has_id;     /* the transaction could be decoded */
    ledger_hash id;
} ledger_verdict;

static inline bool ledger_is_valid(const ledger_verdict *verdict) {
    return verdict->reason == LEDGER_VALID;
}

/* Sets the reason and the detail. */
__attribute__((format(printf, 3, 4))) void
ledger_refuse(ledger_verdict *verdict, ledger_reason reason, const char *format, ...);

/* "bad signature". Scripts match these, so they never change. */
const char *ledger_reason_name(ledger_reason reason);

/* "NAME: block 7, transaction 2 (ID): bad signature: DETAIL", on standard error. */
void ledger_verdict_report(const ledger_verdict *verdict, const char *name);

#endif
