/* Transactions and their one encoding. */
#ifndef LEDGER_TRANSACTION_H
#define LEDGER_TRANSACTION_H

#include "ledger/chain/key.h"
#include "ledger/chain/rules.h"

#define LEDGER_SIGNING_LABEL "wattle-ledger-tx"

enum {
    LEDGER_TERMS_SIZE = LEDGER_TAG_SIZE + 3 * LEDGER_HASH_SIZE + 2 * 8,
    LEDGER_LABEL_SIZE = sizeof LEDGER_SIGNING_LABEL - 1,
    LEDGER_SIGNED_SIZE = LEDGER_LABEL_SIZE + LEDGER_TERMS_SIZE
};

/* What is signed, and all that the balances depend on. */
typedef struct ledger_terms {
    ledger_tag kind; /* LEDGER_PAYMENT or LEDGER_REKEY */
    ledger_hash chain;
    ledger_hash sender;
    ledger_hash target; /* the recipient's address, or the new key's id */
    uint64_t amount;    /* zero when rekeying */
    uint64_t nonce;     /* how many transactions the sender has made before */
} ledger_terms;

enum { LEDGER_SENDER, LEDGER_TARGET, LEDGER_ROLES };

/* The keys and signatures point into bytes that belong to someone else. */
typedef struct ledger_transaction {
    ledger_terms terms;
    ledger_key keys[LEDGER_ROLES];         /* those that it carries */
    wattle_bytes signatures[LEDGER_ROLES]; /* the target signs only when rekeying */
    wattle_bytes encoded;                  /* after decoding */
} ledger_transaction;

static inline size_t ledger_signature_count(const ledger_terms *terms) {
    return terms->kind == LEDGER_REKEY ? 2 : 1;
}

/* Whether the transaction has the key of its sender, or of its target. It never has a choice. */
bool ledger_carries_key(ledger_layout layout, const ledger_terms *terms, size_t role);

void ledger_terms_encode(uint8_t bytes[LEDGER_TERMS_SIZE], const ledger_terms *terms);

/* False if they are cut short, or of another version or kind. */
bool ledger_terms_decode(ledger_terms *terms, ledger_reader *from);

/* The label and the terms. Their hash is the transaction's id. */
void ledger_signed_bytes(uint8_t bytes[LEDGER_SIGNED_SIZE], const ledger_terms *terms);
ledger_hash ledger_transaction_id(const ledger_terms *terms);

/* Of a payment that carries `key_bytes` of keys in all. */
size_t ledger_payment_size(size_t key_bytes, size_t signature_bytes);

/* Appends to a list of bytes. Of the keys it writes those that the layout carries. */
bool ledger_transaction_encode(ledger_list *bytes, const ledger_rules *rules,
                               const ledger_transaction *transaction);

/* Takes one transaction, and checks all that needs neither a hash nor the state. Sets only the
 * verdict's reason, detail and id, and those only for a refusal. */
void ledger_transaction_decode(ledger_transaction *transaction, ledger_verdict *verdict,
                               ledger_reader *from, const ledger_rules *rules);

/* Replaces the contents of a list of bytes. A broken scheme signs too: ask the user first. */
WATTLE_CHECKED wattle_status ledger_terms_sign(ledger_list *signature, const ledger_terms *terms,
                                               const wattle_key *key);

#endif
