/* The hash of an LMS or XMSS parameter set as one stream, for messages and derived seeds. */
#ifndef WT_SCHEMES_TREE_HASH_H
#define WT_SCHEMES_TREE_HASH_H

#include "hash/sha2.h"
#include "hash/sponge.h"
#include "merkle/merkle.h"

typedef struct wt_tree_hash {
    union {
        wt_sha2 sha2;
        wt_sponge sponge;
    } as;
    bool is_sha2;
    unsigned n;
} wt_tree_hash;

void wt_tree_hash_begin(wt_tree_hash *hash, wt_merkle_hash kind, unsigned n);

/* The same for an n of at most 32, without linking SHA-512. */
void wt_tree_hash_begin_narrow(wt_tree_hash *hash, wt_merkle_hash kind, unsigned n);

void wt_tree_hash_update(wt_tree_hash *hash, const void *input, size_t len);

/* The same, as wt_family.stream_update. */
void wt_tree_hash_stream(void *hash, const uint8_t *piece, size_t len);

/* Writes n bytes, and wipes the state. */
void wt_tree_hash_finish(wt_tree_hash *hash, uint8_t *digest);

#endif
