/* Several hashes of one kind side by side, in the lanes of the back end. */
#ifndef WT_HASH_MANY_H
#define WT_HASH_MANY_H

#include "hash/sha2.h"
#include "hash/sponge.h"

#include <wattle/hash.h>

/* The kernel for several streams on the current back end. */
const wt_sha2_lanes *wt_sha2_lanes_for(const wt_sha2_kind *kind);

/* Whole messages of any lengths side by side; a lane takes the next one as soon as it is free. The
 * digests, of digest_len bytes each, are written in the order of the messages. */

void wt_sha2_many(uint8_t *digests, size_t digest_len, const wt_sha2_kind *kind,
                  const wattle_bytes *messages, size_t count);

void wt_sponge_many(uint8_t *digests, size_t digest_len, wt_sponge_kind kind,
                    const wattle_bytes *messages, size_t count);

/* One input into two running hashes of one kind, in two lanes. They may stand at different places
 * in their blocks. */
void wt_sha2_update_pair(wt_sha2 *first, wt_sha2 *second, const uint8_t *input, size_t len);
void wt_sponge_absorb_pair(wt_sponge *first, wt_sponge *second, const uint8_t *input, size_t len);

#endif
