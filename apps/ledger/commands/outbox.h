/* What `send` and `rekey` share: one account's new transactions, all of which are queued or none.
 * The ledger is locked from the finding of the nonce until they are. */
#ifndef LEDGER_OUTBOX_H
#define LEDGER_OUTBOX_H

#include "ledger/commands/party.h"
#include "ledger/commands/wallet.h"

/* Start with {.asked = ASKED}. It must stay in place. */
typedef struct outbox {
    invocation *asked;
    wallet sender;
    ledger_changes foreseen; /* with the queue, and with those planned */
    ledger_account account;  /* the sender's, before those planned */
    ledger_list planned;
    uint64_t wait_seconds;
} outbox;

/* Opens the ledger and the wallet. */
bool outbox_open(outbox *box);

/* Locks the ledger, and finds the sender's account. */
bool outbox_begin(outbox *box);

/* `target_key` is for a transaction that carries it, and must last. */
bool outbox_plan(outbox *box, ledger_tag kind, const ledger_hash *target, uint64_t amount,
                 const ledger_key *target_key);

/* Signs, queues, commits, waits if asked to, and prints. `cosigner` is the new key, or NULL. */
bool outbox_send(outbox *box, wallet *cosigner);

void outbox_close(outbox *box);

#endif
