/* Public keys as the chain names them. A key's id is the hash of its scheme and its bytes, and an
 * account's address is the id of its first key. */
#ifndef LEDGER_KEY_H
#define LEDGER_KEY_H

#include "ledger/chain/format.h"
#include "ledger/chain/list.h"

typedef struct ledger_key {
    wattle_scheme scheme; /* zero for no key */
    wattle_bytes bytes;
} ledger_key;

void ledger_key_ids(ledger_hash *ids, const ledger_key *const *keys, size_t count);
ledger_hash ledger_key_id(const ledger_key *key);

/* A key that holds its own bytes. */
typedef struct ledger_identity {
    ledger_hash id;
    ledger_key key;
    uint8_t *memory;
} ledger_identity;

/* A public key may say less about its scheme than the private key does, or have two encodings.
 * These give the one form that a chain uses, so that both files of a pair have one address. */
wattle_scheme ledger_scheme_on_chain(wattle_scheme scheme);

/* The one length that the scheme's signatures have on a chain; zero if the scheme leaves it open.
 */
size_t ledger_signature_len(wattle_scheme on_chain);
bool ledger_identity_of(ledger_identity *identity, const wattle_key *key);

/* For a key that is in that form already. */
bool ledger_identity_copy(ledger_identity *identity, const ledger_key *key);

/* A zeroed one is allowed. */
void ledger_identity_free(ledger_identity *identity);

/* Frees each ledger_identity of a list, and then the list. */
void ledger_identities_free(ledger_list *identities);

#endif
