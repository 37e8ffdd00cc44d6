#include "measure/ledger/sample.h"

#include "kit/clock.h"
#include "kit/report.h"
#include "ledger/chain/validator.h"
#include "measure/ledger/throwaway.h"

#include <stdlib.h>

bool ledger_sample_add_sender(ledger_sample *sample, double *ns) {
    ledger_sender *sender = ledger_list_add(&sample->senders, 1, sizeof *sender);
    if (sender == NULL) {
        return false;
    }
    *sender = (ledger_sender){0};
    const uint64_t start = app_now_ns();
    const bool made = ledger_throwaway_key(&sender->key, sample->scheme);
    *ns = (double)(app_now_ns() - start);
    return made && ledger_identity_of(&sender->identity, sender->key);
}

/* Each account is as after its first transaction, which has shown its key. */
bool ledger_sample_open(ledger_sample *sample) {
    const ledger_sender *senders = sample->senders.items;
    ledger_changes changes = {0};
    ledger_changes_begin(&changes, NULL);
    bool ok = ledger_rules_permit(&sample->rules, sample->scheme);
    for (size_t i = 0; ok && i < sample->senders.count; i++) {
        const ledger_shown_key shown = {senders[i].identity.id, senders[i].identity.key};
        ledger_touched *opened = ledger_changes_open(&changes, &shown.id);
        ok = opened != NULL && ledger_list_append(&changes.keys, &shown, 1, sizeof shown);
        if (ok) {
            opened->account.balance = LEDGER_MOST_TRANSACTIONS;
            opened->account.nonce = 1;
        }
    }
    ledger_header header = {.height = 1, .account_count = changes.account_count};
    ledger_memory_state_begin(&sample->accounts);
    ok = ok && ledger_changes_commit(&changes, &header.state_root) &&
         ledger_memory_state_apply(&sample->accounts, &header, &changes);
    sample->rules.chain = ledger_header_hash(&header);
    sample->rules.layout = LEDGER_COMPACT;
    ledger_changes_free(&changes);
    return ok;
}

const ledger_sender *ledger_sample_sender_of(const ledger_sample *sample, size_t payment) {
    return (const ledger_sender *)sample->senders.items + payment % sample->senders.count;
}

bool ledger_sample_add_payment(ledger_sample *sample, double *ns) {
    const size_t number = sample->payments.count;
    const ledger_sender *sender = ledger_sample_sender_of(sample, number);
    ledger_signed_payment *payment = ledger_list_add(&sample->payments, 1, sizeof *payment);
    if (payment == NULL) {
        return false;
    }
    *payment = (ledger_signed_payment){
        .terms = {.kind = LEDGER_PAYMENT,
                  .chain = sample->rules.chain,
                  .sender = sender->identity.id,
                  .target = ledger_sample_sender_of(sample, number + 1)->identity.id,
                  .amount = 1,
                  .nonce = 1 + number / sample->senders.count}};
    const uint64_t start = app_now_ns();
    const wattle_status status =
        ledger_terms_sign(&payment->signature, &payment->terms, sender->key);
    *ns = (double)(app_now_ns() - start);
    return app_check(status);
}

static bool encode_payments(ledger_list *bytes, wattle_bytes *encoded,
                            const ledger_sample *sample) {
    const ledger_signed_payment *payments = sample->payments.items;
    for (size_t i = 0; i < sample->payments.count; i++) {
        const ledger_transaction transaction = {
            .terms = payments[i].terms,
            .keys = {ledger_sample_sender_of(sample, i)->identity.key,
                     ledger_sample_sender_of(sample, i + 1)->identity.key},
            .signatures = {ledger_list_bytes(&payments[i].signature)}};
        const size_t start = bytes->count;
        if (!ledger_transaction_encode(bytes, &sample->rules, &transaction)) {
            return false;
        }
        encoded[i].len = bytes->count - start;
    }
    ledger_point_into(encoded, sample->payments.count, bytes);
    return true;
}

bool ledger_sample_block(ledger_list *bytes, const ledger_sample *sample) {
    const size_t count = sample->payments.count;
    wattle_bytes *encoded = calloc(count, sizeof *encoded);
    ledger_verdict *verdicts = calloc(count, sizeof *verdicts);
    ledger_validator validator = ledger_validator_make(&sample->rules, 0);
    ledger_list transactions = {0};
    ledger_block block = {0};
    size_t judged = 0;
    bytes->count = 0;
    const bool ok = ((encoded != NULL && verdicts != NULL) || app_fail("out of memory")) &&
                    encode_payments(&transactions, encoded, sample) &&
                    ledger_block_build(&block, verdicts, &judged, &validator,
                                       &sample->accounts.state, encoded, count) &&
                    (block.entries.count == count ||
                     app_fail("the study's block holds only %zu of its %zu payments",
                              block.entries.count, count)) &&
                    ledger_list_append(bytes, block.bytes.data, block.bytes.len, 1);
    ledger_block_free(&block);
    ledger_list_free(&transactions);
    ledger_validator_free(&validator);
    free(verdicts);
    free(encoded);
    return ok;
}

void ledger_sample_free(ledger_sample *sample) {
    ledger_sender *senders = sample->senders.items;
    for (size_t i = 0; i < sample->senders.count; i++) {
        wattle_key_free(senders[i].key);
        ledger_identity_free(&senders[i].identity);
    }
    ledger_signed_payment *payments = sample->payments.items;
    for (size_t i = 0; i < sample->payments.count; i++) {
        ledger_list_free(&payments[i].signature);
    }
    ledger_list_free(&sample->senders);
    ledger_list_free(&sample->payments);
    ledger_memory_state_free(&sample->accounts);
}
