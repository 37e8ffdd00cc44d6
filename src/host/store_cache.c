/* The cached trees: NAME.cache, and NAME.cache1 and so on for a key's further parts. The number
 * comes last, so that a share called NAME.1 has names of its own. */
#include "host/store.h"

#include <stdio.h>
#include <stdlib.h>

enum { LARGEST_PART = 16 << 20 };

static int cache_path(char path[WT_PATH_SIZE], const char *key_path, uint32_t part) {
    char number[16] = "";
    if (part > 0) {
        (void)snprintf(number, sizeof number, "%u", (unsigned)part);
    }
    return wt_path_join(path, key_path, ".cache", number);
}

/* The key's lock makes the temporary name ours, so that crashes do not pile up files. */
static int write_part(const char *key_path, uint32_t part, const uint8_t *bytes, size_t len) {
    wt_file lock = WT_NO_FILE;
    wt_file_status key;
    char path[WT_PATH_SIZE];
    wt_file_draft draft = {.fd = WT_NO_FILE};
    int error = cache_path(path, key_path, part);
    error = error ? error : wt_file_lock(&lock, &key, key_path, false);
    error = error ? error : wt_file_draft_begin(&draft, path, (const uint8_t *)"cache", 5);
    if (!error) {
        /* A first version may have taken hours; updates are frequent and not worth a sync. */
        draft.unsynced = wt_path_exists(path);
        error = wt_file_draft_write(&draft, bytes, len, &key);
    }
    error = error ? error : wt_file_draft_commit(&draft, true);
    wt_file_draft_end(&draft);
    wt_file_close(lock);
    return error;
}

wattle_status wt_store_save_cache(void *state, uint32_t part, const uint8_t *bytes, size_t len) {
    const wt_store *store = state;
    return write_part(store->path, part, bytes, len) ? WATTLE_ERR_CACHE_NOT_SAVED : WATTLE_OK;
}

static wattle_status read_part(uint8_t *bytes, size_t size, size_t *len, const char *key_path,
                               uint32_t part) {
    wt_file fd = WT_NO_FILE;
    wt_file_status file = {0};
    char path[WT_PATH_SIZE];
    if (cache_path(path, key_path, part) != 0 || wt_file_open(&fd, &file, path) != 0) {
        return WATTLE_ERR_CACHE_MISSING;
    }
    wattle_status status = WATTLE_ERR_BUFFER;
    if (file.size <= size) {
        *len = (size_t)file.size;
        status = wt_file_read_at(fd, bytes, *len, 0) ? WATTLE_ERR_CACHE_DAMAGED : WATTLE_OK;
    }
    wt_file_close(fd);
    return status;
}

wattle_status wt_store_load_cache(void *state, uint32_t part, uint8_t *bytes, size_t size,
                                  size_t *len) {
    const wt_store *store = state;
    return read_part(bytes, size, len, store->path, part);
}

void wt_store_remove_cache(const wt_store *store) {
    char path[WT_PATH_SIZE];
    for (uint32_t part = 0; part < WATTLE_MAX_CACHE_PARTS; part++) {
        if (cache_path(path, store->path, part) == 0) {
            wt_file_remove(path);
        }
    }
}

void wt_store_copy_cache(const char *share_path, const wt_store *store) {
    uint8_t *bytes = malloc(LARGEST_PART);
    for (uint32_t part = 0; bytes && part < WATTLE_MAX_CACHE_PARTS; part++) {
        size_t len = 0;
        if (read_part(bytes, LARGEST_PART, &len, store->path, part) == WATTLE_OK) {
            (void)write_part(share_path, part, bytes, len);
        }
    }
    free(bytes);
}
