/* The leaves of the valid signatures that one `verify` has met. Two different signatures from one
 * leaf show that the key's state was copied or restored, and let others forge with that leaf. */
#ifndef WATTLE_SEEN_LEAVES_H
#define WATTLE_SEEN_LEAVES_H

#include "wattle/keyring.h"

/* A stream of lines may never end, so only the latest so many are remembered. */
enum { MAX_SEEN_LEAVES = 1 << 20 };

/* Where a signature was met. */
typedef struct sighting {
    const char *file; /* it must outlive the memory */
    uint64_t line;    /* or zero for the whole file */
} sighting;

/* Start with it zeroed. */
typedef struct seen_leaves {
    struct seen_leaf *ring;
    uint64_t count;
    void *tree;
} seen_leaves;

/* Sets `*rival` to where a different signature had this leaf, or else to NULL. */
bool seen_leaves_add(seen_leaves *seen, const sighting **rival, const trusted_key *key,
                     const wattle_count *leaf, const buffer *signature, sighting where);

void seen_leaves_free(seen_leaves *seen);

#endif
