/* What the parts of the file store share. A call that fails over a file has reported why. */
#ifndef WT_HOST_STORE_H
#define WT_HOST_STORE_H

#include "host/files.h"
#include "keyfile/record.h"

/* One key file. Nothing stays open or locked between calls, so a forked child inherits nothing. */
typedef struct wt_store {
    wattle_file_store_options options;
    char path[WT_PATH_SIZE];
    char record_directory[WT_PATH_SIZE]; /* empty if there is no home directory */
    /* Which share the file held when it was first read, and how far this store has taken it. */
    bool known;
    uint8_t id[WT_SHARE_ID_SIZE];
    uint8_t name[WT_RECORD_NAME_SIZE];
    wattle_count reached;
    /* While set, failures are reported as warnings: the caller goes on without the record. */
    bool lenient;
} wt_store;

/* ---- store_key.c ---- */

wattle_status wt_store_init(wt_store *store, const char *path,
                            const wattle_file_store_options *options);

/* The same for every call but creation. */
wattle_status wt_store_init_existing(wt_store *store, const char *path,
                                     const wattle_file_store_options *options);

void wt_store_report(const wt_store *store, wattle_file_store_event event);

/* Reports a failure, and returns `what`. */
wattle_status wt_store_fail(const wt_store *store, wattle_status what, const char *path, int error);

/* WATTLE_OK for zero; otherwise a failure to write the key file at `path`. */
wattle_status wt_store_check_write(const wt_store *store, const char *path, int error);

/* The key file as it is now, without its lock. The caller wipes `share`. */
wattle_status wt_store_read(wt_share *share, wt_store *store);

/* WATTLE_ERR_STORE_BOUND for a bound key. */
wattle_status wt_store_check_unbound(const wt_store *store, const wt_share *share);

/* The key file under its lock, and its next version. */
typedef struct wt_key_edit {
    wt_file fd;
    wt_file_status status;
    wt_share share;
    wt_file_draft draft;
} wt_key_edit;

/* wt_key_edit_end() follows, whatever this returns. */
wattle_status wt_key_edit_begin(wt_key_edit *edit, wt_store *store);
void wt_key_edit_end(wt_key_edit *edit);

/* wt_file_draft_write() of a share. A blank takes the same room on the disk, and is no key. */
int wt_share_draft(wt_file_draft *draft, const wt_share *share, bool blank,
                   const wt_file_status *like);

/* ---- store_secret.c ---- */

wattle_status wt_store_put_secret(wt_share *share, const wt_store *store, const uint8_t *secret,
                                  size_t secret_len);
wattle_status wt_store_load_secret(void *state, uint8_t *secret, size_t secret_size,
                                   size_t *secret_len);
wattle_status wt_store_check_pair(const wattle_key *key, wt_store *store);
wattle_status wt_store_reseal(wt_store *store);

/* ---- store_record.c ---- */

/* The record under its lock, and its next version. Whoever holds both took the key's lock first. */
typedef struct wt_record_edit {
    wt_file fd;
    wt_file_status status;
    bool missing;
    wt_record record;
    wt_file_draft draft;
    char path[WT_PATH_SIZE];
} wt_record_edit;

/* Leaves record_directory empty if nothing names one. */
void wt_store_find_records(wt_store *store);

/* There is room to add four shares. wt_record_edit_end() follows, whatever this returns. */
wattle_status wt_record_edit_begin(wt_record_edit *edit, const wt_store *store);
wattle_status wt_record_edit_write(wt_record_edit *edit, const wt_store *store);
wattle_status wt_record_edit_commit(wt_record_edit *edit, const wt_store *store);
void wt_record_edit_end(wt_record_edit *edit);

/* The record as it is now, to be ended likewise; nothing is locked or created. */
wattle_status wt_record_read(wt_record_edit *edit, const wt_store *store);

/* ---- store_leaves.c ---- */

/* The key file, and the leaf that it would give next. With `lenient`, a record that cannot be read
 * is only a warning. The caller wipes `share`. */
wattle_status wt_store_peek(wt_share *share, wattle_count *next, wt_store *store, bool lenient);

wattle_status wt_store_reserve(void *state, wattle_count *first, uint64_t count);
wattle_status wt_store_remaining(void *state, wattle_count *count);

/* With a binding, of at most WATTLE_MAX_BINDING_SIZE bytes, the new share is a bound key. */
wattle_status wt_store_split(wt_store *store, const char *share_path, const wattle_count *count,
                             const uint8_t *binding, size_t binding_len);

/* ---- store_cache.c: these report nothing, as the key gives its own notices ---- */

wattle_status wt_store_save_cache(void *state, uint32_t part, const uint8_t *bytes, size_t len);
wattle_status wt_store_load_cache(void *state, uint32_t part, uint8_t *bytes, size_t size,
                                  size_t *len);
void wt_store_remove_cache(const wt_store *store);
void wt_store_copy_cache(const char *share_path, const wt_store *store);

#endif
