/* An entry of a log in etcd, and then the value of its last chunk; or a log's epoch. */
#include "fuzz.h"
#include "ledger/node/format.h"

static void check_chunks(const log_entry *entry, wattle_bytes value) {
    const size_t count = log_chunk_count(entry);
    size_t total = 0;
    must(count >= 1 && count <= LOG_MOST_CHUNKS);
    for (size_t i = 0; i < count; i++) {
        must(log_chunk_len(entry, i) > 0);
        total += log_chunk_len(entry, i);
    }
    must(total == entry->size);
    const wattle_bytes part = log_chunk_decode(entry, count - 1, value);
    must(part.data == NULL ||
         (part.data == (const uint8_t *)value.data + 1 && part.len == value.len - 1 &&
          (count - 1) * LOG_CHUNK_BYTES + part.len == entry->size));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    log_epoch epoch;
    if (log_epoch_decode(&epoch, (wattle_bytes){data, size}) == LOG_WELL_FORMED) {
        uint8_t again[LOG_EPOCH_SIZE];
        log_epoch_encode(again, &epoch);
        must(size == sizeof again && memcmp(again, data, size) == 0);
    }
    log_entry entry;
    must(log_entry_decode(&entry, (wattle_bytes){data, size}) != LOG_WELL_FORMED ||
         size == LOG_ENTRY_SIZE);
    if (size >= LOG_ENTRY_SIZE &&
        log_entry_decode(&entry, (wattle_bytes){data, LOG_ENTRY_SIZE}) == LOG_WELL_FORMED) {
        uint8_t again[LOG_ENTRY_SIZE];
        log_entry_encode(again, &entry);
        must(memcmp(again, data, sizeof again) == 0);
        check_chunks(&entry, (wattle_bytes){data + LOG_ENTRY_SIZE, size - LOG_ENTRY_SIZE});
    }
    return 0;
}
