/* H_msg, and the FORS key pair that its output chooses (FIPS 205, Algorithm 19, lines 5 to 10). */
#ifndef WT_SCHEMES_SLHDSA_DIGEST_H
#define WT_SCHEMES_SLHDSA_DIGEST_H

#include "schemes/slhdsa/message_hash.h"

/* A leaf of the hypertree, within some layer. */
typedef struct wt_slh_position {
    uint64_t tree;
    uint32_t leaf;
} wt_slh_position;

typedef struct wt_slh_digest {
    uint8_t bytes[WT_SLH_MAX_DIGEST]; /* starting with md, which FORS signs */
    wt_slh_position bottom;
} wt_slh_digest;

/* The message goes into `hash` between these two. `randomizer` is R. */
void wt_slh_digest_begin(wt_slh_hash *hash, const wt_slh_params *params, const uint8_t *randomizer,
                         const uint8_t *public_key);
void wt_slh_digest_finish(wt_slh_digest *digest, wt_slh_hash *hash, const wt_slh_params *params,
                          const uint8_t *randomizer, const uint8_t *public_key);

void wt_slh_digest_message(wt_slh_digest *digest, const wt_slh_params *params,
                           const uint8_t *randomizer, const uint8_t *public_key,
                           const wt_slh_message *message);

/* The leaf of the next layer that signs the tree of `below`. */
WT_INLINE wt_slh_position wt_slh_above(const wt_slh_params *params, wt_slh_position below) {
    return (wt_slh_position){below.tree >> params->height,
                             (uint32_t)below.tree & ((1U << params->height) - 1)};
}

WT_INLINE wt_merkle_tree wt_slh_tree(const wt_merkle_key *key, unsigned layer, uint64_t index) {
    return (wt_merkle_tree){.key = key, .layer = layer, .index = index};
}

WT_INLINE wt_merkle_tree wt_slh_fors(const wt_merkle_key *key, wt_slh_position bottom) {
    return (wt_merkle_tree){
        .key = key, .index = bottom.tree, .fors = true, .key_pair = bottom.leaf};
}

#endif
