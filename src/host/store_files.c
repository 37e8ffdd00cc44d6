/* The two files of the store, the key file and the record: finding, reading and locking them. */
#include "base/secret.h"
#include "host/store.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

void wt_store_report(const wt_store *store, wattle_file_store_event event) {
    if (store->options.report) {
        store->options.report(store->options.state, &event);
    }
}

wattle_status wt_store_fail(const wt_store *store, wattle_status what, const char *path,
                            int error) {
    wt_store_report(
        store, (wattle_file_store_event){
                   .what = what, .failed = !store->lenient, .path = path, .system_error = error});
    return what;
}

wattle_status wt_store_check_write(const wt_store *store, const char *path, int error) {
    switch (error) {
    case 0:
        return WATTLE_OK;
    case EEXIST:
        return wt_store_fail(store, WATTLE_ERR_STORE_EXISTS, path, 0);
    case EACCES:
    case EPERM:
    case EROFS:
        return wt_store_fail(store, WATTLE_ERR_STORE_READ_ONLY, path, error);
    default:
        return wt_store_fail(store, WATTLE_ERR_STORE_WRITE, path, error);
    }
}

static wattle_status set_up(wt_store *store, const char *path,
                            const wattle_file_store_options *options, uint32_t allowed_flags) {
    memset(store, 0, sizeof *store);
    if (options) {
        store->options = *options;
    }
    const char *records = store->options.record_directory;
    store->options.record_directory = NULL;
    if (!path || (records && (!wt_path_is_absolute(records) ||
                              wt_path_join(store->record_directory, records, "", "") != 0))) {
        return WATTLE_ERR_ARGUMENT;
    }
    bool unknown_option = (store->options.flags & ~allowed_flags) != 0;
    for (size_t i = 0; i < WT_COUNT(store->options.reserved); i++) {
        unknown_option |= store->options.reserved[i] != NULL;
    }
    if (unknown_option) {
        return WATTLE_ERR_OPTION;
    }
    if (!records && !wt_path_for_state(store->record_directory, "wattle/records")) {
        store->record_directory[0] = '\0';
    }
    /* Renaming over a symbolic link would leave its target behind, with the old count. */
    const int error = wt_path_resolve(store->path, path);
    return error ? wt_store_fail(store, WATTLE_ERR_STORE_READ, path, error) : WATTLE_OK;
}

wattle_status wt_store_new(wt_store **store, const char *path,
                           const wattle_file_store_options *options, uint32_t allowed_flags) {
    *store = malloc(sizeof **store);
    return *store ? set_up(*store, path, options, allowed_flags) : WATTLE_ERR_MEMORY;
}

/* ---- The key file ---- */

wattle_status wt_store_check_unbound(const wt_store *store, const wt_share *share) {
    return share->binding_len > 0 ? wt_store_fail(store, WATTLE_ERR_STORE_BOUND, store->path, 0)
                                  : WATTLE_OK;
}

/* Remembers the first share that it sees, and refuses any other from then on. */
static wattle_status check_same_share(wt_store *store, const wt_share *share) {
    uint8_t name[WT_RECORD_NAME_SIZE];
    wt_record_name(name, share);
    if (!store->known) {
        store->known = true;
        memcpy(store->id, share->id, sizeof store->id);
        memcpy(store->name, name, sizeof name);
        store->range =
            (wt_share_range){share->scheme, share->generation > 0, share->first, share->end};
    }
    const bool same = memcmp(store->id, share->id, sizeof store->id) == 0 &&
                      memcmp(store->name, name, sizeof name) == 0;
    return same ? WATTLE_OK : WATTLE_ERR_STORE_REPLACED;
}

static wattle_status read_share(wt_share *share, wt_store *store, wt_file fd,
                                const wt_file_status *file) {
    /* Enough to tell a later version from damage; anything longer fails its checksum. */
    enum { MOST_READ = 4 * WT_SHARE_MAX_FILE };
    const size_t len = file->size < MOST_READ ? (size_t)file->size : MOST_READ;
    uint8_t *bytes = malloc(len + 1);
    if (!bytes) {
        return wt_store_fail(store, WATTLE_ERR_MEMORY, store->path, 0);
    }
    const int error = wt_file_read_at(fd, bytes, len, 0);
    wattle_status status = error ? WATTLE_ERR_STORE_READ : wt_share_decode(share, bytes, len);
    wt_wipe(bytes, len);
    free(bytes);
    status = status ? status : check_same_share(store, share);
    return status ? wt_store_fail(store, status, store->path, error) : WATTLE_OK;
}

wattle_status wt_store_read(wt_share *share, wt_store *store) {
    wt_file fd = WT_NO_FILE;
    wt_file_status file;
    const int error = wt_file_open(&fd, &file, store->path);
    if (error) {
        return wt_store_fail(store, WATTLE_ERR_STORE_READ, store->path, error);
    }
    const wattle_status status = read_share(share, store, fd, &file);
    wt_file_close(fd);
    return status;
}

/* A second name would keep the old count when this one is replaced. */
static wattle_status check_single_name(const wt_key_edit *edit, const wt_store *store) {
    uint64_t names = 0;
    const int error = wt_file_count_names(&names, edit->fd);
    if (error) {
        return wt_store_fail(store, WATTLE_ERR_STORE_READ, store->path, error);
    }
    return names > 1 ? wt_store_fail(store, WATTLE_ERR_STORE_LINKED, store->path, 0) : WATTLE_OK;
}

wattle_status wt_key_edit_begin(wt_key_edit *edit, wt_store *store) {
    edit->temp = (wt_temp_file){.fd = WT_NO_FILE};
    int error = wt_file_lock(&edit->fd, &edit->status, store->path, false);
    if (error == ENOENT) {
        return wt_store_fail(store, WATTLE_ERR_STORE_READ, store->path, error);
    }
    /* Taking away write permission freezes a key, for the superuser too. */
    if (!error && edit->status.frozen) {
        error = EACCES;
    }
    wattle_status status = wt_store_check_write(store, store->path, error);
    status = status ? status : read_share(&edit->share, store, edit->fd, &edit->status);
    if (status) {
        return status;
    }
    /* This comes first: a crash while creating the key can leave its temporary file as a second
     * name. */
    error = wt_temp_file_begin(&edit->temp, store->path, store->id, sizeof store->id);
    status = wt_store_check_write(store, store->path, error);
    return status ? status : check_single_name(edit, store);
}

wattle_status wt_key_edit_save(wt_key_edit *edit, const wt_store *store) {
    const int error = wt_share_write(&edit->temp, &edit->share, false, &edit->status);
    return wt_store_check_write(store, store->path,
                                error ? error : wt_temp_file_commit(&edit->temp, true));
}

void wt_key_edit_end(wt_key_edit *edit) {
    wt_temp_file_end(&edit->temp);
    wt_file_close(edit->fd);
    wt_wipe(&edit->share, sizeof edit->share);
}

int wt_share_write(wt_temp_file *temp, const wt_share *share, bool blank,
                   const wt_file_status *like) {
    uint8_t bytes[WT_SHARE_MAX_FILE];
    const size_t len = wt_share_encode(bytes, share);
    if (blank) {
        memset(bytes, 0, len);
    }
    const int error = wt_temp_file_write(temp, bytes, len, like);
    wt_wipe(bytes, len);
    return error;
}

/* ---- The record ---- */

enum { SPARE_RANGES = 8 };

static wattle_status check_record_access(const wt_record_edit *edit, const wt_store *store,
                                         int error) {
    return error ? wt_store_fail(store, WATTLE_ERR_RECORD_ACCESS, edit->path, error) : WATTLE_OK;
}

void wt_record_edit_clear(wt_record_edit *edit) {
    memset(edit, 0, sizeof *edit);
    edit->fd = edit->temp.fd = WT_NO_FILE;
    memcpy(edit->path, WT_STATE_HOME, sizeof WT_STATE_HOME);
}

int wt_store_locate(char path[WT_PATH_SIZE], const wt_store *store, const char *suffix) {
    char name[2 * WT_RECORD_NAME_SIZE + 2] = "/";
    wt_hex(name + 1, store->name, sizeof store->name);
    return *store->record_directory ? wt_path_join(path, store->record_directory, name, suffix)
                                    : ENOENT;
}

static int locate_record(wt_record_edit *edit, const wt_store *store) {
    wt_record_edit_clear(edit);
    return wt_store_locate(edit->path, store, "");
}

/* Starting a record creates its file first, so an empty one is the same as none. With `starting`,
 * so is a damaged one, after a warning. */
static wattle_status load_record(wt_record_edit *edit, const wt_store *store, bool starting) {
    const bool too_long = edit->status.size > WT_RECORD_MAX_FILE;
    const size_t len = too_long ? 0 : (size_t)edit->status.size;
    edit->record.file =
        malloc(len + WT_RECORD_EMPTY_FILE + (size_t)SPARE_RANGES * WT_RECORD_RANGE_SIZE);
    if (!edit->record.file) {
        return wt_store_fail(store, WATTLE_ERR_MEMORY, edit->path, 0);
    }
    const int error = wt_file_read_at(edit->fd, edit->record.file, len, 0);
    wattle_status status = too_long ? WATTLE_ERR_RECORD_DAMAGED
                           : error  ? WATTLE_ERR_RECORD_ACCESS
                                    : wt_record_decode(&edit->record, len, store->name);
    if (status == WATTLE_ERR_RECORD_DAMAGED && starting) {
        wt_store_report(store, (wattle_file_store_event){.what = status, .path = edit->path});
        status = wt_record_decode(&edit->record, 0, store->name);
    }
    return status ? wt_store_fail(store, status, edit->path, error) : WATTLE_OK;
}

wattle_status wt_record_read(wt_record_edit *edit, const wt_store *store) {
    int error = locate_record(edit, store);
    error = error ? error : wt_file_open(&edit->fd, &edit->status, edit->path);
    return error && error != ENOENT ? check_record_access(edit, store, error)
                                    : load_record(edit, store, false);
}

wattle_status wt_record_edit_begin(wt_record_edit *edit, const wt_store *store, bool starting) {
    int error = locate_record(edit, store);
    error = error || !starting ? error : wt_make_directories(store->record_directory);
    error = error ? error : wt_file_lock(&edit->fd, &edit->status, edit->path, starting);
    error = error ? error
                  : wt_temp_file_begin(&edit->temp, edit->path, store->name, sizeof store->name);
    if (error == ENOENT && !starting) {
        edit->status.size = 0;
        error = 0;
    }
    return error ? check_record_access(edit, store, error) : load_record(edit, store, starting);
}

wattle_status wt_record_edit_write(wt_record_edit *edit, const wt_store *store) {
    if (edit->record.count > WT_RECORD_MAX_RANGES) {
        return wt_store_fail(store, WATTLE_ERR_RECORD_FULL, edit->path, 0);
    }
    const size_t len = wt_record_encode(&edit->record);
    return check_record_access(
        edit, store, wt_temp_file_write(&edit->temp, edit->record.file, len, &edit->status));
}

wattle_status wt_record_edit_commit(wt_record_edit *edit, const wt_store *store) {
    return check_record_access(edit, store, wt_temp_file_commit(&edit->temp, true));
}

void wt_record_edit_end(wt_record_edit *edit) {
    wt_temp_file_end(&edit->temp);
    wt_file_close(edit->fd);
    free(edit->record.file);
}
