/* Hawk's uses of SHAKE256. */
#ifndef WT_SCHEMES_HAWK_HASHES_H
#define WT_SCHEMES_HAWK_HASHES_H

#include "hash/sponge.h"
#include "schemes/hawk/params.h"
#include "schemes/message.h"

WT_INLINE void wt_hawk_hash_key(uint8_t *key_hash, const wt_hawk_params *params,
                                const uint8_t *public_key) {
    wt_sponge_hash(key_hash, params->key_hash_size, WT_SHAKE256, public_key,
                   params->public_key_size);
}

/* A sponge that has absorbed the whole message. */
WT_INLINE void wt_hawk_absorb_message(wt_sponge *sponge, const wt_message *message) {
    wt_sponge_begin(sponge, WT_SHAKE256);
    wt_sponge_absorb(sponge, message->body, message->body_len);
}

/* M, from such a sponge. */
WT_INLINE void wt_hawk_finish_digest(uint8_t digest[WT_HAWK_DIGEST], wt_sponge *sponge,
                                     const wt_hawk_params *params, const uint8_t *key_hash) {
    wt_sponge_absorb(sponge, key_hash, params->key_hash_size);
    wt_sponge_squeeze(sponge, digest, WT_HAWK_DIGEST);
}

/* h0, then h1: 2n bits. */
WT_INLINE void wt_hawk_hash_target(uint8_t *h, const wt_hawk_params *params,
                                   const uint8_t digest[WT_HAWK_DIGEST], const uint8_t *salt) {
    WT_ALIGNED wt_sponge sponge;
    wt_sponge_begin(&sponge, WT_SHAKE256);
    wt_sponge_absorb(&sponge, digest, WT_HAWK_DIGEST);
    wt_sponge_absorb(&sponge, salt, params->seed_size);
    wt_sponge_squeeze(&sponge, h, wt_hawk_degree(params) / 4);
}

#endif
