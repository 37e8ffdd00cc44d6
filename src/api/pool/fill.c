/* The offline phase. */
#include "api/pool/pool.h"

#include "api/stateful/ready_leaf.h"
#include "base/secret.h"
#include "base/system.h"

/* The oldest entries are used next, and filling has just pushed them out of the cache. This covers
 * what a signature is likely to spend. */
enum { WARMED_SIZE = 64 * 1024 };

/* A lock that bears another process's mark was held by a thread that a fork left behind. */
static void lock(wattle_pool *pool, uint64_t epoch) {
    const unsigned mark = (unsigned)(epoch + (epoch >> 32)) << 1 | 1;
    for (unsigned attempt = 0; atomic_exchange(&pool->fill_lock, mark) == mark; attempt++) {
        wt_system_pause(attempt);
    }
}

static void unlock(wattle_pool *pool) {
    atomic_store_explicit(&pool->fill_lock, 0, memory_order_release);
}

void wt_pool_await_fill(wattle_pool *pool) {
    lock(pool, wt_system_epoch());
    unlock(pool);
}

/* In a forked child. Its threads keep away from the ring until the owner has changed. */
static void take_over(wattle_pool *pool, uint64_t epoch) {
    atomic_store(&pool->protection, pool->mapped->protect(pool));
    wt_wipe(pool->ring.entries, pool->ring.capacity * pool->ring.entry_size);
    wt_ring_clear(&pool->ring);
    wt_pool_set_owner(pool, epoch);
}

static size_t room_for(const wattle_pool *pool, size_t most) {
    const size_t limit = atomic_load(&pool->limit);
    return wt_min(most, limit - wt_min(wt_ring_level(&pool->ring), limit));
}

static void add(wattle_pool *pool, size_t count) {
    wt_pool_tally(&pool->made, count);
    wt_ring_add(&pool->ring, count);
}

/* A callback or a signal handler may fork, and the child must not go on with the parent's fill. */
static wattle_status unless_forked(wattle_status status, uint64_t epoch) {
    return wt_system_epoch() == epoch ? status : WATTLE_ERR_FORKED;
}

static wattle_status fill_attempts(wattle_pool *pool, size_t wanted, uint64_t epoch) {
    const wattle_key *key = pool->key;
    uint8_t fresh[WT_POOL_FRESH_SIZE];
    wattle_status status =
        unless_forked(wt_random_bytes(fresh, sizeof fresh, &pool->randomness), epoch);
    while (status == WATTLE_OK && wanted > 0) {
        wt_wave wave;
        wt_ring_next_vacant(&wave, &pool->ring, wt_min(wanted, WT_POOL_MAX_WAVE));
        key->scheme.family->pooling->make(&wave, &key->view, fresh, pool->next_number);
        status = unless_forked(status, epoch);
        if (status == WATTLE_OK) {
            pool->next_number += wave.count;
            add(pool, wave.count);
            wanted -= wave.count;
        }
    }
    wt_wipe(fresh, sizeof fresh);
    return status;
}

/* Lowers *wanted to what the key can spare, and has it hold that many. */
static wattle_status reserve_leaves(size_t *wanted, wattle_pool *pool) {
    wattle_count remaining;
    const wattle_status status = wattle_key_remaining(&remaining, pool->key);
    if (status != WATTLE_OK) {
        return status;
    }
    if (pool->follows_key) {
        atomic_store(&pool->limit, wt_min(pool->ring.capacity, wt_pool_share_of(&remaining)));
        *wanted = room_for(pool, *wanted);
    }
    const uint64_t left = wattle_count_clamp(&remaining);
    if (left < *wanted) {
        *wanted = (size_t)left;
    }
    if (left == 0) {
        return WATTLE_ERR_EXHAUSTED;
    }
    /* If another signer has just taken some, the rest are reserved one by one. */
    const wattle_status reserved = wattle_key_reserve(pool->key, *wanted);
    return reserved == WATTLE_ERR_EXHAUSTED ? WATTLE_OK : reserved;
}

static wattle_status fill_leaves(wattle_pool *pool, size_t wanted, uint64_t epoch) {
    wattle_status status = unless_forked(reserve_leaves(&wanted, pool), epoch);
    for (size_t made = 0; status == WATTLE_OK && made < wanted; made++) {
        wt_wave slot;
        wt_ring_next_vacant(&slot, &pool->ring, 1);
        status = unless_forked(
            wt_ready_leaf_make(slot.entries[0], pool->key->signer, &pool->randomness), epoch);
        if (status == WATTLE_OK) {
            add(pool, 1);
        } else if (status == WATTLE_ERR_EXHAUSTED && made > 0) {
            return WATTLE_OK;
        }
    }
    return status;
}

wattle_status wattle_pool_fill(wattle_pool *pool, size_t most) {
    if (!wt_pool_exists(pool)) {
        return WATTLE_ERR_ARGUMENT;
    }
    const uint64_t epoch = wt_system_epoch();
    if (!wt_pool_is_writable(pool, epoch)) {
        return WATTLE_ERR_FORKED;
    }
    lock(pool, epoch);
    if (!wt_pool_is_owned(pool, epoch)) {
        take_over(pool, epoch);
    }
    const size_t wanted = wt_ring_count_room(&pool->ring, room_for(pool, most));
    wattle_status status = WATTLE_OK;
    if (wanted > 0) {
        status = pool->key->signer != NULL ? fill_leaves(pool, wanted, epoch)
                                           : fill_attempts(pool, wanted, epoch);
        wt_ring_prefetch_front(&pool->ring, WARMED_SIZE);
    }
    if (wt_system_epoch() != epoch) {
        return WATTLE_ERR_FORKED;
    }
    atomic_store(&pool->fill_status, (int)status);
    unlock(pool);
    return status;
}
