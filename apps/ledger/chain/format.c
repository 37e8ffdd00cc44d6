#include "ledger/chain/format.h"

#include <stdlib.h>
#include <wattle/encoding.h>

_Static_assert(sizeof(ledger_hash) == LEDGER_HASH_SIZE, "an array of hashes has no gaps");

/* These calls fail only on a null pointer or a wrong size, which no input can cause. */
static void insist(wattle_status status) {
    if (status != WATTLE_OK) {
        abort();
    }
}

void ledger_hash_many(ledger_hash *hashes, const wattle_bytes *messages, size_t count) {
    insist(wattle_hash_many((uint8_t *)hashes, LEDGER_HASH_SIZE, WATTLE_SHA2_256, messages, count));
}

ledger_hash ledger_hash_of(const void *message, size_t len) {
    ledger_hash hash = {{0}};
    insist(wattle_hash(hash.bytes, sizeof hash.bytes, WATTLE_SHA2_256, message, len));
    return hash;
}

ledger_hex ledger_hex_of(const ledger_hash *hash) {
    ledger_hex text = {""};
    insist(wattle_hex_encode(text.digits, sizeof text.digits, hash->bytes, sizeof hash->bytes));
    return text;
}

void ledger_header_encode(uint8_t bytes[LEDGER_HEADER_SIZE], const ledger_header *header) {
    uint8_t *at = ledger_put_number(ledger_put_tag(bytes, LEDGER_TAG_HEADER), header->height, 8);
    at = ledger_put_hash(at, &header->parent);
    at = ledger_put_hash(at, &header->merkle_root);
    at = ledger_put_hash(at, &header->state_root);
    at = ledger_put_number(at, header->transaction_count, 4);
    ledger_put_number(at, header->account_count, 8);
}

bool ledger_header_decode(ledger_header *header, ledger_reader *from) {
    const bool tagged = ledger_take_tag(from, LEDGER_TAG_HEADER);
    header->height = ledger_take_number(from, 8);
    header->parent = ledger_take_hash(from);
    header->merkle_root = ledger_take_hash(from);
    header->state_root = ledger_take_hash(from);
    header->transaction_count = (uint32_t)ledger_take_number(from, 4);
    header->account_count = ledger_take_number(from, 8);
    return tagged && !from->ran_out;
}

ledger_hash ledger_header_hash(const ledger_header *header) {
    uint8_t bytes[LEDGER_HEADER_SIZE];
    ledger_header_encode(bytes, header);
    return ledger_hash_of(bytes, sizeof bytes);
}
