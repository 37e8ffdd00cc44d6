#include "api/stateful/signer.h"

#include "api/key.h"
#include "base/secret.h"
#include "base/system.h"
#include "merkle/sign.h"

/* A lock that bears another process's mark was held by a thread that a fork left behind, perhaps
 * half-way through a change to the trees. */
static void lock(wt_signer *signer) {
    const uint64_t epoch = wt_system_epoch();
    const unsigned mark = (unsigned)epoch << 1 | 1;
    unsigned seen = 0;
    for (unsigned attempt = 0; (seen = atomic_exchange(&signer->lock, mark)) == mark; attempt++) {
        wt_system_pause(attempt);
    }
    if (seen != 0) {
        wt_forest_forget(&signer->forest);
    }
    if (signer->epoch != epoch) {
        signer->epoch = epoch;
        signer->range_count = 0;
    }
}

static void unlock(wt_signer *signer) {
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
    const wattle_count leaves = wt_index_power(wt_hypertree_height(&signer->forest.key));
    const wattle_count count = wattle_count_of(range->count);
    const bool sound = wattle_count_compare(&range->first, &signer->frontier) >= 0 &&
                       wattle_count_add(end, &range->first, &count) == WATTLE_OK &&
                       wattle_count_compare(end, &leaves) <= 0;
    return sound ? WATTLE_OK : WATTLE_ERR_STORE_RANGE;
}

static wattle_status hold(wt_signer *signer, uint64_t count) {
    const uint64_t held = held_leaves(signer);
    if (held >= count) {
        return WATTLE_OK;
    }
    /* Without room for another range, the oldest is given up and asked for again. */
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
    if (signer->range_count > 0 && wattle_count_compare(&range.first, &signer->frontier) == 0) {
        signer->ranges[signer->range_count - 1].count += range.count;
    } else {
        signer->ranges[signer->range_count++] = range;
    }
    signer->frontier = end;
    return WATTLE_OK;
}

static wattle_status get_ready(wt_signer *signer, uint64_t count) {
    const wattle_status status = hold(signer, count);
    return status == WATTLE_OK ? wt_forest_seek(&signer->forest, &signer->ranges[0].first) : status;
}

static wattle_status take_leaf(wattle_count *index, wt_signer *signer) {
    wt_range *range = &signer->ranges[0];
    const wattle_count one = wattle_count_of(1);
    *index = range->first;
    const wattle_status status = wattle_count_add(&range->first, index, &one);
    if (--range->count == 0) {
        drop_first_range(signer);
    }
    return status;
}

wattle_status wt_draft_begin(wt_draft *draft, uint8_t *signature, wt_signer *signer,
                             const wt_randomness *randomness) {
    const wt_hypertree *key = &signer->forest.key;
    uint8_t fresh[WT_MERKLE_MAX_N];
    wattle_status status =
        key->fresh_size > 0 ? wt_random_bytes(fresh, key->fresh_size, randomness) : WATTLE_OK;
    if (status != WATTLE_OK) {
        return status;
    }
    wattle_count index;
    lock(signer);
    draft->epoch = signer->epoch;
    status = get_ready(signer, 1);
    if (status == WATTLE_OK) {
        status = take_leaf(&index, signer);
    }
    if (status == WATTLE_OK) {
        wt_forest_copy_out(signature, &signer->forest, &index);
        wt_tree_copy(&draft->tree, &signer->forest.lowest);
        wt_forest_tend(&signer->forest, &index);
    }
    unlock(signer);
    if (status == WATTLE_OK) {
        draft->leaf = wt_leaf_at(&key->levels[key->depth - 1], &index);
        key->calls->frame_message(&draft->hash, signature, key, &draft->tree, &index, fresh);
    }
    wt_wipe(fresh, sizeof fresh);
    return status;
}

wattle_status wt_draft_finish(wt_draft *draft, uint8_t *signature, const wt_signer *signer) {
    const wt_hypertree *key = &signer->forest.key;
    const bool forked = draft->epoch != wt_system_epoch();
    if (!forked) {
        uint8_t digest[WT_MERKLE_MAX_N];
        uint8_t *chains = signature + key->levels[key->depth - 1].chains_at;
        wt_tree_hash_finish(&draft->hash, digest);
        wt_merkle_sign(&(wt_merkle_signing){&draft->tree.place, draft->leaf, digest, chains}, 1);
        /* The chains are in the signature. */
        wt_declassify(chains, (size_t)draft->tree.key.chains * key->n);
    }
    wt_wipe(draft, sizeof *draft);
    return forked ? WATTLE_ERR_FORKED : WATTLE_OK;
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
        lock(key->signer);
        status = get_ready(key->signer, count);
        unlock(key->signer);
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
    lock(signer);
    const wattle_count held = wattle_count_of(held_leaves(signer));
    status = signer->store.remaining(signer->store.state, &stored);
    unlock(signer);
    return status == WATTLE_OK ? wattle_count_add(remaining, &stored, &held) : status;
}

uint64_t wattle_key_held(const wattle_key *key) {
    if (check_stateful(key) != WATTLE_OK) {
        return 0;
    }
    lock(key->signer);
    const uint64_t held = held_leaves(key->signer);
    unlock(key->signer);
    return held;
}

void wt_signer_close(wt_signer *signer) {
    lock(signer);
    wt_forest_save(&signer->forest, 1);
    unlock(signer);
    if (signer->store.close != NULL) {
        signer->store.close(signer->store.state);
    }
}
