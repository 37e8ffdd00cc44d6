/* Whole messages of any lengths side by side; a lane takes the next one as soon as it is free. The
 * digests, of digest_len bytes each, are written in the order of the messages. */
#ifndef WT_HASH_MANY_H
#define WT_HASH_MANY_H

#include "hash/sha2.h"
#include "hash/sponge.h"

#include <wattle/hash.h>

void wt_sha2_many(uint8_t *digests, size_t digest_len, const wt_sha2_kind *kind,
                  const wattle_bytes *messages, size_t count);

void wt_sponge_many(uint8_t *digests, size_t digest_len, wt_sponge_kind kind,
                    const wattle_bytes *messages, size_t count);

#endif
