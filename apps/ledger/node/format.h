/* The keys and values of a log in etcd. docs/formats/ledger.md specifies them, and none may change.
 */
#ifndef LEDGER_NODE_FORMAT_H
#define LEDGER_NODE_FORMAT_H

#include "ledger/chain/format.h"

enum {
    LOG_VERSION = 1,
    LOG_MOST_NAME_BYTES = 64,
    LOG_LABEL_SIZE = 12,
    LOG_ENTRY_SIZE = 1 + LOG_LABEL_SIZE + 8 + LEDGER_HASH_SIZE + 4,
    LOG_EPOCH_SIZE = 1 + LOG_LABEL_SIZE + 1 + 8 + 8,
    /* Of a block in one chunk, which with its version makes 1 MiB. */
    LOG_CHUNK_BYTES = (1 << 20) - 1,
    LOG_MOST_CHUNKS = (LEDGER_MOST_BLOCK_BYTES + LOG_CHUNK_BYTES - 1) / LOG_CHUNK_BYTES,
    LOG_KEY_SIZE = 200
};

/* The small value that commits a block. */
typedef struct log_entry {
    uint64_t height;
    ledger_hash block;
    size_t size;
} log_entry;

typedef enum log_reading { LOG_WELL_FORMED, LOG_MALFORMED, LOG_LATER_VERSION } log_reading;

/* Of at least LEDGER_HEADER_SIZE bytes. */
log_entry log_entry_for(uint64_t height, wattle_bytes block);

void log_entry_encode(uint8_t bytes[LOG_ENTRY_SIZE], const log_entry *entry);

/* The entry is all zero unless it is well formed. */
log_reading log_entry_decode(log_entry *entry, wattle_bytes value);

size_t log_chunk_count(const log_entry *entry);
size_t log_chunk_len(const log_entry *entry, size_t index);

/* The chunk's part of the block; no data if the value is not of the right version and length. */
wattle_bytes log_chunk_decode(const log_entry *entry, size_t index, wattle_bytes value);

/* Which history of etcd the log's nodes have agreed on. A restore ends an epoch, and an operator
 * begins the next. */
typedef struct log_epoch {
    bool halted; /* a node has found that etcd lost data */
    uint64_t cluster;
    uint64_t id; /* random, and not zero */
} log_epoch;

void log_epoch_encode(uint8_t bytes[LOG_EPOCH_SIZE], const log_epoch *epoch);

/* The epoch is all zero unless it is well formed. */
log_reading log_epoch_decode(log_epoch *epoch, wattle_bytes value);

bool log_name_is_valid(const char *name);

typedef struct log_key {
    char text[LOG_KEY_SIZE];
} log_key;

/* `part` is "entries" or "chunks". This begins all of the keys of that part and number. */
log_key log_key_of(const char *name, const char *part, uint64_t number);
log_key log_chunk_key(const char *name, uint64_t number, const ledger_hash *block, size_t index);
log_key log_race_key(const char *name);
log_key log_epoch_key(const char *name);

#endif
