/* One input into two running hashes of one kind, in two lanes. They may stand at different places
 * in their blocks. */
#ifndef WT_HASH_PAIR_H
#define WT_HASH_PAIR_H

#include "hash/sha2.h"
#include "hash/sponge.h"

void wt_sha2_update_pair(wt_sha2 *first, wt_sha2 *second, const uint8_t *input, size_t len);
void wt_sponge_absorb_pair(wt_sponge *first, wt_sponge *second, const uint8_t *input, size_t len);

#endif
