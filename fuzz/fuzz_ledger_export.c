/* Export files and first blocks, imported into memory. What is accepted is written the same. */
#include "ledger_sample.h"

static bool import_blocks(ledger_list *again, ledger_archive *archive) {
    ledger_rules rules;
    ledger_validator validator = ledger_validator_make(&rules, 1);
    ledger_memory_state memory;
    ledger_memory_state_begin(&memory);
    ledger_list bytes = {0};
    ledger_block block = {0};
    ledger_verdict verdict;
    bool ok = true;
    while (ok && archive->taken < archive->heading.count) {
        ok = ledger_archive_take(archive, &bytes, &verdict) && ledger_is_valid(&verdict) &&
             (archive->taken == 1
                  ? ledger_genesis_check(&block, &verdict, &rules, ledger_list_bytes(&bytes))
                  : ledger_block_check(&block, &verdict, &validator, &memory.state,
                                       ledger_list_bytes(&bytes))) &&
             ledger_is_valid(&verdict);
        must(!ok || (ledger_memory_state_apply(&memory, &block.header, &block.changes) &&
                     ledger_archive_put_block(again, block.bytes)));
    }
    ledger_block_free(&block);
    ledger_list_free(&bytes);
    ledger_memory_state_free(&memory);
    ledger_validator_free(&validator);
    return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ledger_list copy = {0};
    must(ledger_list_append(&copy, data, size, 1));
    FILE *stream = size > 0 ? fmemopen(copy.items, size, "rb") : NULL;
    FILE *messages = silence_messages();
    ledger_archive archive;
    ledger_list again = {0};
    if (stream != NULL && ledger_archive_open(&archive, stream, "input") &&
        ledger_archive_put_heading(&again, &archive.heading) && import_blocks(&again, &archive) &&
        ledger_archive_finish(&archive)) {
        must(again.count == size && memcmp(again.items, data, size) == 0);
    }
    stderr = messages;
    must(stream == NULL || fclose(stream) == 0);
    ledger_list_free(&again);
    ledger_list_free(&copy);
    return 0;
}
