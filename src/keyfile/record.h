/* What one machine knows of a key's leaves (docs/state.md): ranges that are spent, and ranges that
 * belong to a share. It is kept apart from the key file, so that it outlives a restored backup. */
#ifndef WT_KEYFILE_RECORD_H
#define WT_KEYFILE_RECORD_H

#include "keyfile/share.h"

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
