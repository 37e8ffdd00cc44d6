/* Creating, opening and describing a key file: the store's side of wattle_store. */
#include "host/store.h"

#include "base/secret.h"
#include "base/system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool replaces(const wt_store *store) {
    return (store->options.flags & WATTLE_FILE_STORE_REPLACE) != 0;
}

/* With `trial`, stops short of touching the path. An earlier key's lock is taken so that a signer
 * of that key cannot rename its next version over the new one. */
static wattle_status write_new(const wt_store *store, const wt_share *share, bool trial) {
    wt_file lock = WT_NO_FILE;
    wt_file_status existing;
    wt_temp_file temp = {.fd = WT_NO_FILE};
    int error = 0;
    if (wt_path_exists(store->path)) {
        error = replaces(store) ? wt_file_lock(&lock, &existing, store->path, false) : EEXIST;
    }
    error = error ? error : wt_temp_file_begin(&temp, store->path, share->id, sizeof share->id);
    error = error ? error : wt_share_write(&temp, share, trial, NULL);
    error = error || trial ? error : wt_temp_file_commit(&temp, lock != WT_NO_FILE);
    wt_temp_file_end(&temp);
    wt_file_close(lock);
    return wt_store_check_write(store, store->path, error);
}

/* Without its record the key cannot sign until it is adopted, but it is still worth keeping. */
static void start_record(wt_store *store, const wt_share *share) {
    wt_record_edit edit;
    store->lenient = true;
    if (!wt_record_edit_begin(&edit, store, true)) {
        wt_record_add(&edit.record, share);
        if (!wt_record_edit_write(&edit, store)) {
            (void)wt_record_edit_commit(&edit, store);
        }
    }
    wt_record_edit_end(&edit);
    store->lenient = false;
}

static wattle_status create_file(void *state, const wattle_key *public_key, const uint8_t *secret,
                                 size_t secret_len, const wattle_count *leaves) {
    wt_store *store = state;
    wt_share share = {.scheme = wattle_key_scheme(public_key), .end = *leaves};
    memcpy(share.id, store->id, sizeof share.id);
    wattle_status status = wattle_key_export(share.public_key, sizeof share.public_key,
                                             &share.public_key_len, public_key, WATTLE_KEY_PUBLIC);
    status = status ? status : wt_store_put_secret(&share, store, secret, secret_len);
    status = status ? status : write_new(store, &share, false);
    if (!status) {
        store->known = true;
        wt_record_name(store->name, &share);
        wt_store_remove_cache(store);
        start_record(store, &share);
    }
    wt_wipe(&share, sizeof share);
    return status;
}

static void close_store(void *state) {
    wt_store *store = state;
    wt_store_sync_log(store);
    if (store->counter.close) {
        store->counter.close(store->counter.state);
    }
    free(store);
}

static wattle_store calls_of(wt_store *store) {
    return (wattle_store){.state = store,
                          .create = create_file,
                          .load = wt_store_load_secret,
                          .reserve = wt_store_reserve,
                          .remaining = wt_store_remaining,
                          .save_cache = wt_store_save_cache,
                          .load_cache = wt_store_load_cache,
                          .close = close_store,
                          .move_past = wt_store_move_past,
                          .log = wt_store_log};
}

/* Not inlined, so that its frame is gone before the trees are built. */
WT_NOINLINE static wattle_status try_path(wt_store *store) {
    if (!wt_system_entropy(store->id, sizeof store->id)) {
        return WATTLE_ERR_RANDOM;
    }
    wt_share sample = {.secret_len = WATTLE_MAX_STORED_SECRET_SIZE};
    memcpy(sample.id, store->id, sizeof sample.id);
    return write_new(store, &sample, true);
}

wattle_status wattle_file_store_create(wattle_key **key, wattle_scheme scheme, const char *path,
                                       const wattle_file_store_options *options,
                                       const wattle_state_options *state_options) {
    if (!key) {
        return WATTLE_ERR_ARGUMENT;
    }
    *key = NULL;
    wt_store *store = NULL;
    wattle_status status = wt_store_new(&store, path, options, WATTLE_FILE_STORE_REPLACE);
    const wattle_store calls = calls_of(store);
    status = status ? status : try_path(store);
    status = status ? status : wattle_key_create(key, scheme, &calls, state_options);
    if (status) {
        free(store);
    }
    return status;
}

/* With `bound_id` the file must be that bound key, and without it none. */
WT_NOINLINE static wattle_status check_kind(wt_store *store, const uint8_t *bound_id) {
    wt_share share;
    wattle_status status = wt_store_read(&share, store);
    if (!status && !bound_id) {
        status = wt_store_check_unbound(store, &share);
    } else if (!status &&
               (share.binding_len == 0 || memcmp(share.id, bound_id, sizeof share.id) != 0)) {
        status = wt_store_fail(store, WATTLE_ERR_STORE_REPLACED, store->path, 0);
    }
    wt_wipe(&share, sizeof share);
    return status;
}

/* `status` is that of making the store, which is freed after any failure. */
static wattle_status open_key(wattle_key **key, wattle_status status, const wattle_store *calls,
                              const wattle_state_options *state_options) {
    status = status ? status : wattle_key_open(key, calls, state_options);
    if (status) {
        free(calls->state);
        return status;
    }
    status = wt_store_check_pair(*key, calls->state);
    if (status) {
        wattle_key_free(*key);
        *key = NULL;
    }
    return status;
}

wattle_status wattle_file_store_open(wattle_key **key, const char *path,
                                     const wattle_file_store_options *options,
                                     const wattle_state_options *state_options) {
    if (!key) {
        return WATTLE_ERR_ARGUMENT;
    }
    *key = NULL;
    wt_store *store = NULL;
    const wattle_status status = wt_store_new(&store, path, options, 0);
    const wattle_store calls = calls_of(store);
    return open_key(key, status ? status : check_kind(store, NULL), &calls, state_options);
}

/* ---- A bound key: the secret and the cache from its file, the leaves from a counter ---- */

static wattle_status reserve_from_counter(void *state, wattle_count *first, uint64_t count) {
    const wt_store *store = state;
    const wattle_count wanted = wattle_count_of(count);
    wattle_count end;
    const wattle_status status = store->counter.reserve(store->counter.state, first, count);
    if (!status && (wattle_count_compare(first, &store->range.first) < 0 ||
                    wattle_count_add(&end, first, &wanted) ||
                    wattle_count_compare(&end, &store->range.end) > 0)) {
        return WATTLE_ERR_STORE_RANGE;
    }
    return status;
}

static wattle_status remaining_in_counter(void *state, wattle_count *count) {
    const wt_store *store = state;
    return store->counter.remaining(store->counter.state, count);
}

static wattle_status move_counter_past(void *state, const wattle_count *leaf) {
    const wt_store *store = state;
    return store->counter.move_past(store->counter.state, leaf);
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
    wt_store *store = NULL;
    wattle_status status = wt_store_new(&store, path, options, 0);
    wattle_store calls = calls_of(store);
    calls.reserve = reserve_from_counter;
    calls.remaining = remaining_in_counter;
    calls.move_past = counter->move_past ? move_counter_past : NULL;
    status = open_key(key, status ? status : check_kind(store, id), &calls, state_options);
    /* Only now: opening uses no counter, and a failure leaves it to the caller to close. */
    if (!status) {
        store->counter = *counter;
    }
    return status;
}

/* ---- Describing ---- */

static wattle_status fill_info(wattle_file_store_info *info, const wt_store *store,
                               const wt_share *share) {
    wattle_file_store_event behind = {.what = WATTLE_ERR_STORE_BEHIND, .path = store->path};
    if (wattle_count_compare(&share->next, &info->next) < 0 &&
        !wattle_count_subtract(&behind.leaves, &info->next, &share->next)) {
        wt_store_report(store, behind);
    }
    info->scheme = share->scheme;
    memcpy(info->id, share->id, sizeof info->id);
    info->generation = share->generation;
    info->sealed = share->sealed;
    info->first = share->first;
    info->end = share->end;
    info->public_key_len = share->public_key_len;
    _Static_assert(sizeof info->public_key == sizeof share->public_key, "any stored key fits");
    memcpy(info->public_key, share->public_key, share->public_key_len);
    info->binding_len = share->binding_len;
    memcpy(info->binding, share->binding, share->binding_len);
    return wattle_count_subtract(&info->remaining, &info->end, &info->next);
}

wattle_status wattle_file_store_describe(wattle_file_store_info *info, const char *path,
                                         const wattle_file_store_options *options) {
    if (!info) {
        return WATTLE_ERR_ARGUMENT;
    }
    memset(info, 0, sizeof *info);
    wt_store *store = NULL;
    wt_share share;
    bool is_recorded = true;
    wattle_status status = wt_store_new(&store, path, options, 0);
    status = status ? status : wt_store_peek(&share, &info->next, &is_recorded, store, true);
    status = status ? status : fill_info(info, store, &share);
    info->needs_adopting = !is_recorded;
    free(store);
    wt_wipe(&share, sizeof share);
    return status;
}
