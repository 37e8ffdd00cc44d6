/* A bound key: the secret and the cache from its file, and the leaves from the caller's counter. */
#include "base/secret.h"
#include "host/store.h"

#include <stdlib.h>
#include <string.h>

/* The file comes first, so that the calls for the secret and the cache can take the same state. */
typedef struct bound_store {
    wt_store file;
    wattle_store counter;
    wattle_count first, end;
} bound_store;

static wattle_status reserve_in_range(void *state, wattle_count *first, uint64_t count) {
    const bound_store *store = state;
    const wattle_count wanted = wattle_count_of(count);
    wattle_count end;
    const wattle_status status = store->counter.reserve(store->counter.state, first, count);
    if (!status &&
        (wattle_count_compare(first, &store->first) < 0 || wattle_count_add(&end, first, &wanted) ||
         wattle_count_compare(&end, &store->end) > 0)) {
        return WATTLE_ERR_STORE_RANGE;
    }
    return status;
}

static wattle_status ask_remaining(void *state, wattle_count *count) {
    const bound_store *store = state;
    return store->counter.remaining(store->counter.state, count);
}

static void close_both(void *state) {
    bound_store *store = state;
    if (store->counter.close) {
        store->counter.close(store->counter.state);
    }
    free(store);
}

static wattle_status read_range(bound_store *store, const uint8_t id[WT_SHARE_ID_SIZE]) {
    wt_share share;
    wattle_status status = wt_store_read(&share, &store->file);
    if (!status && (share.binding_len == 0 || memcmp(share.id, id, sizeof share.id) != 0)) {
        status = wt_store_fail(&store->file, WATTLE_ERR_STORE_REPLACED, store->file.path, 0);
    } else if (!status) {
        store->first = share.first;
        store->end = share.end;
    }
    wt_wipe(&share, sizeof share);
    return status;
}

wattle_status wattle_file_store_open_bound(wattle_key **key, const char *path, const uint8_t id[16],
                                           const wattle_store *counter,
                                           const wattle_file_store_options *options,
                                           const wattle_state_options *state_options) {
    if (key) {
        *key = NULL;
    }
    if (!key || !id || !counter || !counter->reserve || !counter->remaining) {
        return WATTLE_ERR_ARGUMENT;
    }
    bound_store *store = calloc(1, sizeof *store);
    if (!store) {
        return WATTLE_ERR_MEMORY;
    }
    const wattle_store calls = {.state = store,
                                .load = wt_store_load_secret,
                                .reserve = reserve_in_range,
                                .remaining = ask_remaining,
                                .save_cache = wt_store_save_cache,
                                .load_cache = wt_store_load_cache,
                                .close = close_both};
    store->counter = *counter;
    store->counter.close = NULL; /* a failed opening leaves the counter to the caller */
    wattle_status status = wt_store_init_existing(&store->file, path, options);
    status = status ? status : read_range(store, id);
    status = status ? status : wattle_key_open(key, &calls, state_options);
    if (status) {
        free(store);
        return status;
    }
    status = wt_store_check_pair(*key, &store->file);
    if (status) {
        wattle_key_free(*key);
        *key = NULL;
        return status;
    }
    store->counter.close = counter->close;
    return WATTLE_OK;
}
