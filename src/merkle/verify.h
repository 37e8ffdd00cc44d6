/* From signatures up to roots. All inputs are public, and any bytes are safe. */
#ifndef WT_MERKLE_VERIFY_H
#define WT_MERKLE_VERIFY_H

#include "merkle/key.h"

typedef struct wt_merkle_claim {
    const wt_merkle_tree *tree;
    uint32_t leaf;
    const uint8_t *digest;    /* n bytes, without the checksum */
    const uint8_t *signature; /* key->chains values */
    const uint8_t *path;      /* `height` nodes, lowest first */
    unsigned height;
    uint8_t *node; /* n bytes of output; may equal this claim's `digest` */
} wt_merkle_claim;

/* Sets each `node` to the leaf node that the one-time signature stands for. Ignores the path. */
void wt_merkle_recover(const wt_merkle_claim *claims, size_t count);

/* Takes each `node` from the leaf up its path. Ignores the digest and the signature. */
void wt_merkle_climb(const wt_merkle_claim *claims, size_t count);

/* Both: RFC 8554 Algorithm 6a from Q, RFC 8391 Algorithm 13, FIPS 205 Algorithm 11. */
WT_INLINE void wt_merkle_roots(const wt_merkle_claim *claims, size_t count) {
    wt_merkle_recover(claims, count);
    wt_merkle_climb(claims, count);
}

/* FIPS 205 Algorithm 17, with k = `trees`: sets each `node` to the FORS public key. A claim's tree
 * has `fors` set, its digest is md and its height is a. Ignores the leaf and the path. */
void wt_fors_roots(const wt_merkle_claim *claims, size_t count, unsigned trees);

#endif
