/* Finding, reading and locking a key's record. */
#include "host/store.h"

#include <errno.h>
#include <stdlib.h>

enum { SPARE_RANGES = 8 };

void wt_store_find_records(wt_store *store) {
    if (!wt_path_for_state(store->record_directory, "wattle/records")) {
        store->record_directory[0] = '\0';
    }
}

static wattle_status check(const wt_record_edit *edit, const wt_store *store, int error) {
    return error ? wt_store_fail(store, WATTLE_ERR_RECORD_ACCESS, edit->path, error) : WATTLE_OK;
}

static int locate(wt_record_edit *edit, const wt_store *store) {
    *edit = (wt_record_edit){.fd = WT_NO_FILE, .draft = {.fd = WT_NO_FILE}, .path = WT_STATE_HOME};
    char name[2 * WT_RECORD_NAME_SIZE + 1];
    wt_hex(name, store->name, sizeof store->name);
    return *store->record_directory ? wt_path_join(edit->path, store->record_directory, "/", name)
                                    : ENOENT;
}

/* Locking creates the file, so an empty one is the same as none. */
static wattle_status load(wt_record_edit *edit, const wt_store *store) {
    if (edit->status.size > WT_RECORD_MAX_FILE) {
        return wt_store_fail(store, WATTLE_ERR_RECORD_DAMAGED, edit->path, 0);
    }
    const size_t len = (size_t)edit->status.size;
    edit->missing = len == 0;
    edit->record.file =
        malloc(len + WT_RECORD_EMPTY_FILE + (size_t)SPARE_RANGES * WT_RECORD_RANGE_SIZE);
    if (!edit->record.file) {
        return wt_store_fail(store, WATTLE_ERR_MEMORY, edit->path, 0);
    }
    const int error = wt_file_read_at(edit->fd, edit->record.file, len, 0);
    const wattle_status status =
        error ? WATTLE_ERR_RECORD_ACCESS : wt_record_decode(&edit->record, len, store->name);
    return status ? wt_store_fail(store, status, edit->path, error) : WATTLE_OK;
}

wattle_status wt_record_read(wt_record_edit *edit, const wt_store *store) {
    int error = locate(edit, store);
    error = error ? error : wt_file_open(&edit->fd, &edit->status, edit->path);
    return error && error != ENOENT ? check(edit, store, error) : load(edit, store);
}

wattle_status wt_record_edit_begin(wt_record_edit *edit, const wt_store *store) {
    int error = locate(edit, store);
    error = error ? error : wt_make_directories(store->record_directory);
    error = error ? error : wt_file_lock(&edit->fd, &edit->status, edit->path, true);
    error = error ? error
                  : wt_file_draft_begin(&edit->draft, edit->path, store->name, sizeof store->name);
    return error ? check(edit, store, error) : load(edit, store);
}

wattle_status wt_record_edit_write(wt_record_edit *edit, const wt_store *store) {
    if (edit->record.count > WT_RECORD_MAX_RANGES) {
        return wt_store_fail(store, WATTLE_ERR_RECORD_FULL, edit->path, 0);
    }
    const size_t len = wt_record_encode(&edit->record);
    return check(edit, store,
                 wt_file_draft_write(&edit->draft, edit->record.file, len, &edit->status));
}

wattle_status wt_record_edit_commit(wt_record_edit *edit, const wt_store *store) {
    return check(edit, store, wt_file_draft_commit(&edit->draft, true));
}

void wt_record_edit_end(wt_record_edit *edit) {
    wt_file_draft_end(&edit->draft);
    wt_file_close(edit->fd);
    free(edit->record.file);
}
