/* What a chain's first block fixes for good: its layout and its schemes. */
#ifndef LEDGER_RULES_H
#define LEDGER_RULES_H

#include "ledger/chain/layout.h"
#include "ledger/chain/list.h"
#include "ledger/chain/verdict.h"

enum {
    LEDGER_MOST_RULES_BYTES =
        LEDGER_TAG_SIZE + LEDGER_HASH_SIZE + 2 + LEDGER_MOST_SCHEMES * (8 + WATTLE_MAX_NAME_SIZE)
};

typedef struct ledger_rules {
    ledger_hash chain; /* the chain's id: the hash of its first block */
    ledger_hash salt;  /* makes chains differ that open alike */
    ledger_layout layout;
    size_t scheme_count;
    wattle_scheme schemes[LEDGER_MOST_SCHEMES];
    size_t key_sizes[LEDGER_MOST_SCHEMES];
} ledger_rules;

/* Adds the scheme in its form on the chain, unless it is there. Reports one that cannot be. */
bool ledger_rules_permit(ledger_rules *rules, wattle_scheme scheme);

/* The scheme's place in the list, from 1; zero if it is not permitted. */
size_t ledger_rules_place_of(const ledger_rules *rules, wattle_scheme scheme);

/* Appends to a list of bytes. */
bool ledger_rules_encode(ledger_list *bytes, const ledger_rules *rules);

/* Takes rules whose encoding must hash to `expected`, and leaves `chain` to the caller. Fails if
 * this build lacks one of the schemes. */
bool ledger_rules_decode(ledger_rules *rules, ledger_verdict *verdict, ledger_reader *from,
                         const ledger_hash *expected);

#endif
