#include "ledger/chain/evidence.h"

#include "kit/report.h"
#include "ledger/chain/key_cache.h"

enum { MOST_PARTIES = LEDGER_PARTIES * LEDGER_GROUP };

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
    const ledger_key *keys[MOST_PARTIES] = {0};
    const ledger_hash *expected[MOST_PARTIES];
    bool *fits[MOST_PARTIES];
    size_t carried = 0;
    for (ledger_entry *entry = entries; entry < entries + count; entry++) {
        for (size_t party = 0; party < LEDGER_PARTIES; party++) {
            entry->key_fits[party] = true;
            if (entry->transaction.keys[party].scheme != 0) {
                keys[carried] = &entry->transaction.keys[party];
                expected[carried] =
                    party == LEDGER_SENDER ? &entry->signer_id : &entry->transaction.terms.target;
                fits[carried++] = &entry->key_fits[party];
            }
        }
    }
    ledger_hash ids[MOST_PARTIES];
    ledger_key_ids(ids, keys, carried);
    for (size_t i = 0; i < carried; i++) {
        *fits[i] = ledger_same(&ids[i], expected[i]);
    }
}

static const ledger_key *signer_of(const ledger_entry *entry, size_t party) {
    return party == LEDGER_SENDER ? &entry->signer : &entry->transaction.keys[party];
}

static wattle_batch_item claim_of(const ledger_entry *entry, size_t party, const uint8_t *message) {
    const wattle_bytes signature = entry->transaction.signatures[party];
    wattle_batch_item item = {.signature = signature.data,
                              .signature_len = signature.len,
                              .message = message,
                              .message_len = LEDGER_SIGNED_SIZE};
    if (party == LEDGER_SENDER && (item.key = ledger_cache_prepared(entry->cached)) != NULL) {
        return item;
    }
    const ledger_key *key = signer_of(entry, party);
    item.scheme = key->scheme;
    item.public_key = key->bytes.data;
    item.public_key_len = key->bytes.len;
    return item;
}

static void verify_signatures(ledger_entry *entries, signed_bytes *messages, size_t count) {
    wattle_batch_item items[MOST_PARTIES];
    wattle_status *findings[MOST_PARTIES];
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        entries[i].verified[LEDGER_TARGET] = WATTLE_OK;
        for (size_t party = 0; party < ledger_signature_count(&entries[i].transaction.terms);
             party++) {
            items[total] = claim_of(&entries[i], party, messages[i]);
            findings[total++] = &entries[i].verified[party];
        }
    }
    wattle_status verdicts[MOST_PARTIES];
    const bool all_valid = total == 0 || wattle_verify_batch(verdicts, items, total) == WATTLE_OK;
    for (size_t i = 0; i < total; i++) {
        *findings[i] = all_valid ? WATTLE_OK : verdicts[i];
    }
}

/* The library also reads an LMS signature with HSS's prefix, and a transaction has one encoding. */
static void refuse_other_lengths(ledger_entry *entries, size_t count) {
    wattle_scheme scheme = 0;
    size_t len = 0;
    for (ledger_entry *entry = entries; entry < entries + count; entry++) {
        for (size_t party = 0; party < ledger_signature_count(&entry->transaction.terms); party++) {
            if (signer_of(entry, party)->scheme != scheme) {
                scheme = signer_of(entry, party)->scheme;
                len = ledger_signature_len(scheme);
            }
            if (len > 0 && entry->transaction.signatures[party].len != len &&
                entry->verified[party] == WATTLE_OK) {
                entry->verified[party] = WATTLE_ERR_SIGNATURE;
            }
        }
    }
}

void ledger_evidence_examine(ledger_entry *entries, ledger_node *leaves, size_t count) {
    signed_bytes messages[LEDGER_GROUP];
    hash_entries(entries, leaves, messages, count);
    check_keys(entries, count);
    for (size_t i = 0; i < count; i++) {
        if (entries[i].prepares) {
            ledger_cache_fill(entries[i].cached, &entries[i].signer);
        }
    }
    verify_signatures(entries, messages, count);
    refuse_other_lengths(entries, count);
}

/* Anyone can pay to the address of bytes that are no key, so these are verdicts too. */
static bool is_malformed_key(wattle_status status) {
    return status == WATTLE_ERR_KEY_LENGTH || status == WATTLE_ERR_KEY_RANGE ||
           status == WATTLE_ERR_KEY_PARAMETERS;
}

bool ledger_evidence_judge(ledger_verdict *verdict, const ledger_entry *entry) {
    for (size_t party = 0; party < LEDGER_PARTIES && ledger_is_valid(verdict); party++) {
        const wattle_status status = entry->verified[party];
        const char *signer = party == LEDGER_SENDER ? "the sender's current key" : "the new key";
        if (!entry->key_fits[party]) {
            const bool pays = entry->transaction.terms.kind == LEDGER_PAYMENT;
            ledger_refuse(verdict, LEDGER_WRONG_KEY, "the key that it carries is not %s",
                          party == LEDGER_TARGET && pays ? "that of the recipient's address"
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
