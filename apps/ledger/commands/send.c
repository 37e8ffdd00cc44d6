#include "kit/input.h"
#include "kit/report.h"
#include "ledger/commands/commands.h"
#include "ledger/commands/outbox.h"
#include "ledger/sheet/amount.h"
#include "ledger/sheet/sheet.h"
#include "ledger/store/queue.h"

typedef struct sending {
    outbox box;
    const char *csv; /* or NULL */
    sheet payments;
    party_table recipients;
    ledger_table keys; /* ledger_identity: those that the recipients' addresses were made from */
} sending;

static bool read_payments(sending *run, const invocation *asked) {
    const char *to = asked->value[ARG_TO];
    const char *written = asked->value[ARG_AMOUNT];
    if (run->csv != NULL && to == NULL && written == NULL) {
        return input_declare(run->csv, "the CSV file") &&
               sheet_read(&run->payments, run->csv, QUEUE_MOST_PENDING);
    }
    if (run->csv != NULL || to == NULL || written == NULL) {
        return app_fail("give either --to WHO and --amount N, or --csv FILE");
    }
    uint64_t amount = 0;
    const char *fault = amount_parse(&amount, written);
    return fault == NULL ? sheet_add(&run->payments, to, amount, 0)
                         : app_fail("the amount '%s' %s", written, fault);
}

static bool at_fault(const sending *run, const sheet_item *payment) {
    return payment->line != 0 && app_fail("%s, line %zu: this payment cannot be made, so none was",
                                          input_name(run->csv), payment->line);
}

static bool read_recipients(sending *run) {
    const sheet_item *payments = run->payments.items.items;
    for (const sheet_item *each = payments; each < payments + run->payments.items.count; each++) {
        if (each->amount == 0) {
            app_error("a payment's amount is at least 1, not 0");
            return at_fault(run, each);
        }
        if (party_table_get(&run->recipients, each->who, run->csv, each->line) == NULL) {
            return false;
        }
    }
    return true;
}

/* A payment that opens an account for a key's file must not be one that nobody can spend. */
static bool may_receive(sending *run, const party *recipient) {
    ledger_store *store = &run->box.asked->store;
    ledger_touched *account = NULL;
    bool was_used = false;
    if (recipient->identity.key.scheme == 0) {
        return true;
    }
    if (!ledger_changes_find(&run->box.foreseen, &account, &recipient->address)) {
        return false;
    }
    return account != NULL ||
           (is_permitted(&store->rules, &recipient->identity, recipient->written) &&
            store_has_shown_key(store, &was_used, &recipient->identity.id) &&
            (!was_used || app_fail("%s: an account had this key and has moved on from it; name the "
                                   "account by its address or its current key",
                                   recipient->written)));
}

static bool find_key_to_carry(sending *run, ledger_key *key, const party *recipient) {
    ledger_store *store = &run->box.asked->store;
    ledger_identity *kept = ledger_table_put(&run->keys, &recipient->address);
    if (kept == NULL) {
        return false;
    }
    if (kept->key.scheme == 0 && ((recipient->identity.key.scheme != 0 &&
                                   !store_remember_key(store, &recipient->identity)) ||
                                  !store_find_key(store, kept, &recipient->address))) {
        return false;
    }
    *key = kept->key;
    return key->scheme != 0 ||
           app_fail("%s: in the full-keys layout a payment carries the key that its recipient's "
                    "address was made from, and this ledger lacks it; name that key's file",
                    recipient->written);
}

static bool plan_payment(sending *run, const sheet_item *payment) {
    ledger_store *store = &run->box.asked->store;
    party *recipient = party_table_get(&run->recipients, payment->who, run->csv, payment->line);
    ledger_key key = {0};
    return (recipient != NULL && party_settle(recipient, store, &run->box.foreseen) &&
            may_receive(run, recipient) &&
            (store->rules.layout != LEDGER_FULL_KEYS || find_key_to_carry(run, &key, recipient)) &&
            outbox_plan(&run->box, LEDGER_PAYMENT, &recipient->address, payment->amount, &key)) ||
           at_fault(run, payment);
}

static bool run_send(invocation *asked) {
    sending run = {.box = {.asked = asked},
                   .csv = asked->value[ARG_CSV],
                   .recipients = {.record_size = sizeof(party)},
                   .keys = {.record_size = sizeof(ledger_identity)}};
    bool ok = read_payments(&run, asked) && read_recipients(&run) && outbox_open(&run.box) &&
              outbox_begin(&run.box);
    const sheet_item *payments = run.payments.items.items;
    for (size_t i = 0; ok && i < run.payments.items.count; i++) {
        ok = plan_payment(&run, &payments[i]);
    }
    ok = ok && outbox_send(&run.box, NULL);
    outbox_close(&run.box);
    for (size_t i = 0; i < run.keys.records.count; i++) {
        ledger_identity_free((ledger_identity *)run.keys.records.items + i);
    }
    ledger_table_free(&run.keys);
    party_table_free(&run.recipients);
    sheet_free(&run.payments);
    return ok;
}

const ledger_command send_command = {
    .name = "send",
    .summary = "sign a payment, or a CSV file of them, and queue it",
    .usage = "DIR -k KEY (--to WHO --amount N | --csv FILE)",
    .help = "Signs payments, queues them for the next block and prints their ids. A file is\n"
            "checked whole before anything is signed: all its payments are queued, or none.\n"
            "Its rows are a recipient and an amount; under a header that names the columns\n"
            "'to' and 'amount', they may have other columns too. A stateful key keeps its\n"
            "last 3 signatures for 'wattle ledger rekey'. With --wait, status 0 says that all\n"
            "are in blocks; see 'wattle help ledger node'.\n\n"
            "Examples:\n"
            "  wattle ledger send chain -k alice.key --to bob.pub --amount 250\n"
            "  wattle ledger send chain -k alice.key --csv payroll.csv --json\n",
    .required = WITH(ARG_KEY),
    .optional = WITH(ARG_TO) | WITH(ARG_AMOUNT) | WITH(ARG_CSV) | WITH(ARG_FROM) | WITH(ARG_WAIT) |
                WITH(ARG_ALLOW_BROKEN) | WITH(ARG_JSON) | WITH_WALLET,
    .operands = {"DIR"},
    .run = run_send,
};
