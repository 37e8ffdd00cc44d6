/* The accounts after some block, wherever they are kept. The chain's logic only reads a state: it
 * gives back the changes, and the keeper applies them. */
#ifndef LEDGER_STATE_H
#define LEDGER_STATE_H

#include "ledger/chain/key.h"

typedef struct ledger_account {
    ledger_hash address;
    ledger_hash key_id; /* of its current key */
    uint64_t number;    /* accounts are counted from 0 as they appear */
    uint64_t balance;
    uint64_t nonce;
} ledger_account;

enum { LEDGER_FANOUT = 16 };

/* The children of one node of a Merkle tree. Level 0 holds leaves. */
typedef struct ledger_page {
    uint64_t index; /* its first child is the level's node number LEDGER_FANOUT * index */
    unsigned level;
    unsigned count;
    ledger_hash children[LEDGER_FANOUT];
} ledger_page;

/* The calls come one at a time, but from any thread. Each returns false after reporting a
 * failure, and a key or page that is missing is one. */
typedef struct ledger_state {
    ledger_header head; /* of the last block */
    void *keeper;
    bool (*find_account)(void *keeper, ledger_account *account, bool *found,
                         const ledger_hash *address);
    /* The bytes last until the state next changes. */
    bool (*load_key)(void *keeper, ledger_key *key, const ledger_hash *id);
    /* Given the level and the index, it fills in the rest. */
    bool (*load_page)(void *keeper, ledger_page *page);
} ledger_state;

#endif
