#include "ledger/chain/changes.h"

#include "ledger/chain/tree.h"

#include <inttypes.h>
#include <stdlib.h>

void ledger_changes_begin(ledger_changes *changes, const ledger_state *state) {
    changes->state = state;
    changes->account_count = state != NULL ? state->head.account_count : 0;
    changes->accounts.record_size = sizeof(ledger_touched);
    ledger_table_clear(&changes->accounts);
    changes->openings = (wattle_bytes){0};
    changes->keys.count = 0;
    changes->pages.count = 0;
}

bool ledger_changes_find(ledger_changes *changes, ledger_touched **found,
                         const ledger_hash *address) {
    const ledger_state *state = changes->state;
    *found = ledger_table_find(&changes->accounts, address);
    if (*found != NULL || state == NULL) {
        return true;
    }
    ledger_account account;
    bool exists = false;
    if (!state->find_account(state->keeper, &account, &exists, address)) {
        return false;
    }
    if (exists && (*found = ledger_table_put(&changes->accounts, address)) != NULL) {
        (*found)->account = account;
    }
    return !exists || *found != NULL;
}

ledger_touched *ledger_changes_open(ledger_changes *changes, const ledger_hash *address) {
    ledger_touched *opened = ledger_table_put(&changes->accounts, address);
    if (opened != NULL) {
        opened->account.key_id = *address;
        opened->account.number = changes->account_count++;
    }
    return opened;
}

static void check_sender(ledger_verdict *verdict, const ledger_account *sender,
                         const ledger_terms *terms) {
    if (terms->nonce != sender->nonce) {
        ledger_refuse(verdict,
                      terms->nonce < sender->nonce ? LEDGER_REPLAYED_NONCE : LEDGER_SKIPPED_NONCE,
                      "its nonce is %" PRIu64 ", and the sender's next is %" PRIu64, terms->nonce,
                      sender->nonce);
    } else if (terms->amount > sender->balance) {
        ledger_refuse(verdict, LEDGER_OVERSPENDING,
                      "it pays %" PRIu64 ", and the sender has %" PRIu64, terms->amount,
                      sender->balance);
    } else if (terms->kind == LEDGER_REKEY && ledger_same(&terms->target, &sender->key_id)) {
        ledger_refuse(verdict, LEDGER_WRONG_KEY, "the new key is the account's current one");
    }
}

static bool pay(ledger_changes *changes, ledger_verdict *verdict, ledger_touched *sender,
                const ledger_terms *terms) {
    ledger_touched *recipient = NULL;
    if (!ledger_changes_find(changes, &recipient, &terms->target) ||
        (recipient == NULL && (recipient = ledger_changes_open(changes, &terms->target)) == NULL)) {
        return false;
    }
    if (recipient != sender && recipient->account.balance > LEDGER_MOST_MONEY - terms->amount) {
        ledger_refuse(verdict, LEDGER_OVERFLOW, "the recipient's balance would pass 2^63 - 1");
        return true;
    }
    sender->account.balance -= terms->amount;
    recipient->account.balance += terms->amount;
    return true;
}

bool ledger_changes_apply(ledger_changes *changes, ledger_verdict *verdict, ledger_signer *signer,
                          const ledger_terms *terms) {
    /* Reserved, so that the sender does not move when the recipient is added. */
    ledger_touched *sender = NULL;
    if (!ledger_table_reserve(&changes->accounts, LEDGER_ROLES) ||
        !ledger_changes_find(changes, &sender, &terms->sender)) {
        return false;
    }
    if (sender == NULL) {
        ledger_refuse(verdict, LEDGER_UNKNOWN_SENDER, "nothing was ever paid to its address");
        return true;
    }
    check_sender(verdict, &sender->account, terms);
    if (ledger_is_valid(verdict) && terms->kind == LEDGER_PAYMENT &&
        !pay(changes, verdict, sender, terms)) {
        return false;
    }
    if (ledger_is_valid(verdict)) {
        *signer = (ledger_signer){sender->account.key_id, sender};
        sender->account.nonce++;
        if (terms->kind == LEDGER_REKEY) {
            sender->account.key_id = terms->target;
        }
    }
    return true;
}

size_t ledger_changes_count(const ledger_changes *changes) {
    return changes->accounts.records.count + changes->openings.len / LEDGER_OPENING_SIZE;
}

ledger_account ledger_changes_account(const ledger_changes *changes, size_t index) {
    if (changes->openings.len == 0) {
        return ((const ledger_touched *)changes->accounts.records.items)[index].account;
    }
    ledger_reader from = ledger_reader_of(changes->openings);
    (void)ledger_take_bytes(&from, index * LEDGER_OPENING_SIZE);
    const ledger_hash address = ledger_take_hash(&from);
    return (ledger_account){address, address, index, .balance = ledger_take_number(&from, 8)};
}

enum { LANES = 32, LEAF_SIZE = LEDGER_TAG_SIZE + 2 * LEDGER_HASH_SIZE + 2 * 8 };

static void hash_accounts(ledger_node *leaves, const ledger_account *accounts, size_t count) {
    uint8_t encoded[LANES][LEAF_SIZE];
    wattle_bytes messages[LANES] = {{0}};
    ledger_hash hashes[LANES];
    for (size_t i = 0; i < count; i++) {
        const ledger_account *account = &accounts[i];
        uint8_t *at = ledger_put_tag(encoded[i], LEDGER_TAG_ACCOUNT);
        at = ledger_put_hash(ledger_put_hash(at, &account->address), &account->key_id);
        ledger_put_number(ledger_put_number(at, account->balance, 8), account->nonce, 8);
        messages[i] = (wattle_bytes){encoded[i], LEAF_SIZE};
    }
    ledger_hash_many(hashes, messages, count);
    for (size_t i = 0; i < count; i++) {
        leaves[i] = (ledger_node){accounts[i].number, hashes[i]};
    }
}

ledger_hash ledger_account_leaf(const ledger_account *account) {
    ledger_node leaf;
    hash_accounts(&leaf, account, 1);
    return leaf.hash;
}

static int by_number(const void *first, const void *second) {
    const uint64_t a = ((const ledger_node *)first)->number;
    const uint64_t b = ((const ledger_node *)second)->number;
    return (a > b) - (a < b);
}

bool ledger_changes_commit(ledger_changes *changes, ledger_hash *root) {
    const size_t count = ledger_changes_count(changes);
    changes->leaves.count = 0;
    ledger_node *leaves = ledger_list_add(&changes->leaves, count, sizeof *leaves);
    if (leaves == NULL) {
        return false;
    }
    for (size_t done = 0; done < count; done += LANES) {
        ledger_account group[LANES];
        const size_t size = count - done < LANES ? count - done : LANES;
        for (size_t i = 0; i < size; i++) {
            group[i] = ledger_changes_account(changes, done + i);
        }
        hash_accounts(leaves + done, group, size);
    }
    if (changes->openings.len == 0) {
        qsort(leaves, count, sizeof *leaves, by_number);
    }
    return ledger_tree_update(root, &changes->pages, leaves, count, changes->account_count,
                              changes->state);
}

void ledger_changes_free(ledger_changes *changes) {
    ledger_table_free(&changes->accounts);
    ledger_list_free(&changes->keys);
    ledger_list_free(&changes->pages);
    ledger_list_free(&changes->leaves);
}
