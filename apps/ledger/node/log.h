/* A log of blocks in etcd, which knows nothing of their validity. Entries are numbered from 0, and
 * each is written once. No call reads etcd's history, so compaction is harmless at any time. */
#ifndef LEDGER_NODE_LOG_H
#define LEDGER_NODE_LOG_H

#include "etcd/client.h"
#include "ledger/node/format.h"
#include "ledger/store/replica.h"

/* A call that fails has either reported why, which is final, or set `failure`: then etcd_error()
 * has the cause, and the work can be tried again. */
typedef struct block_log {
    etcd_client *etcd;
    char name[LOG_MOST_NAME_BYTES + 1];
    etcd_outcome failure;
    ledger_list chunk;
} block_log;

/* Some of the entries after a place. Free the reply even after a failure. */
typedef struct log_page {
    etcd_reply reply;
    const etcd_item *entries;
    size_t count;
} log_page;

/* Fails for good unless the log still has what was read up to that place, and has no gap. */
bool log_read(block_log *log, log_page *page, const replica_place *place);

typedef enum log_fetched { LOG_WHOLE, LOG_INCOMPLETE, LOG_PRUNED } log_fetched;

/* Replaces the contents of a list of bytes with the block of the entry `number`. Chunks that were
 * written after the entry's `revision` do not count, so that all readers find the same. */
bool log_fetch(block_log *log, log_fetched *found, ledger_list *block, uint64_t number,
               const log_entry *entry, int64_t revision);

typedef struct log_appended {
    bool won;
    bool raced; /* another node has tried to append since the last win */
} log_appended;

/* Makes the block the entry after `place`, unless there is one. After a failure, and even after a
 * loss, only reading that entry tells whose it is. */
bool log_append(block_log *log, log_appended *result, const replica_place *place,
                const log_entry *entry, wattle_bytes block);

/* For an entry that exists: removes the chunks under its number that it does not name. */
bool log_sweep(block_log *log, uint64_t number, const log_entry *entry);

/* Removes the chunks of the entries before `number`. */
bool log_prune(block_log *log, uint64_t number);

#endif
