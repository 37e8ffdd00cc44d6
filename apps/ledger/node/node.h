/* A node: a ledger's folder that follows a log, and appends its own queue to it. */
#ifndef LEDGER_NODE_NODE_H
#define LEDGER_NODE_NODE_H

#include "ledger/node/log.h"
#include "ledger/store/queue.h"

#include <signal.h>

typedef struct node_settings {
    const char *folder;
    const char *log; /* NULL for the folder's own, or else the default */
    etcd_options etcd;
    uint64_t most_transactions;
    uint64_t kept_entries; /* zero for all */
    uint64_t poll_ms;
    unsigned threads;
    bool once;
    bool accepts_history; /* with `once`; and it leaves the queue alone */
    bool json;
} node_settings;

/* Start with {.settings = SETTINGS}. It must stay in place. Its functions fail as the log's do,
 * and hold no lock on the ledger while they wait for etcd. */
typedef struct node {
    const node_settings *settings;
    ledger_store store;
    block_log log;
    replica_place place;
    replica_history history;
    uint64_t next_check_ns; /* of the history, if nothing calls for one before */
    ledger_validator validator;
    ledger_list bytes;
    ledger_block block;
    queue_proposal proposal;
    bool disputed; /* the log has blocks in place of those that only this folder holds */
    bool refused;  /* set along with a failure that is a verdict: the exit status is 1 */
    uint64_t lost_races;
    uint64_t paused_until_ns; /* it proposes nothing before then */
} node;

/* Set by a signal. */
extern volatile sig_atomic_t node_stopping;

/* Whether the folder has blocks that it has not yet found in the log, as when it has just joined.
 */
static inline bool node_is_ahead(const node *self) {
    return self->place.blocks <= store_state(&self->store)->head.height;
}

/* join.c. Opens the folder, or makes it from the log's first block, and ties it to the log. */
bool node_join(node *self);
bool node_leave(node *self);

/* history.c. Makes sure that etcd still has the history that the node knew, and so that all that it
 * has read or written until now was part of it. With `patient` it may wait a few seconds. */
bool node_check_history(node *self, bool patient);

/* Stops the node until an operator accepts etcd's history, and returns false. `data_lost` says that
 * the sign proves the log's epoch over, which stops the other nodes too. */
__attribute__((format(printf, 3, 4))) bool node_stop(node *self, bool data_lost, const char *sign,
                                                     ...);

/* Reports the sign that stopped the node, and returns false. */
bool node_report_stop(const node *self);

/* follow.c. Reads the log to its end. */
bool node_follow(node *self);

/* Commits the store's open transaction, with the place moved past an entry of this value. */
bool node_pass_entry(node *self, wattle_bytes value, bool is_block);

/* Reports an entry of a later version, or one whose chunks were pruned, and returns false. */
bool node_cannot_judge(const node *self, log_reading reading);

/* propose.c. At the log's end, tries to append one block. `idle` says that nothing is left. */
bool node_propose(node *self, bool *idle);

/* run.c. Until a signal, a failure that lasts, or with `once` an empty queue. */
bool node_run(node *self);
void node_close(node *self);

#endif
