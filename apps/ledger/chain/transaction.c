#include "ledger/chain/transaction.h"

#include "kit/names.h"
#include "kit/report.h"

#include <inttypes.h>

enum { PLACE_WIDTH = 1, LENGTH_WIDTH = 3 };

/* A rekeying shows the new key, so an account whose nonce is not zero has shown its current one. */
bool ledger_carries_key(ledger_layout layout, const ledger_terms *terms, size_t role) {
    return layout == LEDGER_FULL_KEYS ||
           (role == LEDGER_SENDER ? terms->nonce == 0 : terms->kind == LEDGER_REKEY);
}

void ledger_terms_encode(uint8_t bytes[LEDGER_TERMS_SIZE], const ledger_terms *terms) {
    uint8_t *at = ledger_put_hash(ledger_put_tag(bytes, terms->kind), &terms->chain);
    at = ledger_put_hash(ledger_put_hash(at, &terms->sender), &terms->target);
    ledger_put_number(ledger_put_number(at, terms->amount, 8), terms->nonce, 8);
}

bool ledger_terms_decode(ledger_terms *terms, ledger_reader *from) {
    const uint64_t version = ledger_take_number(from, 1);
    const uint64_t kind = ledger_take_number(from, 1);
    terms->kind = kind == LEDGER_REKEY ? LEDGER_REKEY : LEDGER_PAYMENT;
    terms->chain = ledger_take_hash(from);
    terms->sender = ledger_take_hash(from);
    terms->target = ledger_take_hash(from);
    terms->amount = ledger_take_number(from, 8);
    terms->nonce = ledger_take_number(from, 8);
    return !from->ran_out && version == LEDGER_VERSION && kind == terms->kind;
}

void ledger_signed_bytes(uint8_t bytes[LEDGER_SIGNED_SIZE], const ledger_terms *terms) {
    ledger_terms_encode(ledger_put_bytes(bytes, LEDGER_SIGNING_LABEL, LEDGER_LABEL_SIZE), terms);
}

ledger_hash ledger_transaction_id(const ledger_terms *terms) {
    uint8_t bytes[LEDGER_SIGNED_SIZE];
    ledger_signed_bytes(bytes, terms);
    return ledger_hash_of(bytes, sizeof bytes);
}

size_t ledger_payment_size(size_t key_bytes, size_t signature_bytes) {
    return LEDGER_TERMS_SIZE + LEDGER_ROLES * PLACE_WIDTH + key_bytes + LENGTH_WIDTH +
           signature_bytes;
}

/* A number, and the bytes that it describes. */
static bool append_field(ledger_list *bytes, size_t number, size_t width, wattle_bytes contents) {
    uint8_t *at = ledger_list_add(bytes, width + contents.len, 1);
    if (at != NULL) {
        ledger_put_bytes(ledger_put_number(at, number, width), contents.data, contents.len);
    }
    return at != NULL;
}

static bool append_key(ledger_list *bytes, const ledger_rules *rules, const ledger_key *key) {
    const size_t place = ledger_rules_place_of(rules, key->scheme);
    if (place == 0) {
        const wattle_scheme_info info = app_describe(key->scheme);
        return app_fail("the chain does not permit %s", info.name);
    }
    return append_field(bytes, place, PLACE_WIDTH, key->bytes);
}

bool ledger_transaction_encode(ledger_list *bytes, const ledger_rules *rules,
                               const ledger_transaction *transaction) {
    const ledger_terms *terms = &transaction->terms;
    uint8_t encoded[LEDGER_TERMS_SIZE];
    ledger_terms_encode(encoded, terms);
    bool ok = ledger_list_append(bytes, encoded, sizeof encoded, 1);
    for (size_t role = 0; ok && role < LEDGER_ROLES; role++) {
        ok = ledger_carries_key(rules->layout, terms, role)
                 ? append_key(bytes, rules, &transaction->keys[role])
                 : append_field(bytes, 0, PLACE_WIDTH, (wattle_bytes){0});
    }
    for (size_t role = 0; ok && role < ledger_signature_count(terms); role++) {
        const wattle_bytes signature = transaction->signatures[role];
        ok = append_field(bytes, signature.len, LENGTH_WIDTH, signature);
    }
    return ok;
}

static void check_terms(ledger_verdict *verdict, const ledger_terms *terms,
                        const ledger_rules *rules) {
    if (!ledger_same(&terms->chain, &rules->chain)) {
        const ledger_hex other = ledger_hex_of(&terms->chain);
        ledger_refuse(verdict, LEDGER_OTHER_CHAIN, "it was made for chain %s", other.digits);
    } else if (terms->amount > LEDGER_MOST_MONEY) {
        ledger_refuse(verdict, LEDGER_OVERFLOW, "the amount %" PRIu64 " is above 2^63 - 1",
                      terms->amount);
    } else if ((terms->amount == 0) != (terms->kind == LEDGER_REKEY)) {
        ledger_refuse(verdict, LEDGER_NON_CANONICAL,
                      "a payment has an amount, and a change of key has none");
    }
}

static void take_key(ledger_transaction *transaction, size_t role, ledger_verdict *verdict,
                     ledger_reader *from, const ledger_rules *rules) {
    const size_t place = (size_t)ledger_take_number(from, PLACE_WIDTH);
    if (place > rules->scheme_count) {
        ledger_refuse(verdict, LEDGER_SCHEME_NOT_PERMITTED,
                      "a key is of scheme %zu, and the chain lists %zu", place,
                      rules->scheme_count);
    } else if (!from->ran_out &&
               (place != 0) != ledger_carries_key(rules->layout, &transaction->terms, role)) {
        ledger_refuse(verdict, LEDGER_NON_CANONICAL, "the %s layout %s the %s key here",
                      ledger_layout_name(rules->layout), place != 0 ? "leaves out" : "carries",
                      role == LEDGER_SENDER ? "sender's" : "second");
    } else if (place != 0) {
        const size_t len = rules->key_sizes[place - 1];
        transaction->keys[role] =
            (ledger_key){rules->schemes[place - 1], {ledger_take_bytes(from, len), len}};
    }
}

static void take_signature(wattle_bytes *signature, ledger_verdict *verdict, ledger_reader *from) {
    const size_t len = (size_t)ledger_take_number(from, LENGTH_WIDTH);
    if (len > LEDGER_MOST_SIGNATURE_BYTES) {
        ledger_refuse(verdict, LEDGER_OVERSIZED, "a signature has %zu bytes, and the limit is %d",
                      len, LEDGER_MOST_SIGNATURE_BYTES);
    } else {
        *signature = (wattle_bytes){ledger_take_bytes(from, len), len};
    }
}

void ledger_transaction_decode(ledger_transaction *transaction, ledger_verdict *verdict,
                               ledger_reader *from, const ledger_rules *rules) {
    *transaction = (ledger_transaction){.encoded = {from->next, from->left}};
    const ledger_terms *terms = &transaction->terms;
    if (!ledger_terms_decode(&transaction->terms, from)) {
        ledger_refuse(verdict, LEDGER_NON_CANONICAL, "%s",
                      from->ran_out ? "it is cut short" : "its version or kind is unknown");
        return;
    }
    check_terms(verdict, terms, rules);
    for (size_t role = 0; ledger_is_valid(verdict) && role < LEDGER_ROLES; role++) {
        take_key(transaction, role, verdict, from, rules);
    }
    for (size_t i = 0; ledger_is_valid(verdict) && i < ledger_signature_count(terms); i++) {
        take_signature(&transaction->signatures[i], verdict, from);
    }
    if (ledger_is_valid(verdict) && from->ran_out) {
        ledger_refuse(verdict, LEDGER_NON_CANONICAL, "it is cut short");
    }
    if (!ledger_is_valid(verdict)) {
        verdict->has_id = true;
        verdict->id = ledger_transaction_id(terms);
    }
    transaction->encoded.len -= from->left;
}

wattle_status ledger_terms_sign(ledger_list *signature, const ledger_terms *terms,
                                const wattle_key *key) {
    const size_t size = wattle_signature_size(key);
    signature->count = 0;
    if (!ledger_list_reserve(signature, size, 1)) {
        return WATTLE_ERR_MEMORY;
    }
    uint8_t message[LEDGER_SIGNED_SIZE];
    ledger_signed_bytes(message, terms);
    const wattle_status status =
        wattle_sign(signature->items, size, &signature->count, key, message, sizeof message,
                    &(wattle_options){.flags = WATTLE_ALLOW_BROKEN});
    /* A one-level HSS key counts as bare LMS, whose signature is the same without its prefix. */
    const size_t len = ledger_signature_len(ledger_scheme_on_chain(wattle_key_scheme(key)));
    if (len > 0 && signature->count > len) {
        memmove(signature->items, (uint8_t *)signature->items + signature->count - len, len);
        signature->count = len;
    }
    return status;
}
