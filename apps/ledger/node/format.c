#include "ledger/node/format.h"

#include <inttypes.h>
#include <stdio.h>

#define LOG_KEY "/wattle/v1/ledgers/%.64s/"

/* These tell a value of a later version, which no node may judge, from stray bytes. */
static const char entry_label[LOG_LABEL_SIZE + 1] = "wattle-entry";
static const char epoch_label[LOG_LABEL_SIZE + 1] = "wattle-epoch";

static uint8_t *put_label(uint8_t *at, const char *label) {
    return ledger_put_bytes(ledger_put_number(at, LOG_VERSION, 1), label, LOG_LABEL_SIZE);
}

static log_reading take_label(ledger_reader *from, const char *label) {
    const uint64_t version = ledger_take_number(from, 1);
    const uint8_t *found = ledger_take_bytes(from, LOG_LABEL_SIZE);
    if (found == NULL || version == 0 || memcmp(found, label, LOG_LABEL_SIZE) != 0) {
        return LOG_MALFORMED;
    }
    return version > LOG_VERSION ? LOG_LATER_VERSION : LOG_WELL_FORMED;
}

log_entry log_entry_for(uint64_t height, wattle_bytes block) {
    return (log_entry){height, ledger_hash_of(block.data, LEDGER_HEADER_SIZE), block.len};
}

void log_entry_encode(uint8_t bytes[LOG_ENTRY_SIZE], const log_entry *entry) {
    uint8_t *at = put_label(bytes, entry_label);
    at = ledger_put_hash(ledger_put_number(at, entry->height, 8), &entry->block);
    ledger_put_number(at, entry->size, 4);
}

log_reading log_entry_decode(log_entry *entry, wattle_bytes value) {
    *entry = (log_entry){0};
    ledger_reader from = ledger_reader_of(value);
    const log_reading reading = take_label(&from, entry_label);
    if (reading != LOG_WELL_FORMED) {
        return reading;
    }
    const uint64_t height = ledger_take_number(&from, 8);
    const ledger_hash block = ledger_take_hash(&from);
    const uint64_t size = ledger_take_number(&from, 4);
    if (value.len != LOG_ENTRY_SIZE || size < LEDGER_HEADER_SIZE ||
        size > LEDGER_MOST_BLOCK_BYTES) {
        return LOG_MALFORMED;
    }
    *entry = (log_entry){height, block, (size_t)size};
    return LOG_WELL_FORMED;
}

size_t log_chunk_count(const log_entry *entry) {
    return (entry->size + LOG_CHUNK_BYTES - 1) / LOG_CHUNK_BYTES;
}

size_t log_chunk_len(const log_entry *entry, size_t index) {
    const size_t left = entry->size - index * LOG_CHUNK_BYTES;
    return left < LOG_CHUNK_BYTES ? left : LOG_CHUNK_BYTES;
}

wattle_bytes log_chunk_decode(const log_entry *entry, size_t index, wattle_bytes value) {
    ledger_reader from = ledger_reader_of(value);
    return ledger_take_number(&from, 1) == LOG_VERSION && from.left == log_chunk_len(entry, index)
               ? (wattle_bytes){from.next, from.left}
               : (wattle_bytes){0};
}

void log_epoch_encode(uint8_t bytes[LOG_EPOCH_SIZE], const log_epoch *epoch) {
    uint8_t *at = ledger_put_number(put_label(bytes, epoch_label), epoch->halted, 1);
    ledger_put_number(ledger_put_number(at, epoch->cluster, 8), epoch->id, 8);
}

log_reading log_epoch_decode(log_epoch *epoch, wattle_bytes value) {
    *epoch = (log_epoch){0};
    ledger_reader from = ledger_reader_of(value);
    const log_reading reading = take_label(&from, epoch_label);
    if (reading != LOG_WELL_FORMED) {
        return reading;
    }
    const uint64_t halted = ledger_take_number(&from, 1);
    const uint64_t cluster = ledger_take_number(&from, 8);
    const uint64_t id = ledger_take_number(&from, 8);
    if (value.len != LOG_EPOCH_SIZE || halted > 1 || id == 0) {
        return LOG_MALFORMED;
    }
    *epoch = (log_epoch){halted == 1, cluster, id};
    return LOG_WELL_FORMED;
}

bool log_name_is_valid(const char *name) {
    const size_t len = strlen(name);
    return len > 0 && len <= LOG_MOST_NAME_BYTES &&
           strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-") == len;
}

log_key log_key_of(const char *name, const char *part, uint64_t number) {
    log_key key;
    (void)snprintf(key.text, sizeof key.text, LOG_KEY "%.7s/%016" PRIx64, name, part, number);
    return key;
}

log_key log_chunk_key(const char *name, uint64_t number, const ledger_hash *block, size_t index) {
    const ledger_hex hash = ledger_hex_of(block);
    log_key key;
    (void)snprintf(key.text, sizeof key.text, LOG_KEY "chunks/%016" PRIx64 "/%.64s/%02x", name,
                   number, hash.digits, (unsigned)index);
    return key;
}

log_key log_race_key(const char *name) {
    log_key key;
    (void)snprintf(key.text, sizeof key.text, LOG_KEY "race", name);
    return key;
}

log_key log_epoch_key(const char *name) {
    log_key key;
    (void)snprintf(key.text, sizeof key.text, "/wattle/v1/epochs/%.64s", name);
    return key;
}
