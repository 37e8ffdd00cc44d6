/* A one-time key with every value of every chain written out, so that signing is only copying. The
 * table is as secret as that key. */
#ifndef WT_MERKLE_TABLE_H
#define WT_MERKLE_TABLE_H

#include "merkle/key.h"

/* Chain after chain, each from its secret to its end. */
WT_INLINE size_t wt_merkle_table_size(unsigned n, unsigned width) {
    return ((size_t)wt_merkle_chain_count(n, width) << width) * n;
}

void wt_merkle_table_make(uint8_t *table, const wt_merkle_tree *tree, uint32_t leaf);

/* What wt_merkle_sign() gives. The digest is public, since it chooses addresses. */
void wt_merkle_table_sign(uint8_t *signature, const uint8_t *table, const uint8_t *digest,
                          unsigned n, unsigned width);

/* The same for n = 32 and a width of 4, the usual case. */
void wt_merkle_table_sign_avx2(uint8_t *signature, const uint8_t *table, const uint8_t *digest);

#endif
