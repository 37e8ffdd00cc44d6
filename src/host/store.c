/* The calls of <wattle/file_store.h>. */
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
    wt_file_draft draft = {.fd = WT_NO_FILE};
    int error = 0;
    if (wt_path_exists(store->path)) {
        error = replaces(store) ? wt_file_lock(&lock, &existing, store->path, false) : EEXIST;
    }
    error = error ? error : wt_file_draft_begin(&draft, store->path, share->id, sizeof share->id);
    error = error ? error : wt_share_draft(&draft, share, trial, NULL);
    error = error || trial ? error : wt_file_draft_commit(&draft, lock != WT_NO_FILE);
    wt_file_draft_end(&draft);
    wt_file_close(lock);
    return wt_store_check_write(store, store->path, error);
}

/* An empty record now gives meaning to a missing one later. The key is worth keeping without it. */
static void start_record(wt_store *store) {
    wt_record_edit edit;
    store->lenient = true;
    if (!wt_record_edit_begin(&edit, store) && !wt_record_edit_write(&edit, store)) {
        (void)wt_record_edit_commit(&edit, store);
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
        start_record(store);
    }
    wt_wipe(&share, sizeof share);
    return status;
}

static wattle_store calls_of(wt_store *store) {
    return (wattle_store){.state = store,
                          .create = create_file,
                          .load = wt_store_load_secret,
                          .reserve = wt_store_reserve,
                          .remaining = wt_store_remaining,
                          .save_cache = wt_store_save_cache,
                          .load_cache = wt_store_load_cache,
                          .close = free};
}

static wattle_status try_path(wt_store *store) {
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
    wt_store *store = malloc(sizeof *store);
    const wattle_store calls = calls_of(store);
    wattle_status status = store ? wt_store_init(store, path, options) : WATTLE_ERR_MEMORY;
    status = status ? status : try_path(store);
    status = status ? status : wattle_key_create(key, scheme, &calls, state_options);
    if (status) {
        free(store);
    }
    return status;
}

static wattle_status refuse_bound(wt_store *store) {
    wt_share share;
    wattle_status status = wt_store_read(&share, store);
    status = status ? status : wt_store_check_unbound(store, &share);
    wt_wipe(&share, sizeof share);
    return status;
}

wattle_status wattle_file_store_open(wattle_key **key, const char *path,
                                     const wattle_file_store_options *options,
                                     const wattle_state_options *state_options) {
    if (!key) {
        return WATTLE_ERR_ARGUMENT;
    }
    *key = NULL;
    wt_store *store = malloc(sizeof *store);
    const wattle_store calls = calls_of(store);
    wattle_status status = store ? wt_store_init_existing(store, path, options) : WATTLE_ERR_MEMORY;
    status = status ? status : refuse_bound(store);
    status = status ? status : wattle_key_open(key, &calls, state_options);
    if (status) {
        free(store);
        return status;
    }
    status = wt_store_check_pair(*key, store);
    if (status) {
        wattle_key_free(*key);
        *key = NULL;
    }
    return status;
}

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
    wt_store store;
    wt_share share;
    wattle_status status = wt_store_init_existing(&store, path, options);
    status = status ? status : wt_store_peek(&share, &info->next, &store, true);
    status = status ? status : fill_info(info, &store, &share);
    wt_wipe(&share, sizeof share);
    return status;
}

static wattle_status split(const char *share_path, const char *path, const wattle_count *count,
                           const uint8_t *binding, size_t binding_len,
                           const wattle_file_store_options *options) {
    if (!share_path || !count || wattle_count_clamp(count) == 0) {
        return WATTLE_ERR_ARGUMENT;
    }
    wt_store store;
    char resolved[WT_PATH_SIZE];
    wattle_status status = wt_store_init_existing(&store, path, options);
    status = status
                 ? status
                 : wt_store_check_write(&store, share_path, wt_path_resolve(resolved, share_path));
    status = status ? status : wt_store_split(&store, resolved, count, binding, binding_len);
    if (!status) {
        wt_store_copy_cache(resolved, &store);
    }
    return status;
}

wattle_status wattle_file_store_split(const char *share_path, const char *path,
                                      const wattle_count *count,
                                      const wattle_file_store_options *options) {
    return split(share_path, path, count, NULL, 0, options);
}

wattle_status wattle_file_store_bind(const char *bound_path, const char *path,
                                     const wattle_count *count, const uint8_t *binding,
                                     size_t binding_len, const wattle_file_store_options *options) {
    if (!binding || binding_len == 0 || binding_len > WATTLE_MAX_BINDING_SIZE) {
        return WATTLE_ERR_ARGUMENT;
    }
    return split(bound_path, path, count, binding, binding_len, options);
}

wattle_status wattle_file_store_reseal(const char *path, const wattle_file_store_options *options) {
    wt_store store;
    const wattle_status status = wt_store_init_existing(&store, path, options);
    return status ? status : wt_store_reseal(&store);
}
