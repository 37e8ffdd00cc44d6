/* Addresses as people pass them on: "wt", the 32 bytes in hex, and 4 bytes of their hash in hex.
 * The prefix keeps them from being taken for a fingerprint, or by a spreadsheet for a number. */
#ifndef LEDGER_ADDRESS_H
#define LEDGER_ADDRESS_H

#include "ledger/chain/format.h"

enum { LEDGER_ADDRESS_LEN = 2 + 2 * LEDGER_HASH_SIZE + 8 };

typedef struct ledger_address_text {
    char letters[LEDGER_ADDRESS_LEN + 1];
} ledger_address_text;

ledger_address_text ledger_address_print(const ledger_hash *address);

/* Whether the text seems meant as an address, even a mistyped one. */
bool ledger_address_is_meant(const char *text);

/* Takes either letter case. NULL, or else what is wrong with it. */
const char *ledger_address_parse(ledger_hash *address, const char *text);

#endif
