/* Taking leaves from a key file, to sign with or to give away. */
#include "base/secret.h"
#include "base/system.h"
#include "host/store.h"

#include <errno.h>
#include <string.h>

/* Both files under their locks. The key's keeps out other users of this file, and the record's the
 * users of its copies. */
typedef struct transaction {
    wt_key_edit key;
    wt_record_edit record;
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

/* Both drafts are on the disk before either counts, so a full disk costs no leaf. The key goes
 * first: a record ahead of it would make a mere crash look like a restored backup. */
static wattle_status commit(transaction *both, wt_store *store) {
    wt_key_edit *key = &both->key;
    wt_record_add(&both->record.record, &key->share);
    wattle_status status = wt_store_check_write(
        store, store->path, wt_share_draft(&key->draft, &key->share, false, &key->status));
    status = status ? status : wt_record_edit_write(&both->record, store);
    status =
        status ? status
               : wt_store_check_write(store, store->path, wt_file_draft_commit(&key->draft, true));
    status = status ? status : wt_record_edit_commit(&both->record, store);
    if (!status) {
        store->reached = key->share.next;
    }
    return status;
}

/* Moves an old copy past the leaves that are gone, and says whether it had to. */
static bool catch_up(transaction *both, const wt_store *store) {
    wt_share *share = &both->key.share;
    if (both->record.missing) {
        wt_store_report(store, (wattle_file_store_event){.what = WATTLE_ERR_RECORD_MISSING,
                                                         .path = both->record.path});
    }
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

/* Locks both files, and finds where the share's next `count` leaves end. */
static wattle_status begin(transaction *both, wattle_count *end, wt_store *store,
                           const wattle_count *count) {
    both->record = (wt_record_edit){.fd = WT_NO_FILE, .draft = {.fd = WT_NO_FILE}};
    wattle_status status = wt_key_edit_begin(&both->key, store);
    status = status ? status : wt_store_check_unbound(store, &both->key.share);
    status = status ? status : wt_record_edit_begin(&both->record, store);
    if (status) {
        return status;
    }
    const wt_share *share = &both->key.share;
    const bool moved = catch_up(both, store);
    if (!wattle_count_add(end, &share->next, count) &&
        wattle_count_compare(end, &share->end) <= 0) {
        return WATTLE_OK;
    }
    /* The file keeps what it has learnt, in case it is taken to another machine. */
    status = moved ? commit(both, store) : WATTLE_OK;
    return status ? status : WATTLE_ERR_EXHAUSTED;
}

static void finish(transaction *both) {
    wt_record_edit_end(&both->record);
    wt_key_edit_end(&both->key);
}

wattle_status wt_store_reserve(void *state, wattle_count *first, uint64_t count) {
    const wattle_count wanted = wattle_count_of(count);
    wattle_count end;
    transaction both;
    wattle_status status = begin(&both, &end, state, &wanted);
    if (!status) {
        *first = both.key.share.next;
        both.key.share.next = end;
        status = commit(&both, state);
    }
    finish(&both);
    return status;
}

/* The share exists only once its parent has lost the leaves. Until then a blank holds its place, so
 * that a path that cannot be written costs nothing. */
static wattle_status hand_over(transaction *both, wt_store *store, const wt_share *child,
                               const char *path) {
    wt_file_draft draft = {.fd = WT_NO_FILE};
    int error = wt_path_exists(path) ? EEXIST : 0;
    error = error ? error : wt_file_draft_begin(&draft, path, child->id, sizeof child->id);
    error = error ? error : wt_share_draft(&draft, child, true, NULL);
    wattle_status status = wt_store_check_write(store, path, error);
    if (!status) {
        wt_record_add(&both->record.record, &both->key.share);
        wt_record_add(&both->record.record, child);
        both->key.share.run = child->end;
        both->key.share.next = child->end;
        status = commit(both, store);
    }
    if (!status) {
        error = wt_share_draft(&draft, child, false, NULL);
        status =
            wt_store_check_write(store, path, error ? error : wt_file_draft_commit(&draft, false));
    }
    wt_file_draft_end(&draft);
    return status;
}

wattle_status wt_store_split(wt_store *store, const char *share_path, const wattle_count *count,
                             const uint8_t *binding, size_t binding_len) {
    wattle_count end;
    transaction both;
    wattle_status status = begin(&both, &end, store, count);
    if (!status && both.key.share.generation + 1 == WT_GENERATION_SPENT) {
        status = wt_store_fail(store, WATTLE_ERR_STATE_DAMAGED, store->path, 0);
    }
    uint8_t id[WT_SHARE_ID_SIZE];
    if (!status && !wt_system_entropy(id, sizeof id)) {
        status = WATTLE_ERR_RANDOM;
    }
    if (!status) {
        wt_share child = both.key.share;
        wt_share_descend(&child, id);
        child.first = child.next;
        child.run = child.next;
        child.end = end;
        if (binding_len > 0) {
            /* To the file and to the record, all the leaves of a bound key are spent. */
            child.next = end;
            child.binding_len = binding_len;
            memcpy(child.binding, binding, binding_len);
        }
        status = hand_over(&both, store, &child, share_path);
        wt_wipe(&child, sizeof child);
    }
    finish(&both);
    return status;
}

wattle_status wt_store_peek(wt_share *share, wattle_count *next, wt_store *store, bool lenient) {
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
    }
    wt_record_edit_end(&edit);
    return status;
}

wattle_status wt_store_remaining(void *state, wattle_count *count) {
    wt_share share;
    wattle_count next;
    const wattle_status status = wt_store_peek(&share, &next, state, false);
    if (!status) {
        *count = distance(&next, &share.end);
    }
    wt_wipe(&share, sizeof share);
    return status;
}
