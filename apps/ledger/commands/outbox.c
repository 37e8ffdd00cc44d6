#include "ledger/commands/outbox.h"

#include "kit/progress.h"
#include "kit/report.h"
#include "ledger/chain/address.h"
#include "ledger/commands/receipts.h"
#include "ledger/store/queue.h"

#include <inttypes.h>

typedef struct planned_transaction {
    ledger_terms terms;
    ledger_key target_key;
    size_t size;
    ledger_hash digest;
} planned_transaction;

bool outbox_open(outbox *box) {
    return invocation_number(&box->wait_seconds, box->asked, ARG_WAIT, 1, RECEIPTS_MOST_SECONDS) &&
           invocation_open(box->asked) && wallet_open(&box->sender, box->asked, ARG_KEY);
}

static bool take_account(outbox *box, const ledger_hash *address) {
    const ledger_address_text text = ledger_address_print(address);
    ledger_touched *found = NULL;
    if (!ledger_changes_find(&box->foreseen, &found, address)) {
        return false;
    }
    if (found == NULL) {
        return app_fail("%s: unknown sender: the key has no account on this chain, and nothing was "
                        "paid to %s",
                        box->sender.name, text.letters);
    }
    box->account = found->account;
    return ledger_same(&box->account.key_id, &box->sender.identity.id) ||
           app_fail("%s: wrong key: the account %s %s another key, and only that one signs for it",
                    box->sender.name, text.letters,
                    ledger_same(address, &box->sender.identity.id) ? "has moved to" : "has");
}

bool outbox_begin(outbox *box) {
    ledger_store *store = &box->asked->store;
    const char *from = box->asked->value[ARG_FROM];
    party named = {.written = box->sender.name, .address = box->sender.identity.id};
    bool ok = (from != NULL ? party_read(&named, from, NULL)
                            : ledger_identity_copy(&named.identity, &box->sender.identity.key)) &&
              store_begin(store, STORE_WRITE) && queue_foresee(store, &box->foreseen);
    if (ok && !party_settle(&named, store, &box->foreseen)) {
        app_advise("--from ADDRESS names the sender");
        ok = false;
    }
    ok = ok && take_account(box, &named.address);
    party_free(&named);
    return ok;
}

bool outbox_plan(outbox *box, ledger_tag kind, const ledger_hash *target, uint64_t amount,
                 const ledger_key *target_key) {
    const planned_transaction planned = {.terms = {kind, box->asked->store.rules.chain,
                                                   box->account.address, *target, amount,
                                                   box->account.nonce + box->planned.count},
                                         .target_key = *target_key};
    ledger_verdict verdict = {0};
    ledger_signer signer;
    return ledger_changes_apply(&box->foreseen, &verdict, &signer, &planned.terms) &&
           (ledger_is_valid(&verdict) ||
            app_fail("%s: %s", ledger_reason_name(verdict.reason), verdict.detail)) &&
           ledger_list_append(&box->planned, &planned, 1, sizeof planned);
}

static bool sign_and_queue(outbox *box, planned_transaction *planned, wallet *cosigner,
                           ledger_list *bytes) {
    ledger_store *store = &box->asked->store;
    if (!wallet_sign(&box->sender, &planned->terms) ||
        (cosigner != NULL && !wallet_sign(cosigner, &planned->terms))) {
        return false;
    }
    const ledger_transaction transaction = {
        .terms = planned->terms,
        .keys = {box->sender.identity.key, planned->target_key},
        .signatures = {ledger_list_bytes(&box->sender.signature),
                       cosigner != NULL ? ledger_list_bytes(&cosigner->signature)
                                        : (wattle_bytes){0}}};
    const ledger_hash id = ledger_transaction_id(&planned->terms);
    bytes->count = 0;
    const bool ok = ledger_transaction_encode(bytes, &store->rules, &transaction) &&
                    queue_add(store, &id, &box->sender.identity.id, ledger_list_bytes(bytes));
    planned->size = bytes->count;
    if (ok && box->wait_seconds > 0) {
        planned->digest = ledger_hash_of(bytes->items, bytes->count);
    }
    return ok;
}

/* The last checks before any leaf is spent. */
static bool get_ready(outbox *box, wallet *cosigner) {
    uint64_t waiting = 0;
    const size_t count = box->planned.count;
    return queue_count(&box->asked->store, &waiting) &&
           (waiting + count <= QUEUE_MOST_PENDING ||
            app_fail("%" PRIu64
                     " transactions are waiting, and the limit is %d; the next block makes room",
                     waiting, QUEUE_MOST_PENDING)) &&
           wallet_can_sign(&box->sender, count, cosigner != NULL ? 0 : WALLET_KEPT_LEAVES) &&
           (cosigner == NULL || (wallet_can_sign(cosigner, count, WALLET_KEPT_LEAVES) &&
                                 wallet_reserve(cosigner, count))) &&
           wallet_reserve(&box->sender, count);
}

static bool print_sent(const outbox *box) {
    const planned_transaction *planned = box->planned.items;
    ledger_list receipts = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < box->planned.count; i++) {
        const receipt queued = {
            .terms = planned[i].terms, .size = planned[i].size, .digest = planned[i].digest};
        ok = ledger_list_append(&receipts, &queued, 1, sizeof queued);
    }
    ok = ok && receipts_show(box->asked, receipts.items, receipts.count, box->wait_seconds);
    ledger_list_free(&receipts);
    return ok;
}

bool outbox_send(outbox *box, wallet *cosigner) {
    planned_transaction *planned = box->planned.items;
    ledger_list bytes = {0};
    bool ok = get_ready(box, cosigner);
    progress line = progress_begin("signing", false);
    for (size_t i = 0; ok && i < box->planned.count; i++) {
        ok = sign_and_queue(box, &planned[i], cosigner, &bytes);
        progress_update(&line, i + 1, box->planned.count);
    }
    progress_end(&line);
    ledger_list_free(&bytes);
    if (!ok || !store_commit(&box->asked->store)) {
        return false;
    }
    wallet_warn_near_end(cosigner != NULL ? cosigner : &box->sender);
    return print_sent(box);
}

void outbox_close(outbox *box) {
    store_end(&box->asked->store);
    wallet_close(&box->sender);
    ledger_changes_free(&box->foreseen);
    ledger_list_free(&box->planned);
}
