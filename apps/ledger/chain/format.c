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
