/* The leaves that an opened key holds, and the public calls about them. */
#include "api/stateful/signer.h"

#include "api/key.h"
#include "base/secret.h"

/* A lock that bears another process's mark was held by a thread that a fork left behind, perhaps
 * half-way through a change to the trees. */
void wt_signer_lock(wt_signer *signer) {
    const uint64_t epoch = wt_system_epoch();
    const unsigned mark = (unsigned)epoch << 1 | 1;
    unsigned seen = 0;
    for (unsigned attempt = 0; (seen = atomic_exchange(&signer->lock, mark)) == mark; attempt++) {
        wt_system_pause(attempt);
    }
    signer->changed_dit = wt_dit_set();
    if (seen != 0) {
        wt_trees_discard(&signer->trees, WT_DISCARD_MEMORY);
    }
    const wt_instance now = wt_current_instance();
    if (!wt_same_instance(signer->owner, now)) {
        signer->owner = now;
        signer->range_count = 0;
    }
}

void wt_signer_unlock(wt_signer *signer) {
    wt_dit_restore(signer->changed_dit);
    atomic_store_explicit(&signer->lock, 0, memory_order_release);
}

/* No more than was once asked for, so it fits. */
static uint64_t held_leaves(const wt_signer *signer) {
    uint64_t held = 0;
    for (size_t i = 0; i < signer->range_count; i++) {
        held += signer->ranges[i].count;
    }
    return held;
}

static void drop_first_range(wt_signer *signer) {
    signer->range_count--;
    wt_move(signer->ranges, signer->ranges + 1, signer->range_count * sizeof *signer->ranges);
}

/* The store is trusted with the past, but not to contradict what this key has seen. */
static wattle_status ask_store(wt_range *range, wattle_count *end, const wt_signer *signer) {
    /* A store that forgets to answer gives no leaf. */
    wt_fill(&range->first, 0xff, sizeof range->first);
    const wattle_status status =
        signer->store.reserve(signer->store.state, &range->first, range->count);
    if (status != WATTLE_OK) {
        return status;
    }
    const wattle_count leaves = wt_index_power(wt_hypertree_height(&signer->trees.key));
    const wattle_count count = wattle_count_of(range->count);
    const bool sound = wattle_count_compare(&range->first, &signer->given_end) >= 0 &&
                       wattle_count_add(end, &range->first, &count) == WATTLE_OK &&
                       wattle_count_compare(end, &leaves) <= 0;
    return sound ? WATTLE_OK : WATTLE_ERR_STORE_RANGE;
}

static wattle_status hold(wt_signer *signer, uint64_t count) {
    const uint64_t held = held_leaves(signer);
    if (held >= count) {
        return WATTLE_OK;
    }
    /* If the list is full, the oldest range is given up and asked for again. */
    const bool full = signer->range_count == WT_MAX_HELD_RANGES;
    wt_range range = {.count = count - held + (full ? signer->ranges[0].count : 0)};
    wattle_count end;
    const wattle_status status = ask_store(&range, &end, signer);
    if (status != WATTLE_OK) {
        return status;
    }
    if (full) {
        drop_first_range(signer);
    }
    if (signer->range_count > 0 && wattle_count_compare(&range.first, &signer->given_end) == 0) {
        signer->ranges[signer->range_count - 1].count += range.count;
    } else {
        signer->ranges[signer->range_count++] = range;
    }
    signer->given_end = end;
    return WATTLE_OK;
}

static wattle_status get_ready(wt_signer *signer, uint64_t count) {
    const wattle_status status = hold(signer, count);
    return status == WATTLE_OK ? wt_trees_seek(&signer->trees, &signer->ranges[0].first) : status;
}

wattle_status wt_signer_take_leaf(wattle_count *index, wt_signer *signer) {
    const wattle_status ready = get_ready(signer, 1);
    if (ready != WATTLE_OK) {
        return ready;
    }
    wt_range *range = &signer->ranges[0];
    const wattle_count one = wattle_count_of(1);
    *index = range->first;
    const wattle_status status = wattle_count_add(&range->first, index, &one);
    if (--range->count == 0) {
        drop_first_range(signer);
    }
    return status;
}

static wattle_status check_stateful(const wattle_key *key) {
    if (key == NULL || key->scheme.family == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    if ((key->scheme.shape.abilities & WATTLE_IS_STATEFUL) == 0) {
        return WATTLE_ERR_OPERATION;
    }
    return key->signer != NULL ? WATTLE_OK : WATTLE_ERR_NO_SECRET;
}

wattle_status wattle_key_reserve(const wattle_key *key, uint64_t count) {
    wattle_status status = check_stateful(key);
    if (status == WATTLE_OK && count > 0) {
        wt_signer_lock(key->signer);
        status = get_ready(key->signer, count);
        wt_signer_unlock(key->signer);
    }
    return status;
}

wattle_status wattle_key_remaining(wattle_count *remaining, const wattle_key *key) {
    if (remaining == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    *remaining = wattle_count_of(0);
    wattle_status status = check_stateful(key);
    if (status != WATTLE_OK) {
        return status;
    }
    wt_signer *signer = key->signer;
    wattle_count stored = wattle_count_of(0);
    wt_signer_lock(signer);
    const wattle_count held = wattle_count_of(held_leaves(signer));
    status = signer->store.remaining(signer->store.state, &stored);
    wt_signer_unlock(signer);
    return status == WATTLE_OK ? wattle_count_add(remaining, &stored, &held) : status;
}

uint64_t wattle_key_held(const wattle_key *key) {
    if (check_stateful(key) != WATTLE_OK) {
        return 0;
    }
    wt_signer_lock(key->signer);
    const uint64_t held = held_leaves(key->signer);
    wt_signer_unlock(key->signer);
    return held;
}

wattle_status wattle_key_move_past(const wattle_key *key, const wattle_count *leaf) {
    wattle_status status = leaf != NULL ? check_stateful(key) : WATTLE_ERR_ARGUMENT;
    if (status != WATTLE_OK) {
        return status;
    }
    wt_signer *signer = key->signer;
    wt_signer_lock(signer);
    /* Whoever used that leaf may have gone on to the rest of its range. */
    while (signer->range_count > 0 && wattle_count_compare(&signer->ranges[0].first, leaf) <= 0) {
        drop_first_range(signer);
    }
    status = signer->store.move_past != NULL ? signer->store.move_past(signer->store.state, leaf)
                                             : WATTLE_ERR_OPERATION;
    wt_signer_unlock(signer);
    return status;
}

wattle_status wattle_signature_leaf(wattle_count *leaf, wattle_scheme scheme,
                                    const uint8_t *signature, size_t signature_len) {
    if (leaf == NULL || (signature == NULL && signature_len > 0)) {
        return WATTLE_ERR_ARGUMENT;
    }
    wt_scheme found;
    wattle_status status = wt_scheme_lookup(&found, scheme, WATTLE_IS_STATEFUL);
    if (status == WATTLE_OK &&
        !found.family->hypertree->read_index(leaf, scheme, signature, signature_len)) {
        status = WATTLE_ERR_SIGNATURE;
    }
    if (status != WATTLE_OK) {
        *leaf = wattle_count_of(0);
    }
    return status;
}

wattle_status wattle_key_find_leaf(wattle_count *leaf, const wattle_key *key,
                                   const uint8_t *signature, size_t signature_len) {
    enum { HSS_PREFIX_SIZE = 4 };
    wattle_status status = check_stateful(key);
    if (status != WATTLE_OK) {
        return status;
    }
    wt_signer *signer = key->signer;
    const wt_hypertree *own = &signer->trees.key;
    wattle_scheme form = own->scheme;
    ptrdiff_t shift = 0;
    if (own->depth == 1 && WT_FAMILY_ID(form) == WT_FAMILY_ID(WATTLE_LMS)) {
        if (signature_len == own->signature_size + HSS_PREFIX_SIZE) {
            form = WATTLE_HSS;
            shift = HSS_PREFIX_SIZE;
        } else if (signature_len == own->signature_size - HSS_PREFIX_SIZE) {
            form = WATTLE_LMS;
            shift = -HSS_PREFIX_SIZE;
        }
    }
    status = wattle_signature_leaf(leaf, form, signature, signature_len);
    if (status != WATTLE_OK) {
        return status;
    }
    wt_signer_lock(signer);
    const bool is_own = signature_len == own->signature_size + (size_t)shift &&
                        wt_trees_recognise(&signer->trees, signature, shift, leaf);
    wt_signer_unlock(signer);
    if (!is_own) {
        *leaf = wattle_count_of(0);
    }
    return is_own ? WATTLE_OK : WATTLE_ERR_SIGNATURE;
}

void wt_signer_close(wt_signer *signer) {
    wt_signer_lock(signer);
    wt_cache_save_rest(&signer->trees, 1);
    wt_signer_unlock(signer);
    if (signer->store.close != NULL) {
        signer->store.close(signer->store.state);
    }
}
