#include "ledger/chain/signatures.h"

#include "kit/report.h"
#include "ledger/chain/key_cache.h"

enum { MOST_SIGNERS = LEDGER_ROLES * LEDGER_GROUP };

typedef uint8_t signed_bytes[LEDGER_SIGNED_SIZE];

static void hash_entries(ledger_entry *entries, ledger_node *leaves, signed_bytes *messages,
                         size_t count) {
    wattle_bytes inputs[2 * LEDGER_GROUP] = {{0}};
    ledger_hash hashes[2 * LEDGER_GROUP];
    for (size_t i = 0; i < count; i++) {
        const wattle_bytes encoded = entries[i].transaction.encoded;
        uint8_t *terms = ledger_put_bytes(messages[i], LEDGER_SIGNING_LABEL, LEDGER_LABEL_SIZE);
        ledger_put_bytes(terms, encoded.data, LEDGER_TERMS_SIZE);
        inputs[i] = encoded;
        inputs[count + i] = (wattle_bytes){messages[i], LEDGER_SIGNED_SIZE};
    }
    ledger_hash_many(hashes, inputs, 2 * count);
    for (size_t i = 0; i < count; i++) {
        leaves[i].hash = hashes[i];
        entries[i].id = hashes[count + i];
    }
}

static void check_keys(ledger_entry *entries, size_t count) {
    const ledger_key *keys[MOST_SIGNERS] = {0};
    const ledger_hash *expected[MOST_SIGNERS];
    bool *fits[MOST_SIGNERS];
    size_t carried = 0;
    for (ledger_entry *entry = entries; entry < entries + count; entry++) {
        for (size_t role = 0; role < LEDGER_ROLES; role++) {
            entry->key_fits[role] = true;
            if (entry->transaction.keys[role].scheme != 0) {
                keys[carried] = &entry->transaction.keys[role];
                expected[carried] =
                    role == LEDGER_SENDER ? &entry->signer_id : &entry->transaction.terms.target;
                fits[carried++] = &entry->key_fits[role];
            }
        }
    }
    ledger_hash ids[MOST_SIGNERS];
    ledger_key_ids(ids, keys, carried);
    for (size_t i = 0; i < carried; i++) {
        *fits[i] = ledger_same(&ids[i], expected[i]);
    }
}

static const ledger_key *signer_of(const ledger_entry *entry, size_t role) {
    return role == LEDGER_SENDER ? &entry->signer : &entry->transaction.keys[role];
}

static wattle_batch_item batch_item_of(const ledger_entry *entry, size_t role,
                                       const uint8_t *message) {
    const wattle_bytes signature = entry->transaction.signatures[role];
    wattle_batch_item item = {.signature = signature.data,
                              .signature_len = signature.len,
                              .message = message,
                              .message_len = LEDGER_SIGNED_SIZE};
    if (role == LEDGER_SENDER && (item.key = ledger_cache_prepared(entry->cached)) != NULL) {
        return item;
    }
    const ledger_key *key = signer_of(entry, role);
    item.scheme = key->scheme;
    item.public_key = key->bytes.data;
    item.public_key_len = key->bytes.len;
    return item;
}

static void verify_signatures(ledger_entry *entries, signed_bytes *messages, size_t count) {
    wattle_batch_item items[MOST_SIGNERS];
    wattle_status *findings[MOST_SIGNERS];
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        entries[i].verified[LEDGER_TARGET] = WATTLE_OK;
        for (size_t role = 0; role < ledger_signature_count(&entries[i].transaction.terms);
             role++) {
            items[total] = batch_item_of(&entries[i], role, messages[i]);
            findings[total++] = &entries[i].verified[role];
        }
    }
    wattle_status verdicts[MOST_SIGNERS];
    const bool all_valid = total == 0 || wattle_verify_batch(verdicts, items, total) == WATTLE_OK;
    for (size_t i = 0; i < total; i++) {
        *findings[i] = all_valid ? WATTLE_OK : verdicts[i];
    }
}

void ledger_signatures_check(ledger_entry *entries, ledger_node *leaves, size_t count) {
    signed_bytes messages[LEDGER_GROUP];
    hash_entries(entries, leaves, messages, count);
    check_keys(entries, count);
    for (size_t i = 0; i < count; i++) {
        if (entries[i].prepares) {
            ledger_cache_fill(entries[i].cached, &entries[i].signer);
        }
    }
    verify_signatures(entries, messages, count);
}

/* Anyone can pay to the address of bytes that are no key, so these are verdicts too. */
static bool is_malformed_key(wattle_status status) {
    return status == WATTLE_ERR_KEY_LENGTH || status == WATTLE_ERR_KEY_RANGE ||
           status == WATTLE_ERR_KEY_PARAMETERS;
}

bool ledger_signatures_judge(ledger_verdict *verdict, const ledger_entry *entry) {
    for (size_t role = 0; role < LEDGER_ROLES && ledger_is_valid(verdict); role++) {
        const wattle_status status = entry->verified[role];
        const char *signer = role == LEDGER_SENDER ? "the sender's current key" : "the new key";
        if (!entry->key_fits[role]) {
            const bool pays = entry->transaction.terms.kind == LEDGER_PAYMENT;
            ledger_refuse(verdict, LEDGER_WRONG_KEY, "the key that it carries is not %s",
                          role == LEDGER_TARGET && pays ? "that of the recipient's address"
                                                        : signer);
        } else if (status == WATTLE_ERR_SIGNATURE) {
            ledger_refuse(verdict, LEDGER_BAD_SIGNATURE, "%s did not sign it", signer);
        } else if (is_malformed_key(status)) {
            ledger_refuse(verdict, LEDGER_BAD_SIGNATURE, "%s is malformed", signer);
        } else if (status != WATTLE_OK) {
            return app_fail("cannot verify a signature: %s", wattle_status_message(status));
        }
    }
    return true;
}
