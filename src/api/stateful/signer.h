/* The part of an opened stateful key that changes: the leaves that it holds, and its trees. A lock
 * guards both; hashing the message and the one-time signature happen outside it. */
#ifndef WT_API_SIGNER_H
#define WT_API_SIGNER_H

#include "api/stateful/forest.h"
#include "schemes/message.h"

#include <stdatomic.h>

enum { WT_MAX_HELD_RANGES = 8 };

typedef struct wt_range {
    wattle_count first;
    uint64_t count;
} wt_range;

typedef struct wt_signer {
    atomic_uint lock; /* zero, or a mark of the holder's process */
    uint64_t epoch;   /* of the process that the held leaves belong to */
    wattle_store store;
    wattle_state_options options;
    size_t range_count;
    wt_range ranges[WT_MAX_HELD_RANGES]; /* rising, and none is empty */
    wattle_count frontier;               /* just above every leaf that the store has given */
    wt_forest forest;
} wt_signer;

/* Saves the cache, and closes the store. */
void wt_signer_close(wt_signer *signer);

/* A signature that has its leaf and waits for the message, which goes into `hash`. */
typedef struct wt_draft {
    wt_tree_hash hash; /* first, so that a draft is also a family's stream */
    wt_tree tree;
    uint32_t leaf;
    uint64_t epoch;
} wt_draft;

/* Spends a leaf, unless it fails, and writes all of the signature but the lowest chains. */
wattle_status wt_draft_begin(wt_draft *draft, uint8_t *signature, wt_signer *signer,
                             const wt_randomness *randomness);

/* Completes that signature, and wipes the draft. */
wattle_status wt_draft_finish(wt_draft *draft, uint8_t *signature, const wt_signer *signer);

#endif
