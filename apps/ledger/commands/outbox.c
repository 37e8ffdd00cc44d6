#include "ledger/commands/outbox.h"

#include "kit/interrupt.h"
#include "kit/progress.h"
#include "kit/report.h"
#include "ledger/chain/address.h"
#include "ledger/commands/who.h"
#include "ledger/store/leaves.h"

#include <inttypes.h>

static bool is_dry_run(const outbox *box) {
    return box->asked->value[ARG_DRY_RUN] != NULL;
}

static bool take_account(outbox *box, const ledger_hash *address) {
    const wallet *sender = &box->wallets[LEDGER_SENDER];
    const ledger_address_text text = ledger_address_print(address);
    ledger_touched *found = NULL;
    if (!ledger_changes_find(&box->foreseen.changes, &found, address)) {
        return false;
    }
    if (found == NULL) {
        return app_fail("%s: unknown sender: the key has no account on this chain, and nothing was "
                        "paid to %s",
                        sender->signer.name, text.letters);
    }
    box->account = found->account;
    return ledger_same(&box->account.key_id, &sender->identity.id) ||
           app_fail("%s: wrong key: the account %s %s another key, and only that one signs for it",
                    sender->signer.name, text.letters,
                    ledger_same(address, &sender->identity.id) ? "has moved to" : "has");
}

static bool open_wallets(outbox *box) {
    static const ledger_option options[LEDGER_ROLES] = {ARG_KEY, ARG_NEW_KEY};
    bool ok = true;
    for (size_t i = 0; ok && i < LEDGER_ROLES && box->asked->value[options[i]] != NULL; i++) {
        ok = wallet_open(&box->wallets[box->wallet_count++], box->asked, options[i]);
    }
    return ok;
}

bool outbox_begin(outbox *box) {
    session *asked = box->asked;
    ledger_store *store = &asked->store;
    const char *from = asked->value[ARG_FROM];
    named_account named = {0};
    bool ok =
        app_given_number(&box->wait_seconds, asked->given, ARG_WAIT, 1, RECEIPTS_MOST_SECONDS) &&
        open_wallets(box) &&
        (from != NULL
             ? who_read(&named, from, NULL)
             : who_of_key(&named, box->wallets->signer.name, &box->wallets->identity.key)) &&
        store_begin(store, is_dry_run(box) ? STORE_READ : STORE_WRITE) &&
        queue_foresee(store, &box->foreseen);
    for (size_t i = 0; ok && i < box->wallet_count; i++) {
        ok = wallet_catch_up(&box->wallets[i], store, is_dry_run(box));
    }
    if (ok && !who_settle(&named, store, &box->foreseen)) {
        app_advise("--from ADDRESS names the sender");
        ok = false;
    }
    ok = ok && take_account(box, &named.address);
    who_free(&named);
    return ok;
}

bool outbox_plan(outbox *box, const receipt *wanted) {
    receipt planned = *wanted;
    planned.terms.chain = box->asked->store.rules.chain;
    planned.terms.sender = box->account.address;
    planned.terms.nonce = box->account.nonce + box->planned.count;
    planned.standing.status = is_dry_run(box) ? STATUS_PLANNED : STATUS_PENDING;
    ledger_verdict verdict = {0};
    ledger_signer who_signs;
    if (!ledger_changes_apply(&box->foreseen.changes, &verdict, &who_signs, &planned.terms)) {
        return false;
    }
    /* Payments to oneself leave the balance as it was. */
    box->total += planned.terms.amount;
    if (ledger_is_valid(&verdict) && box->total > LEDGER_MOST_MONEY) {
        ledger_refuse(&verdict, LEDGER_OVERFLOW, "the payments add up to over 2^63 - 1");
    }
    return (ledger_is_valid(&verdict) ||
            app_fail("%s: %s", ledger_reason_name(verdict.reason), verdict.detail)) &&
           ledger_list_append(&box->planned, &planned, 1, sizeof planned);
}

/* With the wallets' latest signatures. The entry points into `bytes`. */
static bool encode(outbox *box, ledger_entry *entry, ledger_list *bytes, receipt *planned) {
    const wallet *wallets = box->wallets;
    *entry = (ledger_entry){
        .transaction = {.terms = planned->terms,
                        .keys = {wallets->identity.key, planned->target_key},
                        .signatures = {ledger_list_bytes(&wallets[LEDGER_SENDER].signature),
                                       ledger_list_bytes(&wallets[LEDGER_TARGET].signature)}},
        .id = ledger_transaction_id(&planned->terms),
        .signer_id = wallets->identity.id,
        .signer = wallets->identity.key};
    bytes->count = 0;
    const bool ok = ledger_transaction_encode(bytes, &box->asked->store.rules, &entry->transaction);
    entry->transaction.encoded = ledger_list_bytes(bytes);
    planned->size = bytes->count;
    return ok;
}

/* Encodes each with blank signatures, which gives its size, and with `queues` adds it to the queue
 * with a leaf that stands in for the real one. */
static bool encode_blanks(outbox *box, bool queues) {
    ledger_store *store = &box->asked->store;
    receipt *planned = box->planned.items;
    ledger_list bytes = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < box->wallet_count; i++) {
        ok = wallet_sign_blank(&box->wallets[i]);
    }
    for (size_t i = 0; ok && i < box->planned.count; i++) {
        ledger_entry entry;
        const used_leaves stand_in = {.each = {{.number = wattle_count_of(i)}}, .count = 1};
        ok = encode(box, &entry, &bytes, &planned[i]) &&
             (!queues ||
              (queue_add(store, &entry) && leaves_note(&store->database, &stand_in, true)));
    }
    ledger_list_free(&bytes);
    return ok;
}

static bool has_room(outbox *box) {
    uint64_t waiting = 0;
    const size_t count = box->planned.count;
    bool ok = queue_count(&box->asked->store, &waiting) &&
              (waiting + count <= QUEUE_MOST_PENDING ||
               app_fail("%" PRIu64 " transactions are waiting, and the limit is %d; the next block "
                        "makes room",
                        waiting, QUEUE_MOST_PENDING));
    /* The last wallet is the one that goes on signing for the account. */
    for (size_t i = 0; ok && i < box->wallet_count; i++) {
        ok = wallet_can_sign(&box->wallets[i], count,
                             i + 1 == box->wallet_count ? WALLET_KEPT_LEAVES : 0);
    }
    return ok;
}

/* Leaves cannot be given back, so a read-only or full disk has to show before any is reserved. */
static bool try_writing(outbox *box) {
    ledger_store *store = &box->asked->store;
    const bool spends_leaves = signer_is_stateful(&box->wallets[LEDGER_SENDER].signer) ||
                               signer_is_stateful(&box->wallets[LEDGER_TARGET].signer);
    return !spends_leaves ||
           (store_begin_trial(store) && encode_blanks(box, true) && store_end_trial(store));
}

static bool sign_and_queue(outbox *box) {
    receipt *planned = box->planned.items;
    ledger_list bytes = {0};
    bool ok = true;
    /* The new key first: if it fails, the old one still has its last leaves. */
    for (size_t i = box->wallet_count; ok && i-- > 0;) {
        ok = wallet_reserve(&box->wallets[i], box->planned.count);
    }
    progress line = progress_begin("signing", false);
    for (size_t done = 0; ok && done < box->planned.count && !interrupt_came(); done++) {
        ledger_entry entry;
        for (size_t i = 0; ok && i < box->wallet_count; i++) {
            ok = wallet_sign(&box->wallets[i], &planned[done].terms);
        }
        ok = ok && encode(box, &entry, &bytes, &planned[done]) &&
             queue_add(&box->asked->store, &entry);
        if (ok && box->wait_seconds > 0) {
            planned[done].digest = ledger_hash_of(bytes.items, bytes.count);
        }
        progress_update(&line, done + 1, box->planned.count);
    }
    progress_end(&line);
    ledger_list_free(&bytes);
    return ok && (!interrupt_came() || app_fail("interrupted"));
}

static bool give_up(outbox *box) {
    store_recover(&box->asked->store);
    for (size_t i = 0; i < box->wallet_count; i++) {
        wallet_report_loss(&box->wallets[i]);
    }
    app_advise("nothing was queued");
    return false;
}

/* A commit can fail in its last sync, when its changes are in the file already. */
static bool explain_failed_commit(outbox *box) {
    bool queued = false;
    if (!receipts_find_queued(&box->asked->store, &queued, &box->planned)) {
        app_advise("all or nothing was queued; see 'wattle ledger transactions --pending' before "
                   "sending again");
        return false;
    }
    if (!queued) {
        return give_up(box);
    }
    app_advise("all was queued nonetheless, so do not send it again");
    (void)receipts_follow(box->asked, &box->planned, 0);
    return false;
}

bool outbox_send(outbox *box) {
    ledger_store *store = &box->asked->store;
    if (!has_room(box)) {
        return false;
    }
    if (is_dry_run(box)) {
        store_end(store);
        return encode_blanks(box, false) && receipts_show_plan(box->asked, &box->planned);
    }
    /* From here on a signal ends the command only once it has said what happened. */
    interrupt_ends_input(-1);
    if (!try_writing(box) || !sign_and_queue(box)) {
        return give_up(box);
    }
    if (!store_commit(store)) {
        return explain_failed_commit(box);
    }
    signer_warn_near_end(&box->wallets[box->wallet_count - 1].signer, 2 * WALLET_KEPT_LEAVES,
                         "move the account to a new key soon, with 'wattle ledger rekey'");
    return receipts_follow(box->asked, &box->planned, box->wait_seconds);
}

void outbox_close(outbox *box) {
    store_end(&box->asked->store);
    for (size_t i = 0; i < box->wallet_count; i++) {
        wallet_close(&box->wallets[i]);
    }
    queue_forecast_free(&box->foreseen);
    ledger_list_free(&box->planned);
}
