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
    log_epoch epoch;       /* as it was last checked; zero if etcd has none */
    uint64_t pruned_below; /* no entry before this one has chunks */
    /* The entry before the place of the last log_read(). */
    int64_t previous_revision;
    size_t previous_len;
    uint8_t previous[LOG_ENTRY_SIZE]; /* if it fits */
} block_log;

/* True for ETCD_OK, and sets `failure`. */
bool log_check_etcd(block_log *log, etcd_outcome outcome);

/* Some of the entries after a place. Free the reply even after a failure. */
typedef struct log_page {
    etcd_reply reply;
    const etcd_item *entries;
    size_t count;
    bool is_full;
    /* "gone" or "now another" if the log does not have the entry that was read last; else NULL. */
    const char *lost;
} log_page;

/* Fails for good if the log has a gap. etcd counts a whole range, whatever the limit, so one that
 * is not `open_ended` stops after a page's numbers. Only an open-ended page shows the log's end. */
bool log_read(block_log *log, log_page *page, const replica_place *place, bool open_ended);

typedef enum log_fetched { LOG_WHOLE, LOG_INCOMPLETE, LOG_PRUNED } log_fetched;

/* Replaces the contents of a list of bytes with the block of the entry `number`. Chunks that were
 * written after the entry's `revision` do not count, so that all readers find the same. */
bool log_fetch(block_log *log, log_fetched *found, ledger_list *block, uint64_t number,
               const log_entry *entry, int64_t revision);

typedef struct log_appended {
    bool won;
    bool raced; /* another node has tried to append since the last win */
} log_appended;

/* Makes the block the entry after `place`, unless there is one, or the entry before it is not as
 * log_read() found it at that place, or the epoch has ended. After a failure, and even after a
 * loss, only reading that entry tells whose it is. */
bool log_append(block_log *log, log_appended *result, const replica_place *place,
                const log_entry *entry, wattle_bytes block);

/* For an entry that exists: removes the chunks under its number that it does not name. */
bool log_sweep(block_log *log, uint64_t number, const log_entry *entry);

/* Removes the chunks of the entries before `number`. */
bool log_prune(block_log *log, uint64_t number);

#endif
