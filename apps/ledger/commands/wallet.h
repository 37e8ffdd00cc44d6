/* A private key that signs transactions. */
#ifndef LEDGER_WALLET_H
#define LEDGER_WALLET_H

#include "keys/signer.h"
#include "ledger/commands/session.h"

/* Payments leave a stateful key this many signatures: one to move its account to a new key, and
 * two for attempts that a crash wastes. */
enum { WALLET_KEPT_LEAVES = 3 };

/* It must stay in place. A zeroed one may be closed. */
typedef struct wallet {
    signer signer;
    passphrase phrase;
    ledger_identity identity;
    ledger_list signature; /* the last one */
    uint64_t behind;       /* in a dry run, the leaves that it would have had to pass over */
    wattle_count unspent;  /* its signatures before wallet_reserve() */
} wallet;

/* `option` is ARG_KEY or ARG_NEW_KEY. Asks for a passphrase if need be, so no transaction of the
 * store should be open. Reserves nothing. */
bool wallet_open(wallet *opened, const session *asked, ledger_option option);

/* Only the identity, from any key's file. */
bool wallet_open_public(wallet *opened, const session *asked, const char *path);

/* Moves a stateful key past every leaf of its share that the ledger has seen, as it must be after a
 * restore from a backup. Within a transaction of the store. A dry run only counts them. */
bool wallet_catch_up(wallet *opened, ledger_store *store, bool is_dry_run);

/* Whether it can make `count` signatures and still have `kept` left. */
bool wallet_can_sign(wallet *opened, uint64_t count, uint64_t kept);

/* Gets ready for `count` signatures; a stateful key spends their leaves now. */
bool wallet_reserve(wallet *opened, uint64_t count);

/* Each sets `signature`; the second to zeros, as many as the longest has. */
bool wallet_sign(wallet *opened, const ledger_terms *terms);
bool wallet_sign_blank(wallet *opened);

/* After a failure: tells of the leaves that went for nothing. */
void wallet_report_loss(wallet *opened);

void wallet_close(wallet *opened);

#endif
