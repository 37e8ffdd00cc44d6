/* A transaction has one encoding, and a block is built only of one that was really signed. The
 * first byte picks the layout. */
#include "ledger_sample.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0) {
        return 0;
    }
    sample_chain *chain = sample_chain_for(data[0]);
    const wattle_bytes input = {data + 1, size - 1};
    ledger_reader from = ledger_reader_of(input);
    ledger_transaction transaction;
    ledger_verdict verdict = {0};
    ledger_transaction_decode(&transaction, &verdict, &from, &chain->rules);
    if (ledger_is_valid(&verdict)) {
        ledger_list again = {0};
        must(ledger_transaction_encode(&again, &chain->rules, &transaction));
        must(again.count == input.len - from.left &&
             memcmp(again.items, input.data, again.count) == 0);
        ledger_list_free(&again);
    }
    ledger_block block = {0};
    size_t judged = 0;
    must(ledger_block_build(&block, &verdict, &judged, &chain->validator, &chain->memory.state,
                            &input, 1));
    const wattle_bytes first = chain->transactions[0];
    must(judged == 1 && block.entries.count == ledger_is_valid(&verdict));
    must(ledger_is_valid(&verdict) ==
         (input.len == first.len && memcmp(input.data, first.data, first.len) == 0));
    ledger_block_free(&block);
    return 0;
}
