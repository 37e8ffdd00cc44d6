/* A block's header, whose hash is the block's. */
#ifndef LEDGER_HEADER_H
#define LEDGER_HEADER_H

#include "ledger/chain/format.h"

enum { LEDGER_HEADER_SIZE = LEDGER_TAG_SIZE + 8 + 3 * LEDGER_HASH_SIZE + 4 + 8 };

typedef struct ledger_header {
    uint64_t height;
    ledger_hash parent;
    ledger_hash merkle_root; /* of the transactions; in the first block, the hash of the rules */
    ledger_hash state_root;  /* of all accounts after the block */
    uint32_t transaction_count;
    uint64_t account_count;
} ledger_header;

void ledger_header_encode(uint8_t bytes[LEDGER_HEADER_SIZE], const ledger_header *header);

/* False if it is cut short, or is no header of this version. */
bool ledger_header_decode(ledger_header *header, ledger_reader *from);

ledger_hash ledger_header_hash(const ledger_header *header);

#endif
