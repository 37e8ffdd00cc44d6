/* A private key that signs transactions. */
#ifndef LEDGER_WALLET_H
#define LEDGER_WALLET_H

#include "ledger/commands/invocation.h"
#include "wattle/request.h"

/* Payments leave a stateful key this many signatures: one to move its account to a new key, and
 * two for attempts that a crash or a full disk wastes. */
enum { WALLET_KEPT_LEAVES = 3 };

/* It must stay in place. A zeroed one may be closed. */
typedef struct wallet {
    const char *name;
    request reading;
    ledger_identity identity;
    ledger_list signature; /* the last one */
} wallet;

/* `option` is ARG_KEY or ARG_NEW_KEY. Asks for a passphrase if need be, so no transaction of the
 * store should be open. Reserves nothing. */
bool wallet_open(wallet *opened, const invocation *asked, ledger_option option);

/* Only the public key, from any key's file. */
bool wallet_open_public(wallet *opened, const invocation *asked, const char *path);

/* Whether it can make `count` signatures and still have `kept` left. */
bool wallet_can_sign(wallet *opened, uint64_t count, uint64_t kept);

/* Gets ready for `count` signatures; a stateful key spends their leaves now. */
bool wallet_reserve(wallet *opened, uint64_t count);

bool wallet_sign(wallet *opened, const ledger_terms *terms);

/* Tells the user if a stateful key is near its end. */
void wallet_warn_near_end(wallet *opened);

void wallet_close(wallet *opened);

#endif
