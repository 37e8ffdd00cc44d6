/* What `send` and `rekey` share: one account's new transactions, all of which are queued or none.
 * The ledger is locked from the finding of the nonce until they are. */
#ifndef LEDGER_OUTBOX_H
#define LEDGER_OUTBOX_H

#include "ledger/commands/receipts.h"
#include "ledger/commands/wallet.h"
#include "ledger/store/queue.h"

/* Start with {.asked = ASKED}. It must stay in place. */
typedef struct outbox {
    session *asked;
    wallet wallets[LEDGER_ROLES]; /* the sender's, and when rekeying the new key's */
    size_t wallet_count;
    queue_forecast foreseen; /* with the queue, and with those planned */
    ledger_account account;  /* the sender's, before those planned */
    ledger_list planned;     /* receipt */
    uint64_t total;
    uint64_t wait_seconds;
} outbox;

/* Opens the wallets, locks the session's open ledger, and finds the sender's account. */
bool outbox_begin(outbox *box);

/* Takes the kind, the target and the amount from the terms, and fills in the rest of them. What
 * `wanted` points to must last. */
bool outbox_plan(outbox *box, const receipt *wanted);

/* Signs, queues, commits, prints, and waits if asked to. A dry run only prints. */
bool outbox_send(outbox *box);

void outbox_close(outbox *box);

#endif
