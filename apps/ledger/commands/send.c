/* `send` and `rekey`: the two kinds of transaction. */
#include "kit/input.h"
#include "kit/report.h"
#include "ledger/commands/commands.h"
#include "ledger/commands/outbox.h"
#include "ledger/commands/who.h"
#include "ledger/sheet/amount.h"
#include "ledger/store/queue.h"

#include <stdlib.h>

typedef struct payment {
    size_t recipient; /* its place in the table */
    uint64_t amount;
    size_t line;
} payment;

typedef struct sending {
    outbox box;
    const char *csv;      /* or NULL */
    ledger_list payments; /* payment */
    who_table recipients;
    ledger_table keys; /* ledger_identity: those that the recipients' addresses were made from */
} sending;

static bool at_fault(const sending *run, size_t line) {
    return line != 0 && app_fail("%s, line %zu: this payment cannot be made, so none was",
                                 input_name(run->csv), line);
}

static bool take_payment(void *state, const sheet_item *item) {
    sending *run = state;
    if (item->amount == 0) {
        app_error("a payment's amount is at least 1, not 0");
        return at_fault(run, item->line);
    }
    named_account *recipient = who_table_get(&run->recipients, item->who, run->csv);
    if (recipient == NULL) {
        return at_fault(run, item->line);
    }
    /* In this layout a key's id and scheme are enough, and its bytes would fill the memory. */
    if (run->box.asked->store.rules.layout == LEDGER_COMPACT) {
        free(recipient->identity.memory);
        recipient->identity.memory = NULL;
        recipient->identity.key.bytes = (wattle_bytes){0};
    }
    const payment taken = {(size_t)(recipient - (named_account *)run->recipients.records.items),
                           item->amount, item->line};
    return ledger_list_append(&run->payments, &taken, 1, sizeof taken);
}

static bool read_payments(sending *run, const session *asked) {
    sheet_item single = {.who = asked->value[ARG_TO]};
    amount_fault fault;
    return session_read_sheet(asked, (sheet_options){.most_rows = QUEUE_MOST_PENDING,
                                                     .take = take_payment,
                                                     .state = run}) &&
           (run->csv != NULL || ((amount_parse(&single.amount, &fault, asked->value[ARG_AMOUNT]) ||
                                  app_fail("%s", fault.text)) &&
                                 take_payment(run, &single)));
}

/* A payment that opens an account for a key's file must not be one that nobody can spend. */
static bool may_receive(sending *run, const named_account *recipient) {
    ledger_store *store = &run->box.asked->store;
    ledger_touched *account = NULL;
    bool was_used = false;
    if (recipient->identity.key.scheme == 0) {
        return true;
    }
    if (!ledger_changes_find(&run->box.foreseen.changes, &account, &recipient->address)) {
        return false;
    }
    return account != NULL ||
           (chain_permits_key(&store->rules, &recipient->identity.key, recipient->written) &&
            store_has_shown_key(store, &was_used, &recipient->identity.id) &&
            (!was_used || app_fail("%s: an account had this key and has moved on from it; name the "
                                   "account by its address or its current key",
                                   recipient->written)));
}

/* From the file that names the recipient, here or in an earlier row, or else from the ledger. */
static bool find_key_to_carry(sending *run, ledger_key *key, const named_account *recipient) {
    session *asked = run->box.asked;
    const ledger_identity *named = &recipient->identity;
    ledger_identity *kept = ledger_table_put(&run->keys, &recipient->address);
    bool ok = kept != NULL;
    if (ok && kept->key.scheme == 0 && named->key.scheme != 0 &&
        ledger_same(&named->id, &kept->id)) {
        kept->key = named->key;
        ok = asked->value[ARG_DRY_RUN] != NULL || store_remember_key(&asked->store, named);
    } else if (ok && kept->key.scheme == 0) {
        ok = store_find_key(&asked->store, kept, &recipient->address);
    }
    if (!ok) {
        return false;
    }
    *key = kept->key;
    return key->scheme != 0 ||
           app_fail("%s: in the full-keys layout a payment carries the key that its recipient's "
                    "address was made from, and this ledger lacks it; name that key's file",
                    recipient->written);
}

static bool plan_payment(sending *run, const payment *each) {
    ledger_store *store = &run->box.asked->store;
    named_account *recipient = (named_account *)run->recipients.records.items + each->recipient;
    if (!who_settle(recipient, store, &run->box.foreseen) || !may_receive(run, recipient)) {
        return false;
    }
    receipt wanted = {
        .terms = {.kind = LEDGER_PAYMENT, .target = recipient->address, .amount = each->amount},
        .to = recipient->written,
        .line = each->line};
    return (store->rules.layout != LEDGER_FULL_KEYS ||
            find_key_to_carry(run, &wanted.target_key, recipient)) &&
           outbox_plan(&run->box, &wanted);
}

static bool run_send(session *asked) {
    sending run = {.box = {.asked = asked},
                   .csv = asked->value[ARG_CSV],
                   .recipients = {.record_size = sizeof(named_account)},
                   .keys = {.record_size = sizeof(ledger_identity)}};
    const int singles = (asked->value[ARG_TO] != NULL) + (asked->value[ARG_AMOUNT] != NULL);
    if (singles != (run.csv != NULL ? 0 : 2)) {
        return app_fail("give either --to WHO and --amount N, or --csv FILE");
    }
    bool ok = session_open(asked) && read_payments(&run, asked) && outbox_begin(&run.box);
    const payment *payments = run.payments.items;
    for (size_t i = 0; ok && i < run.payments.count; i++) {
        ok = plan_payment(&run, &payments[i]) || at_fault(&run, payments[i].line);
    }
    ok = ok && outbox_send(&run.box);
    outbox_close(&run.box);
    ledger_identities_free(&run.keys.records);
    ledger_table_free(&run.keys);
    who_table_free(&run.recipients);
    ledger_list_free(&run.payments);
    return ok;
}

const app_command send_command = {
    .name = "send",
    .summary = "sign a payment, or a CSV file of them, and queue it",
    .usage = "DIR -k KEY (--to WHO --amount N | --csv FILE)",
    .help = "Signs payments, queues them for the next block and prints their ids. Standard\n"
            "error gets each payee and amount, and the total. A file is checked whole before\n"
            "anything is signed: all its payments are queued, or none. Its rows are a\n"
            "recipient and an amount; under a header that names the columns 'to' and\n"
            "'amount', they may have other columns too. A file that can be read in two ways\n"
            "is refused. A stateful key keeps its last 3 signatures for 'wattle ledger\n"
            "rekey'. With --wait, status 0 says that all are in blocks; see 'wattle help\n"
            "ledger node'.\n\n"
            "Examples:\n"
            "  wattle ledger send chain -k alice.key --to bob.pub --amount 250\n"
            "  wattle ledger send chain -k alice.key --csv payroll.csv --dry-run\n"
            "  wattle ledger send chain -k alice.key --csv payroll.csv --json\n",
    .needs = OPTIONS(ARG_KEY),
    .takes = OPTIONS(ARG_TO, ARG_AMOUNT, ARG_CSV, SHEET_OPTIONS, ARG_FROM, ARG_DRY_RUN, ARG_WAIT,
                     ARG_ALLOW_BROKEN, ARG_JSON, WALLET_OPTIONS),
    .arguments = {"DIR"},
    .action = run_send,
};

static bool run_rekey(session *asked) {
    outbox box = {.asked = asked};
    const wallet *next = &box.wallets[LEDGER_TARGET];
    const bool ok =
        session_open(asked) && outbox_begin(&box) &&
        outbox_plan(&box, &(receipt){.terms = {.kind = LEDGER_REKEY, .target = next->identity.id},
                                     .target_key = next->identity.key,
                                     .to = next->signer.name}) &&
        outbox_send(&box);
    outbox_close(&box);
    return ok;
}

const app_command rekey_command = {
    .name = "rekey",
    .summary = "move an account to a new key, of any permitted scheme",
    .usage = "DIR -k KEY --new-key KEY",
    .help = "Queues a transaction that both keys sign. The account keeps its address, its\n"
            "balance and its count of transactions. From the next transaction on, only the\n"
            "new key signs for it. Keep the old key until the block is sealed.\n\n"
            "Examples:\n"
            "  wattle keygen -s SLH-DSA-SHA2-128f -o alice2\n"
            "  wattle ledger rekey chain -k alice.key --new-key alice2.key\n",
    .needs = OPTIONS(ARG_KEY, ARG_NEW_KEY),
    .takes = OPTIONS(ARG_FROM, ARG_WAIT, ARG_ALLOW_BROKEN, ARG_JSON, WALLET_OPTIONS,
                     ARG_NEW_PASSPHRASE_FILE, ARG_NEW_PASSPHRASE_ENV, ARG_NEW_PASSPHRASE_FD),
    .arguments = {"DIR"},
    .action = run_rekey,
};
