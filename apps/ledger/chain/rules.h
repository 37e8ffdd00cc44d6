/* What a chain's first block fixes for good: its layout and its schemes. */
#ifndef LEDGER_RULES_H
#define LEDGER_RULES_H

#include "ledger/chain/list.h"
#include "ledger/chain/verdict.h"

typedef enum ledger_layout {
    LEDGER_COMPACT = 1,  /* the sender's, in an account's first transaction only */
    LEDGER_FULL_KEYS = 2 /* the sender's and the recipient's, in every transaction */
} ledger_layout;

/* "compact" or "full-keys". */
const char *ledger_layout_name(ledger_layout layout);

/* Reports a name that is neither. */
bool ledger_layout_find(ledger_layout *layout, const char *name);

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
    bool are_stateful[LEDGER_MOST_SCHEMES];
} ledger_rules;

/* Adds the scheme in its form on the chain, unless it is there. Reports one that cannot be. */
bool ledger_rules_permit(ledger_rules *rules, wattle_scheme scheme);

/* The scheme's place in the list, from 1; zero if it is not permitted. */
size_t ledger_rules_place_of(const ledger_rules *rules, wattle_scheme scheme);

/* False too for zero, and for a scheme that is not permitted. */
bool ledger_rules_is_stateful(const ledger_rules *rules, wattle_scheme scheme);

/* Warns of each broken scheme that the chain permits. */
void warn_of_broken_schemes(const ledger_rules *rules);

/* Appends to a list of bytes. */
bool ledger_rules_encode(ledger_list *bytes, const ledger_rules *rules);

/* Takes rules whose encoding must hash to `expected`, and leaves `chain` to the caller. Fails if
 * this build lacks one of the schemes. */
bool ledger_rules_decode(ledger_rules *rules, ledger_verdict *verdict, ledger_reader *from,
                         const ledger_hash *expected);

#endif
