/* The log of signatures, beside the record. It has no say in which leaf is used, so trouble with it
 * never stops a signature, and it is synced only when the key is closed. */
#include "base/bytes.h"
#include "host/store.h"

#include <errno.h>
#include <stdlib.h>

/* ---- The format (docs/formats/state.md) ---- */

/* Each entry has an envelope of its own, so that a writer only appends, and a reader finds the next
 * entry after any damage. */
static const wt_format log_format = {"wattle-leaf-log\n", 1};

/* Later versions keep the entry's length where it is, so that this one can step over them. */
enum {
    LENGTH_AT = WT_ENVELOPE_HEAD,
    LEAF_AT = LENGTH_AT + 4,
    TIME_AT = LEAF_AT + sizeof(wattle_count),
    DIGEST_AT = TIME_AT + 8,
    NAME_AT = DIGEST_AT + sizeof((wattle_log_entry *)0)->sha256,
    SHORTEST = NAME_AT + WT_ENVELOPE_CHECKSUM
};

_Static_assert(SHORTEST + WATTLE_MAX_LOGGED_NAME <= WT_LOG_MAX_ENTRY, "every name fits");

size_t wt_log_encode(uint8_t bytes[WT_LOG_MAX_ENTRY], const wattle_log_entry *entry) {
    size_t name_len = 0;
    for (; name_len < WATTLE_MAX_LOGGED_NAME && entry->name[name_len] != '\0'; name_len++) {
        bytes[NAME_AT + name_len] = (uint8_t)entry->name[name_len];
    }
    wt_store_be32(bytes + LENGTH_AT, (uint32_t)(SHORTEST + name_len));
    wt_copy(bytes + LEAF_AT, &entry->leaf, sizeof entry->leaf);
    wt_store_be64(bytes + TIME_AT, entry->time);
    wt_copy(bytes + DIGEST_AT, entry->sha256, sizeof entry->sha256);
    return wt_envelope_close(bytes, &log_format, NAME_AT - WT_ENVELOPE_HEAD + name_len);
}

static bool read_fields(wattle_log_entry *entry, const uint8_t *bytes, size_t len) {
    if (len < SHORTEST || len - SHORTEST > WATTLE_MAX_LOGGED_NAME) {
        return false;
    }
    wt_fill(entry, 0, sizeof *entry);
    wt_copy(&entry->leaf, bytes + LEAF_AT, sizeof entry->leaf);
    entry->time = wt_load_be64(bytes + TIME_AT);
    wt_copy(entry->sha256, bytes + DIGEST_AT, sizeof entry->sha256);
    for (size_t i = 0; i < len - SHORTEST; i++) {
        entry->name[i] = (char)bytes[NAME_AT + i];
        if (entry->name[i] == '\0') {
            return false;
        }
    }
    return true;
}

/* A name has no zero byte and a version has three, so a name cannot pass for the next entry. */
wattle_status wt_log_decode(wattle_log_entry *entry, size_t *used, const uint8_t *bytes,
                            size_t len) {
    const size_t stated = len >= LEAF_AT ? wt_load_be32(bytes + LENGTH_AT) : 0;
    const wt_envelope_verdict verdict = stated <= wt_min(len, WT_LOG_MAX_ENTRY)
                                            ? wt_envelope_check(&log_format, bytes, stated)
                                            : WT_ENVELOPE_DAMAGED;
    *used = stated;
    if (verdict == WT_ENVELOPE_NEWER) {
        return WATTLE_ERR_LOG_VERSION;
    }
    if (verdict == WT_ENVELOPE_INTACT && read_fields(entry, bytes, stated)) {
        return WATTLE_OK;
    }
    *used = 1;
    return WATTLE_ERR_LOG_DAMAGED;
}

/* ---- Writing ---- */

static void report_log(const wt_store *store, wattle_status what, const char *path, int error) {
    wt_store_report(store,
                    (wattle_file_store_event){.what = what, .path = path, .system_error = error});
}

static void append(wt_store *store, const uint8_t *bytes, size_t len, bool sync) {
    char path[WT_PATH_SIZE] = WT_STATE_HOME;
    int error = wt_store_locate(path, store, ".log");
    error = error ? error : wt_file_append(path, bytes, len, sync);
    /* A bound key needs no record, so its log may be the first file here. */
    if (error == ENOENT && *store->record_directory) {
        error = wt_make_directories(store->record_directory);
        error = error ? error : wt_file_append(path, bytes, len, sync);
    }
    if (error && !store->is_log_failing) {
        report_log(store, WATTLE_ERR_LOG_NOT_SAVED, path, error);
    }
    store->is_log_failing = error != 0;
    store->is_log_unsynced |= error == 0;
}

void wt_store_log(void *state, const wattle_log_entry *entry) {
    uint8_t bytes[WT_LOG_MAX_ENTRY];
    append(state, bytes, wt_log_encode(bytes, entry), false);
}

void wt_store_sync_log(wt_store *store) {
    if (store->is_log_unsynced) {
        append(store, NULL, 0, true);
    }
}

/* ---- Reading ---- */

typedef struct log_reader {
    wt_share share;
    char path[WT_PATH_SIZE];
    wattle_log_entry entry;
    uint64_t offset;        /* of `window` in the file */
    wattle_status previous; /* so that a stretch of damage is reported once */
    uint8_t window[16 * WT_LOG_MAX_ENTRY];
} log_reader;

static wattle_status read_entries(log_reader *reader, const wt_store *store, wattle_log_fn *each,
                                  void *state) {
    for (bool is_last = false; !is_last;) {
        size_t len = 0;
        const int error = wt_file_read_part(reader->window, sizeof reader->window, &len,
                                            reader->path, reader->offset);
        if (error) {
            return error == ENOENT && reader->offset == 0
                       ? WATTLE_OK
                       : wt_store_fail(store, WATTLE_ERR_LOG_READ, reader->path, error);
        }
        is_last = len < sizeof reader->window;
        size_t at = 0;
        for (size_t used = 0; len - at > (is_last ? 0 : WT_LOG_MAX_ENTRY); at += used) {
            const wattle_status status =
                wt_log_decode(&reader->entry, &used, reader->window + at, len - at);
            if (!status && each(state, &reader->entry) != 0) {
                return WATTLE_ERR_CANCELLED;
            }
            if (status && status != reader->previous) {
                report_log(store, status, reader->path, 0);
            }
            reader->previous = status;
        }
        reader->offset += at;
    }
    return WATTLE_OK;
}

wattle_status wattle_file_store_read_log(const char *path, wattle_log_fn *each, void *state,
                                         const wattle_file_store_options *options) {
    if (!each) {
        return WATTLE_ERR_ARGUMENT;
    }
    wt_store *store = NULL;
    log_reader *reader = malloc(sizeof *reader);
    if (!reader) {
        return WATTLE_ERR_MEMORY;
    }
    reader->offset = 0;
    reader->previous = WATTLE_OK;
    wattle_status status = wt_store_new(&store, path, options, 0);
    status = status ? status : wt_store_read(&reader->share, store);
    wattle_wipe(&reader->share, sizeof reader->share);
    if (!status) {
        const int error = wt_store_locate(reader->path, store, ".log");
        status = error ? wt_store_fail(store, WATTLE_ERR_LOG_READ, WT_STATE_HOME, error)
                       : read_entries(reader, store, each, state);
    }
    free(store);
    free(reader);
    return status;
}
