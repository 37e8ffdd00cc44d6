/* All that needs the secret seed: leaves, subtrees and one-time signatures. Neither time nor
 * addresses depend on the seed. Outputs are public, but the caller declassifies them. */
#ifndef WT_MERKLE_SIGN_H
#define WT_MERKLE_SIGN_H

#include "merkle/key.h"

/* The leaf nodes `first` to `first + count - 1`. Each costs least when count is a multiple of 16,
 * and a single one still spreads its chains over the lanes. */
void wt_merkle_leaves(uint8_t *leaves, const wt_merkle_tree *tree, uint32_t first, size_t count);

/* The nodes `first` to `first + count - 1` at `height` (1 or more), from their 2 * count children.
 * `parents` may equal `children`. Needs no secret seed. */
void wt_merkle_parents(uint8_t *parents, const uint8_t *children, const wt_merkle_tree *tree,
                       unsigned height, uint32_t first, size_t count);

/* The 2^height leaves from `first`, a multiple of that number. Any output may be NULL. */
typedef struct wt_merkle_subtree {
    const wt_merkle_tree *tree;
    uint32_t first;
    unsigned height;
    uint8_t *root;
    uint8_t *path;      /* `height` nodes, lowest first: the authentication path of `path_leaf` */
    uint32_t path_leaf; /* counted in the whole tree, and within this subtree */
    uint8_t *row;       /* all 2^(height - row_height) nodes at `row_height` */
    unsigned row_height;
} wt_merkle_subtree;

/* Memory use does not grow with the height. Small subtrees of equal height share lanes, so pass all
 * layers of a hypertree in one call. */
void wt_merkle_build(const wt_merkle_subtree *subtrees, size_t count);

typedef struct wt_merkle_signing {
    const wt_merkle_tree *tree;
    uint32_t leaf;
    const uint8_t *digest; /* n bytes, without the checksum; public, since it decides the time */
    uint8_t *signature;    /* key->chains values */
} wt_merkle_signing;

/* RFC 8554 Algorithm 3 (its y), RFC 8391 Algorithm 5, FIPS 205 Algorithm 7. */
void wt_merkle_sign(const wt_merkle_signing *jobs, size_t count);

/* FIPS 205 Algorithm 16, with k = `trees` and a = `height`: trees * (height + 1) values, and the
 * n-byte public key that Algorithm 17 would give. `tree->fors` is set. `digest` is md, and public.
 */
void wt_fors_sign(uint8_t *signature, uint8_t *public_key, const wt_merkle_tree *tree,
                  const uint8_t *digest, unsigned trees, unsigned height);

#endif
