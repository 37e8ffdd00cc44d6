/* Which public keys a chain's transactions carry. The numbers are stored. */
#ifndef LEDGER_LAYOUT_H
#define LEDGER_LAYOUT_H

#include <stdbool.h>

typedef enum ledger_layout {
    LEDGER_COMPACT = 1,  /* the sender's, in an account's first transaction only */
    LEDGER_FULL_KEYS = 2 /* the sender's and the recipient's, in every transaction */
} ledger_layout;

/* "compact" or "full-keys". */
const char *ledger_layout_name(ledger_layout layout);

/* Reports a name that is neither. */
bool ledger_layout_find(ledger_layout *layout, const char *name);

#endif
