/* What a family that signs by attempts gives to api/pool. It also has compute_mu(), and its keys
 * here are prepared. Stateful families need none of this: their hypertree is enough. */
#ifndef WT_SCHEMES_POOLING_H
#define WT_SCHEMES_POOLING_H

#include "hash/keccak.h"
#include "schemes/family.h"

enum { WT_POOL_FRESH_SIZE = 32, WT_POOL_MAX_WAVE = WT_KECCAK_MAX_LANES };

/* Attempts that are worked on side by side: 1 to WT_POOL_MAX_WAVE, each aligned to WT_ALIGNMENT. */
typedef struct wt_wave {
    size_t count;
    uint8_t *entries[WT_POOL_MAX_WAVE];
} wt_wave;

/* A family's pool.c defines it as wt_NAME_pooling. It stands apart from wt_family, so that a
 * program without pools links none of it. */
typedef struct wt_pooling_calls {
    const wt_family *family;
    /* A multiple of WT_ALIGNMENT. */
    size_t (*attempt_size)(wattle_scheme scheme);
    /* Makes the attempts with the numbers from `first`. No number may meet the same fresh bytes
     * twice. */
    void (*make)(const wt_wave *wave, const wt_key *key, const uint8_t fresh[WT_POOL_FRESH_SIZE],
                 uint64_t first);
    /* Judges the attempts in their order, and wipes them all. Returns the place, from 1, of the one
     * that gave the signature; or zero, with nothing written. */
    size_t (*spend)(uint8_t *signature, const wt_wave *wave, const wt_key *key, const uint8_t *mu);
} wt_pooling_calls;

#endif
