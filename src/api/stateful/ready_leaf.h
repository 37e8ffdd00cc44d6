/* A leaf with all the work done that needs no message, as an entry of a pool. */
#ifndef WT_API_READY_LEAF_H
#define WT_API_READY_LEAF_H

#include "api/stateful/signer.h"

/* A multiple of WT_ALIGNMENT, to which an entry is aligned. */
size_t wt_ready_leaf_size(const wt_hypertree *key);

/* Takes one of the signer's leaves, unless it fails. */
wattle_status wt_ready_leaf_make(void *entry, wt_signer *signer, const wt_randomness *randomness);

/* Only once for an entry. Its table of chains is left for the next entry to overwrite: wiping it
 * would take several times as long as the signature, and the open key can derive it anyway. */
void wt_ready_leaf_sign(uint8_t *signature, const void *entry, const wt_hypertree *key,
                        const wt_message *message);

/* Starts fetching what signing reads first. */
void wt_ready_leaf_prefetch(const void *entry);

#endif
