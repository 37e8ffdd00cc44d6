/* The file of a stateful key (docs/state.md). Each such file is a share: the secret, and a range of
 * leaves that it alone may use. A generated key is the share that starts with all of them. */
#ifndef WT_KEYFILE_SHARE_H
#define WT_KEYFILE_SHARE_H

#include "keyfile/envelope.h"

#include <wattle/file_store.h>

enum {
    WT_SHARE_ID_SIZE = 16,
    WT_SHARE_MAX_ANCESTORS = 16,
    WT_SHARE_MAX_PUBLIC = 256,
    WT_SHARE_FIXED_SIZE = 168,
    WT_SHARE_MAX_FILE = WT_ENVELOPE_OVERHEAD + WT_SHARE_FIXED_SIZE + WT_SHARE_MAX_PUBLIC +
                        WATTLE_MAX_SEALED_SECRET_SIZE + WT_SHARE_MAX_ANCESTORS * WT_SHARE_ID_SIZE +
                        WATTLE_MAX_BINDING_SIZE
};

/* Above every share's; the record gives it to leaves that no one may use. */
#define WT_GENERATION_SPENT UINT32_MAX

typedef struct wt_share {
    wattle_scheme scheme;
    uint8_t id[WT_SHARE_ID_SIZE];
    uint32_t generation;
    /* The parent's id first. One for each earlier generation, as far as they fit. */
    uint8_t ancestors[WT_SHARE_MAX_ANCESTORS][WT_SHARE_ID_SIZE];
    bool sealed;
    /* first <= run <= next <= end. The leaves from `run` up to `next` were all reserved for
     * signing; earlier ones may belong to other shares. */
    wattle_count first, run, next, end;
    size_t public_key_len, secret_len;
    uint8_t public_key[WT_SHARE_MAX_PUBLIC];
    uint8_t secret[WATTLE_MAX_SEALED_SECRET_SIZE];
    /* Nonzero if the range has passed to a counter elsewhere; then next = end. */
    size_t binding_len;
    uint8_t binding[WATTLE_MAX_BINDING_SIZE];
} wt_share;

/* Whether the file begins as a share's does, intact or not. */
bool wt_share_is_named(const uint8_t *file, size_t len);

/* WATTLE_ERR_STORE_FOREIGN, WATTLE_ERR_STATE_DAMAGED or WATTLE_ERR_STATE_VERSION. */
wattle_status wt_share_decode(wt_share *share, const uint8_t *file, size_t len);

size_t wt_share_encode(uint8_t file[WT_SHARE_MAX_FILE], const wt_share *share);

/* Turns a copy of a share into its child, with this id. The range is left to the caller. */
void wt_share_descend(wt_share *share, const uint8_t id[WT_SHARE_ID_SIZE]);

/* Whether this is the share itself or one that it was cut from. Where the generation is too early
 * for its id to be kept, any id is taken for an ancestor's. */
bool wt_share_stems_from(const wt_share *share, const uint8_t id[WT_SHARE_ID_SIZE],
                         uint32_t generation);

#endif
