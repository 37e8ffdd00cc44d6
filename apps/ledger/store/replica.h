/* What the folder of a node holds beyond a ledger: the log in etcd that it follows, how far it has
 * read, the entries that it refused, and what it knows of etcd's history. Each call needs a
 * transaction of the store. */
#ifndef LEDGER_REPLICA_H
#define LEDGER_REPLICA_H

#include "ledger/store/store.h"

#include <string.h>

enum { REPLICA_NAME_SIZE = 65, REPLICA_TROUBLE_SIZE = 1024 };

typedef struct replica_place {
    uint64_t entries;       /* those read so far, which is the number of the next */
    uint64_t blocks;        /* the valid ones among them, which is the height of the next */
    ledger_hash last_entry; /* the hash of its value */
} replica_place;

typedef struct replica {
    char log[REPLICA_NAME_SIZE]; /* empty if the folder follows none */
    replica_place place;
    uint64_t refused_entries;
    char trouble[REPLICA_TROUBLE_SIZE]; /* what keeps the node from working, if anything */
} replica;

bool replica_read(ledger_store *store, replica *found);

bool replica_join(ledger_store *store, const char *log);

/* Also forgets etcd's history, which accepts whatever the next log has. */
bool replica_leave(ledger_store *store);

/* Goes back to the log's start, from where the folder's blocks are compared with the log's. */
bool replica_rewind(ledger_store *store);

/* How far etcd had got when the node last stored anything. */
typedef struct replica_history {
    uint64_t cluster; /* zero if the node has not met etcd yet, and then so is all else */
    uint64_t epoch;   /* the log's; zero while etcd is too full to take one */
    uint64_t term, raft_index, revision;
    bool accepts_any;                 /* an operator has said so, and it has met none since */
    char doubt[REPLICA_TROUBLE_SIZE]; /* the sign of another history that stopped the node */
} replica_history;

bool replica_read_history(ledger_store *store, replica_history *history);

/* One without a cluster and without a doubt reads back as `accepts_any`. */
bool replica_write_history(ledger_store *store, const replica_history *history);

bool replica_advance(ledger_store *store, const replica_place *place);
bool replica_note_trouble(ledger_store *store, const char *trouble);

/* `block` is the hash that the entry states. */
bool replica_note_refusal(ledger_store *store, uint64_t entry, const ledger_hash *block,
                          const char *reason);

/* With a NULL `block`, any entry for that reason. */
bool replica_has_refused(ledger_store *store, bool *refused, const ledger_hash *block,
                         const char *reason);

/* Fails if the folder follows a log, where a block from anywhere else would be a fork. */
bool replica_allows_local_block(ledger_store *store);

/* How `trouble` begins when it outlasts the node, because only an operator can end it. */
#define REPLICA_STOPPED "the node stopped"

static inline bool replica_has_stopped(const replica *folder) {
    return strncmp(folder->trouble, REPLICA_STOPPED, strlen(REPLICA_STOPPED)) == 0;
}

/* Takes the folder for this process's node, until the process ends. */
bool replica_lock(const char *folder);

/* For other processes than the node, which would lose its lock by asking. */
bool replica_is_locked(const char *folder);

#endif
