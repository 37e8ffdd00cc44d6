/* Any bytes get a verdict as a block, and a valid block neither makes nor loses money. The first
 * byte picks the layout. */
#include "ledger_sample.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0) {
        return 0;
    }
    sample_chain *chain = sample_chain_for(data[0]);
    ledger_block block = {0};
    ledger_verdict verdict;
    must(ledger_block_check(&block, &verdict, &chain->validator, &chain->memory.state,
                            (wattle_bytes){data + 1, size - 1}));
    if (ledger_is_valid(&verdict)) {
        const ledger_touched *touched = block.changes.accounts.records.items;
        uint64_t total = 0;
        for (size_t i = 0; i < block.changes.accounts.records.count; i++) {
            total += touched[i].account.balance;
        }
        must(total == SAMPLE_MONEY && size - 1 <= chain->second.bytes.len &&
             memcmp(data + 1 + LEDGER_HEADER_SIZE, chain->bytes.items,
                    size - 1 - LEDGER_HEADER_SIZE) == 0);
    } else {
        must(verdict.height == 1 && verdict.detail[0] != '\0');
    }
    ledger_block_free(&block);
    return 0;
}
