#include "ledger/chain/header.h"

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
