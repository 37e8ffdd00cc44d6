/* The secret that a store keeps:
 *
 *   version (1) | scheme (8 bytes, big-endian) | seed | public key | 16-byte checksum
 *
 * The checksum is SHAKE256 of all that comes before it. Later versions end in the same way, so that
 * they can be told from damage. */
#ifndef WT_API_SECRET_H
#define WT_API_SECRET_H

#include "schemes/hypertree.h"

typedef struct wt_secret {
    uint8_t bytes[WATTLE_MAX_STORED_SECRET_SIZE];
    size_t len;
} wt_secret;

/* A key with a zero seed, if keys of the scheme can be created. */
wattle_status wt_stateful_plan(wt_hypertree *key, wattle_scheme scheme);

void wt_secret_write(wt_secret *secret, const wt_hypertree *key);

/* `wanted` is wattle_state_options.scheme. The caller wipes `key`, after a failure too. */
wattle_status wt_secret_read(wt_hypertree *key, const wt_secret *secret, wattle_scheme wanted);

#endif
