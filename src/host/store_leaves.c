/* Taking leaves from a key file, to sign with, to skip or to give away, and the record's say in it.
 */
#include "base/secret.h"
#include "base/system.h"
#include "host/store.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Both files under their locks. The key's keeps out other users of this file, and the record's the
 * users of its copies. It lives on the heap, so that the calls work on a small stack. */
typedef struct transaction {
    wt_key_edit key;
    wt_record_edit record;
    wt_share child; /* of a split */
} transaction;

static wattle_count distance(const wattle_count *from, const wattle_count *to) {
    wattle_count difference;
    return wattle_count_subtract(&difference, to, from) ? wattle_count_of(0) : difference;
}

/* What this store has given stays given, even if both files are put back under it. */
static wattle_count next_leaf(const wt_store *store, const wt_record *record,
                              const wt_share *share) {
    const wattle_count next = wt_record_next(record, share);
    return wattle_count_compare(&next, &store->reached) < 0 ? store->reached : next;
}

/* Both new versions are on the disk before either counts, so a full disk costs no leaf. The key
 * goes first: a record ahead of it would make a mere crash look like a restored backup. */
static wattle_status commit(transaction *both, wt_store *store) {
    wt_key_edit *key = &both->key;
    wt_record_add(&both->record.record, &key->share);
    wattle_status status = wt_store_check_write(
        store, store->path, wt_share_write(&key->temp, &key->share, false, &key->status));
    status = status ? status : wt_record_edit_write(&both->record, store);
    status = status
                 ? status
                 : wt_store_check_write(store, store->path, wt_temp_file_commit(&key->temp, true));
    status = status ? status : wt_record_edit_commit(&both->record, store);
    if (!status) {
        store->reached = key->share.next;
    }
    return status;
}

/* Moves an old copy past the leaves that are gone, and says whether it had to. */
static bool catch_up(transaction *both, const wt_store *store) {
    wt_share *share = &both->key.share;
    const wattle_count next = next_leaf(store, &both->record.record, share);
    if (wattle_count_compare(&next, &share->next) == 0) {
        return false;
    }
    wt_store_report(store, (wattle_file_store_event){.what = WATTLE_ERR_STORE_BEHIND,
                                                     .path = store->path,
                                                     .leaves = distance(&share->next, &next)});
    wt_record_add(&both->record.record, share);
    share->run = next;
    share->next = next;
    return true;
}

/* finish() follows, whatever this returns. */
static wattle_status lock_both(transaction **made, wt_store *store, bool adopting) {
    transaction *both = *made = malloc(sizeof *both);
    if (!both) {
        return wt_store_fail(store, WATTLE_ERR_MEMORY, store->path, 0);
    }
    wt_record_edit_clear(&both->record);
    wattle_status status = wt_key_edit_begin(&both->key, store);
    status = status ? status : wt_store_check_unbound(store, &both->key.share);
    return status ? status : wt_record_edit_begin(&both->record, store, adopting);
}

static void finish(transaction *both) {
    if (both) {
        wt_record_edit_end(&both->record);
        wt_key_edit_end(&both->key);
        free(both);
    }
}

/* Finds where the share's next `count` leaves end. Without the record's word for this share, the
 * file might be one of many copies, and nothing here could tell. */
static wattle_status find_leaves(wattle_count *end, transaction *both, wt_store *store,
                                 const wattle_count *count) {
    const wt_share *share = &both->key.share;
    if (wattle_count_compare(&share->next, &share->end) == 0) {
        return WATTLE_ERR_EXHAUSTED;
    }
    if (!wt_record_knows(&both->record.record, share)) {
        return wt_store_fail(store, WATTLE_ERR_RECORD_MISSING, both->record.path, 0);
    }
    const bool moved = catch_up(both, store);
    if (!wattle_count_add(end, &share->next, count) &&
        wattle_count_compare(end, &share->end) <= 0) {
        return WATTLE_OK;
    }
    /* The file keeps what it has learnt, in case it is taken to another machine. */
    const wattle_status status = moved ? commit(both, store) : WATTLE_OK;
    return status ? status : WATTLE_ERR_EXHAUSTED;
}

wattle_status wt_store_reserve(void *state, wattle_count *first, uint64_t count) {
    const wattle_count wanted = wattle_count_of(count);
    wattle_count end;
    transaction *both = NULL;
    wattle_status status = lock_both(&both, state, false);
    status = status ? status : find_leaves(&end, both, state, &wanted);
    if (!status) {
        *first = both->key.share.next;
        both->key.share.next = end;
        status = commit(both, state);
    }
    finish(both);
    return status;
}

/* A share that is not adopted yet moves too, and stays unadopted: adopting can then come second,
 * with no moment at which the old count could sign. */
static wattle_status skip_to_after(transaction *both, wt_store *store, const wattle_count *leaf) {
    wt_share *share = &both->key.share;
    const wattle_count one = wattle_count_of(1);
    const bool is_recorded = wt_record_knows(&both->record.record, share);
    if (is_recorded && catch_up(both, store) && wattle_count_compare(leaf, &share->next) < 0) {
        return commit(both, store);
    }
    const wattle_status status = wattle_count_add(&share->next, leaf, &one);
    if (status) {
        return status;
    }
    return is_recorded ? commit(both, store) : wt_key_edit_save(&both->key, store);
}

wattle_status wt_store_move_past(void *state, const wattle_count *leaf) {
    transaction *both = NULL;
    wattle_status status = lock_both(&both, state, false);
    if (!status && wattle_count_compare(leaf, &both->key.share.next) >= 0 &&
        wattle_count_compare(leaf, &both->key.share.end) < 0) {
        status = skip_to_after(both, state, leaf);
    }
    finish(both);
    return status;
}

wattle_status wattle_file_store_adopt(const char *path, const wattle_file_store_options *options) {
    wt_store *store = NULL;
    transaction *both = NULL;
    wattle_status status = wt_store_new(&store, path, options, 0);
    status = status ? status : lock_both(&both, store, true);
    if (!status) {
        (void)catch_up(both, store);
        status = commit(both, store);
    }
    finish(both);
    free(store);
    return status;
}

/* ---- Splitting ---- */

/* The share exists only once its parent has lost the leaves. Until then a blank holds its place, so
 * that a path that cannot be written costs nothing. */
static wattle_status write_share(transaction *both, wt_store *store, const char *path) {
    const wt_share *child = &both->child;
    wt_temp_file temp = {.fd = WT_NO_FILE};
    int error = wt_path_exists(path) ? EEXIST : 0;
    error = error ? error : wt_temp_file_begin(&temp, path, child->id, sizeof child->id);
    error = error ? error : wt_share_write(&temp, child, true, NULL);
    wattle_status status = wt_store_check_write(store, path, error);
    if (!status) {
        wt_record_add(&both->record.record, &both->key.share);
        wt_record_add(&both->record.record, child);
        both->key.share.run = child->end;
        both->key.share.next = child->end;
        status = commit(both, store);
    }
    if (!status) {
        error = wt_share_write(&temp, child, false, NULL);
        status =
            wt_store_check_write(store, path, error ? error : wt_temp_file_commit(&temp, false));
    }
    wt_temp_file_end(&temp);
    return status;
}

/* With a binding, the new share is a bound key. */
static wattle_status make_share(transaction *both, const wt_store *store, const wattle_count *end,
                                wattle_bytes binding) {
    uint8_t id[WT_SHARE_ID_SIZE];
    if (both->key.share.generation + 1 == WT_GENERATION_SPENT) {
        return wt_store_fail(store, WATTLE_ERR_STATE_DAMAGED, store->path, 0);
    }
    if (!wt_system_entropy(id, sizeof id)) {
        return WATTLE_ERR_RANDOM;
    }
    wt_share *child = &both->child;
    *child = both->key.share;
    wt_share_descend(child, id);
    child->first = child->next;
    child->run = child->next;
    child->end = *end;
    if (binding.len > 0) {
        /* To the file and to the record, all the leaves of a bound key are spent. */
        child->next = *end;
        child->binding_len = binding.len;
        memcpy(child->binding, binding.data, binding.len);
    }
    return WATTLE_OK;
}

static wattle_status split(const char *share_path, const char *path, const wattle_count *count,
                           wattle_bytes binding, const wattle_file_store_options *options) {
    if (!share_path || !count || wattle_count_clamp(count) == 0) {
        return WATTLE_ERR_ARGUMENT;
    }
    wt_store *store = NULL;
    transaction *both = NULL;
    char resolved[WT_PATH_SIZE];
    wt_share_range given = {.is_split_off = true};
    wattle_status status = wt_store_new(&store, path, options, 0);
    status = status
                 ? status
                 : wt_store_check_write(store, share_path, wt_path_resolve(resolved, share_path));
    status = status ? status : lock_both(&both, store, false);
    status = status ? status : find_leaves(&given.end, both, store, count);
    status = status ? status : make_share(both, store, &given.end, binding);
    if (!status) {
        given.scheme = both->child.scheme;
        given.first = both->child.first;
        status = write_share(both, store, resolved);
        wt_wipe(&both->child, sizeof both->child);
    }
    finish(both);
    if (!status) {
        wt_store_copy_cache(resolved, &given, store);
    }
    free(store);
    return status;
}

wattle_status wattle_file_store_split(const char *share_path, const char *path,
                                      const wattle_count *count,
                                      const wattle_file_store_options *options) {
    return split(share_path, path, count, (wattle_bytes){NULL, 0}, options);
}

wattle_status wattle_file_store_bind(const char *bound_path, const char *path,
                                     const wattle_count *count, const uint8_t *binding,
                                     size_t binding_len, const wattle_file_store_options *options) {
    if (!binding || binding_len == 0 || binding_len > WATTLE_MAX_BINDING_SIZE) {
        return WATTLE_ERR_ARGUMENT;
    }
    return split(bound_path, path, count, (wattle_bytes){binding, binding_len}, options);
}

/* ---- Looking without a lock ---- */

wattle_status wt_store_peek(wt_share *share, wattle_count *next, bool *is_recorded, wt_store *store,
                            bool lenient) {
    const bool first_look = !store->known;
    wattle_status status = first_look ? wt_store_read(share, store) : WATTLE_OK;
    if (status) {
        return status;
    }
    if (first_look && share->binding_len > 0) {
        *next = share->end;
        return WATTLE_OK;
    }
    /* The reverse of the order of writing, so that a running signer never makes the key look old.
     */
    wt_record_edit edit;
    store->lenient = lenient;
    const wattle_status record_status = wt_record_read(&edit, store);
    store->lenient = false;
    status = record_status && !lenient ? record_status : wt_store_read(share, store);
    if (!status) {
        *next = next_leaf(store, &edit.record, share);
        *is_recorded = !record_status && wt_record_knows(&edit.record, share);
    }
    wt_record_edit_end(&edit);
    return status;
}

wattle_status wt_store_remaining(void *state, wattle_count *count) {
    wt_share share;
    wattle_count next;
    bool is_recorded = false;
    const wattle_status status = wt_store_peek(&share, &next, &is_recorded, state, false);
    if (!status) {
        *count = distance(&next, &share.end);
    }
    wt_wipe(&share, sizeof share);
    return status;
}
