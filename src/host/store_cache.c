/* The cached trees: NAME.cache, and NAME.cache1 and so on for a key's further parts. The number
 * comes last, so that a share called NAME.1 has names of its own. */
#include "host/store.h"

#include "api/stateful/trees.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
    wt_temp_file temp = {.fd = WT_NO_FILE};
    int error = cache_path(path, key_path, part);
    error = error ? error : wt_file_lock(&lock, &key, key_path, false);
    error = error ? error : wt_temp_file_begin(&temp, path, (const uint8_t *)"cache", 5);
    if (!error) {
        /* A first version may have taken hours; updates are frequent and not worth a sync. */
        temp.unsynced = wt_path_exists(path);
        error = wt_temp_file_write(&temp, bytes, len, &key);
    }
    error = error ? error : wt_temp_file_commit(&temp, true);
    wt_temp_file_end(&temp);
    wt_file_close(lock);
    return error;
}

/* A share keeps only its own paths through the top tree. Changes `bytes`. */
static int write_for_share(const char *key_path, const wt_share_range *range, uint32_t part,
                           uint8_t *bytes, size_t len) {
    if (part == WT_CACHE_TOP) {
        len = wt_cache_trim(bytes, len, range->scheme, &range->first, &range->end);
    }
    return len > 0 ? write_part(key_path, part, bytes, len) : EINVAL;
}

wattle_status wt_store_save_cache(void *state, uint32_t part, const uint8_t *bytes, size_t len) {
    const wt_store *store = state;
    int error = ENOMEM;
    if (!store->range.is_split_off || part != WT_CACHE_TOP) {
        error = write_part(store->path, part, bytes, len);
    } else {
        uint8_t *copy = malloc(len);
        if (copy) {
            error =
                write_for_share(store->path, &store->range, part, memcpy(copy, bytes, len), len);
        }
        free(copy);
    }
    return error ? WATTLE_ERR_CACHE_NOT_SAVED : WATTLE_OK;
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

void wt_store_copy_cache(const char *share_path, const wt_share_range *range,
                         const wt_store *store) {
    uint8_t *bytes = malloc(LARGEST_PART);
    for (uint32_t part = 0; bytes && part < WATTLE_MAX_CACHE_PARTS; part++) {
        size_t len = 0;
        if (read_part(bytes, LARGEST_PART, &len, store->path, part) == WATTLE_OK) {
            (void)write_for_share(share_path, range, part, bytes, len);
        }
    }
    free(bytes);
}
