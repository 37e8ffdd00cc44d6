/* What a node prints as it goes: a line of text, or of JSON, for each event. A lost reader does not
 * stop the node. */
#ifndef LEDGER_NODE_EVENTS_H
#define LEDGER_NODE_EVENTS_H

#include "ledger/node/node.h"

typedef struct block_costs {
    bool proposed;        /* and known to have won, so that it was not read back */
    uint64_t check_ns;    /* building it, or validating it */
    uint64_t transfer_ns; /* to etcd, or from it */
    uint64_t store_ns;
} block_costs;

void tell_ready(const node *self);

/* Once the block is stored. */
void tell_block(const node *self, const ledger_block *block, const block_costs *costs);

/* The verdict matters only if it names a transaction. */
void tell_refused(const node *self, uint64_t entry, const char *reason, const char *detail,
                  const ledger_verdict *verdict);

void tell_dropped(const node *self, const ledger_verdict *verdict);
void tell_stopped(const node *self);

#endif
