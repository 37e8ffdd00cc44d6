/* The formats of a stateful key's files (docs/formats/state.md): its shares, and their record. */
#ifndef WT_KEYFILE_STATE_H
#define WT_KEYFILE_STATE_H

#include "base/compiler.h"

#include <wattle/file_store.h>

/* The frame around each of Wattle's own formats: a 16-byte name, a 4-byte version, the body, and
 * SHA3-256 of all that. The checksum finds accidents; it stops no one who can write the file. */
enum {
    WT_ENVELOPE_NAME = 16,
    WT_ENVELOPE_HEAD = WT_ENVELOPE_NAME + 4,
    WT_ENVELOPE_CHECKSUM = 32,
    WT_ENVELOPE_OVERHEAD = WT_ENVELOPE_HEAD + WT_ENVELOPE_CHECKSUM
};

typedef struct wt_format {
    char name[WT_ENVELOPE_NAME + 1];
    uint32_t version;
} wt_format;

typedef enum wt_envelope_verdict {
    WT_ENVELOPE_INTACT,
    WT_ENVELOPE_FOREIGN,
    WT_ENVELOPE_DAMAGED,
    WT_ENVELOPE_NEWER
} wt_envelope_verdict;

bool wt_envelope_is_named(const wt_format *format, const uint8_t *file, size_t len);
wt_envelope_verdict wt_envelope_check(const wt_format *format, const uint8_t *file, size_t len);

/* Frames the body at file + WT_ENVELOPE_HEAD. Returns the length of the whole. */
size_t wt_envelope_close(uint8_t *file, const wt_format *format, size_t body_len);

/* The file of a stateful key. Each such file is a share: the secret, and a range of
 * leaves that it alone may use. A generated key is the share that starts with all of them. */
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

/* What one machine knows of a key's leaves: ranges that are spent, and ranges that
 * belong to a share. It is kept apart from the key file, so that it outlives a restored backup. */
enum {
    WT_RECORD_NAME_SIZE = 32,
    WT_RECORD_FIXED_SIZE = WT_RECORD_NAME_SIZE + 4, /* then the number of ranges */
    WT_RECORD_RANGE_SIZE = 84,
    WT_RECORD_MAX_RANGES = 65536,
    WT_RECORD_EMPTY_FILE = WT_ENVELOPE_OVERHEAD + WT_RECORD_FIXED_SIZE,
    WT_RECORD_MAX_FILE = WT_RECORD_EMPTY_FILE + WT_RECORD_MAX_RANGES * WT_RECORD_RANGE_SIZE
};

/* Edited in place, in the bytes of its file. The caller leaves space for more ranges. */
typedef struct wt_record {
    uint8_t *file;
    size_t count;
    /* Whether the generated key file was made or adopted here. Shares have ranges to show that. */
    bool knows_generated;
} wt_record;

/* The same for all shares of a key. */
void wt_record_name(uint8_t name[WT_RECORD_NAME_SIZE], const wt_share *share);

/* Starts from the `len` bytes at record->file, or from nothing if `len` is zero. Fails with
 * WATTLE_ERR_RECORD_DAMAGED or WATTLE_ERR_RECORD_VERSION. */
wattle_status wt_record_decode(wt_record *record, size_t len,
                               const uint8_t name[WT_RECORD_NAME_SIZE]);

/* Returns the length of the file. */
size_t wt_record_encode(wt_record *record);

/* The share's next leaf that lies past all that it may not use; at most its end. */
wattle_count wt_record_next(const wt_record *record, const wt_share *share);

/* Whether the share was made, adopted or used under this record, or can have no leaf left. */
bool wt_record_knows(const wt_record *record, const wt_share *share);

/* Notes whose range this is and what it has spent, in at most two more ranges. */
void wt_record_add(wt_record *record, const wt_share *share);

#endif
