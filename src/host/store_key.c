/* Finding, reading and locking the key file. */
#include "base/secret.h"
#include "host/store.h"

#include <errno.h>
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

wattle_status wt_store_init(wt_store *store, const char *path,
                            const wattle_file_store_options *options) {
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
    bool unknown_option = (store->options.flags & ~WATTLE_FILE_STORE_REPLACE) != 0;
    for (size_t i = 0; i < WT_COUNT(store->options.reserved); i++) {
        unknown_option |= store->options.reserved[i] != NULL;
    }
    if (unknown_option) {
        return WATTLE_ERR_OPTION;
    }
    if (!records) {
        wt_store_find_records(store);
    }
    /* Renaming over a symbolic link would leave its target behind, with the old count. */
    const int error = wt_path_resolve(store->path, path);
    return error ? wt_store_fail(store, WATTLE_ERR_STORE_READ, path, error) : WATTLE_OK;
}

wattle_status wt_store_init_existing(wt_store *store, const char *path,
                                     const wattle_file_store_options *options) {
    const wattle_status status = wt_store_init(store, path, options);
    return !status && store->options.flags != 0 ? WATTLE_ERR_OPTION : status;
}

wattle_status wt_store_check_unbound(const wt_store *store, const wt_share *share) {
    return share->binding_len > 0 ? wt_store_fail(store, WATTLE_ERR_STORE_BOUND, store->path, 0)
                                  : WATTLE_OK;
}

/* Remembers the first share that it sees, and refuses any other from then on. */
static wattle_status recognise(wt_store *store, const wt_share *share) {
    uint8_t name[WT_RECORD_NAME_SIZE];
    wt_record_name(name, share);
    if (!store->known) {
        store->known = true;
        memcpy(store->id, share->id, sizeof store->id);
        memcpy(store->name, name, sizeof name);
    }
    const bool same = memcmp(store->id, share->id, sizeof store->id) == 0 &&
                      memcmp(store->name, name, sizeof name) == 0;
    return same ? WATTLE_OK : WATTLE_ERR_STORE_REPLACED;
}

static wattle_status read_share(wt_share *share, wt_store *store, wt_file fd,
                                const wt_file_status *file) {
    /* Room for a later version to be told from damage; anything longer fails its checksum. */
    uint8_t bytes[4 * WT_SHARE_MAX_FILE];
    const size_t len = file->size < sizeof bytes ? (size_t)file->size : sizeof bytes;
    const int error = wt_file_read_at(fd, bytes, len, 0);
    wattle_status status = error ? WATTLE_ERR_STORE_READ : wt_share_decode(share, bytes, len);
    wt_wipe(bytes, len);
    status = status ? status : recognise(store, share);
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
    edit->draft = (wt_file_draft){.fd = WT_NO_FILE};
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
    /* This comes first: a crash while creating the key can leave the draft as a second name. */
    error = wt_file_draft_begin(&edit->draft, store->path, store->id, sizeof store->id);
    status = wt_store_check_write(store, store->path, error);
    return status ? status : check_single_name(edit, store);
}

void wt_key_edit_end(wt_key_edit *edit) {
    wt_file_draft_end(&edit->draft);
    wt_file_close(edit->fd);
    wt_wipe(&edit->share, sizeof edit->share);
}

int wt_share_draft(wt_file_draft *draft, const wt_share *share, bool blank,
                   const wt_file_status *like) {
    uint8_t bytes[WT_SHARE_MAX_FILE];
    const size_t len = wt_share_encode(bytes, share);
    if (blank) {
        memset(bytes, 0, len);
    }
    const int error = wt_file_draft_write(draft, bytes, len, like);
    wt_wipe(bytes, len);
    return error;
}
