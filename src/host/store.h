/* What the parts of the file store share. A call that fails over a file has reported why. */
#ifndef WT_HOST_STORE_H
#define WT_HOST_STORE_H

#include "host/files.h"
#include "keyfile/state.h"

/* The leaves that a key file was given. They never change. */
typedef struct wt_share_range {
    wattle_scheme scheme;
    bool is_split_off;
    wattle_count first, end;
} wt_share_range;

/* One key file. Nothing stays open or locked between calls, so a forked child inherits nothing. */
typedef struct wt_store {
    wattle_file_store_options options;
    char path[WT_PATH_SIZE];
    char record_directory[WT_PATH_SIZE]; /* empty if there is no home directory */
    /* Which share the file held when it was first read, and how far this store has taken it. */
    bool known;
    uint8_t id[WT_SHARE_ID_SIZE];
    uint8_t name[WT_RECORD_NAME_SIZE];
    wt_share_range range;
    wattle_count reached;
    wattle_store counter; /* of a bound key */
    /* While set, failures are reported as warnings: the caller goes on without the record. */
    bool lenient;
    bool is_log_unsynced;
    bool is_log_failing; /* and the caller has been told */
} wt_store;

/* ---- store_files.c ---- */

/* The caller frees *store, after a failure too. */
wattle_status wt_store_new(wt_store **store, const char *path,
                           const wattle_file_store_options *options, uint32_t allowed_flags);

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
    wt_temp_file temp;
} wt_key_edit;

/* wt_key_edit_end() follows, whatever this returns. */
wattle_status wt_key_edit_begin(wt_key_edit *edit, wt_store *store);
wattle_status wt_key_edit_save(wt_key_edit *edit, const wt_store *store);
void wt_key_edit_end(wt_key_edit *edit);

/* wt_temp_file_write() of a share. A blank takes the same space on the disk, and is no key. */
int wt_share_write(wt_temp_file *temp, const wt_share *share, bool blank,
                   const wt_file_status *like);

/* The path of the key's record, or with a suffix, of a file beside it. Returns an errno value. */
int wt_store_locate(char path[WT_PATH_SIZE], const wt_store *store, const char *suffix);

/* The record under its lock, and its next version. Whoever holds both took the key's lock first. */
typedef struct wt_record_edit {
    wt_file fd;
    wt_file_status status;
    wt_record record;
    wt_temp_file temp;
    char path[WT_PATH_SIZE];
} wt_record_edit;

/* Makes an edit that may be ended without being begun. */
void wt_record_edit_clear(wt_record_edit *edit);

/* Four shares may be added. Only with `starting` is a missing or damaged record made anew; without,
 * a missing one knows no share, and must not be written. wt_record_edit_end() follows either way.
 */
wattle_status wt_record_edit_begin(wt_record_edit *edit, const wt_store *store, bool starting);
wattle_status wt_record_edit_write(wt_record_edit *edit, const wt_store *store);
wattle_status wt_record_edit_commit(wt_record_edit *edit, const wt_store *store);
void wt_record_edit_end(wt_record_edit *edit);

/* The record as it is now, to be ended likewise; nothing is locked or created. */
wattle_status wt_record_read(wt_record_edit *edit, const wt_store *store);

/* ---- store_secret.c ---- */

wattle_status wt_store_put_secret(wt_share *share, const wt_store *store, const uint8_t *secret,
                                  size_t secret_len);
wattle_status wt_store_load_secret(void *state, uint8_t *secret, size_t secret_size,
                                   size_t *secret_len);
wattle_status wt_store_check_pair(const wattle_key *key, wt_store *store);

/* ---- store_leaves.c ---- */

/* The key file, and the leaf that it would give next. With `lenient`, a record that cannot be read
 * is only a warning. The caller wipes `share`. */
wattle_status wt_store_peek(wt_share *share, wattle_count *next, bool *is_recorded, wt_store *store,
                            bool lenient);

wattle_status wt_store_reserve(void *state, wattle_count *first, uint64_t count);
wattle_status wt_store_move_past(void *state, const wattle_count *leaf);
wattle_status wt_store_remaining(void *state, wattle_count *count);

/* ---- store_log.c ---- */

/* Of an entry in any version. */
enum { WT_LOG_MAX_ENTRY = 4096 };

size_t wt_log_encode(uint8_t bytes[WT_LOG_MAX_ENTRY], const wattle_log_entry *entry);

/* `bytes` is the rest of a log, or at least WT_LOG_MAX_ENTRY bytes of it, and not empty. Sets *used
 * to the length of its first entry. With WATTLE_ERR_LOG_DAMAGED or WATTLE_ERR_LOG_VERSION, that is
 * how many bytes to skip: at least one. */
wattle_status wt_log_decode(wattle_log_entry *entry, size_t *used, const uint8_t *bytes,
                            size_t len);

void wt_store_log(void *state, const wattle_log_entry *entry);
void wt_store_sync_log(wt_store *store);

/* ---- store_cache.c: these report nothing, as the key gives its own notices ---- */

wattle_status wt_store_save_cache(void *state, uint32_t part, const uint8_t *bytes, size_t len);
wattle_status wt_store_load_cache(void *state, uint32_t part, uint8_t *bytes, size_t size,
                                  size_t *len);
void wt_store_remove_cache(const wt_store *store);
void wt_store_copy_cache(const char *share_path, const wt_share_range *range,
                         const wt_store *store);

#endif
