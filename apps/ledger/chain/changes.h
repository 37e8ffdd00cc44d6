/* What transactions do to a state: the rules for balances, nonces and keys. */
#ifndef LEDGER_CHANGES_H
#define LEDGER_CHANGES_H

#include "ledger/chain/state.h"
#include "ledger/chain/table.h"
#include "ledger/chain/transaction.h"

typedef struct ledger_touched {
    ledger_account account;
    ledger_key key; /* its current key, for whoever has it at hand to note */
} ledger_touched;

typedef struct ledger_shown_key {
    ledger_hash id;
    ledger_key key;
} ledger_shown_key;

/* An address and its balance, as the first block lists them. */
enum { LEDGER_OPENING_SIZE = LEDGER_HASH_SIZE + 8 };

/* Start with all zero. */
typedef struct ledger_changes {
    const ledger_state *state; /* NULL before the first block */
    uint64_t account_count;
    ledger_table accounts; /* ledger_touched */
    wattle_bytes openings; /* instead, within the first block: a million may be listed there */
    ledger_list keys;      /* ledger_shown_key: perhaps new to the state, and perhaps repeated */
    ledger_list pages;     /* ledger_page, after ledger_changes_commit() */
    ledger_list leaves;
} ledger_changes;

/* Forgets earlier changes, and keeps their memory. */
void ledger_changes_begin(ledger_changes *changes, const ledger_state *state);

/* The account as it now stands, or NULL if there is none. It may move with the next call. */
bool ledger_changes_find(ledger_changes *changes, ledger_touched **found,
                         const ledger_hash *address);

/* Adds an account that does not exist, with no money. NULL after a reported failure. */
ledger_touched *ledger_changes_open(ledger_changes *changes, const ledger_hash *address);

/* Who has to have signed a transaction. */
typedef struct ledger_signer {
    ledger_hash key_id;
    ledger_touched *sender; /* valid until the next call */
} ledger_signer;

/* Changes nothing if it refuses, and then sets only the verdict's reason and detail. Signatures
 * are for the caller to check. */
bool ledger_changes_apply(ledger_changes *changes, ledger_verdict *verdict, ledger_signer *signer,
                          const ledger_terms *terms);

/* The accounts that were touched or opened, each as it now stands. */
size_t ledger_changes_count(const ledger_changes *changes);
ledger_account ledger_changes_account(const ledger_changes *changes, size_t index);

/* What stands for the account in the state's tree. */
ledger_hash ledger_account_leaf(const ledger_account *account);

/* The state root with the changes, of which there must be some. */
bool ledger_changes_commit(ledger_changes *changes, ledger_hash *root);

void ledger_changes_free(ledger_changes *changes);

#endif
