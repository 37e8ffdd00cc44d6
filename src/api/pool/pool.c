/* All that a pool does away from a message: making, filling, counting and freeing it. */
#include "api/pool/pool.h"

#include "api/stateful/signer.h"
#include "base/secret.h"
#include "base/system.h"

enum {
    DEFAULT_ATTEMPTS = 512,
    LEAF_SHARE = 64,
    MOST_DEFAULT_LEAVES = 64,
    MOST_DEFAULT_LEAF_BYTES = 4 << 20
};

static const wattle_pool_options defaults;

#define WT_FAMILY(name) extern const wt_pooling_calls wt_##name##_pooling;
WT_FAMILIES
#undef WT_FAMILY

#define WT_FAMILY(name) &wt_##name##_pooling,
static const wt_pooling_calls *const poolings[] = {WT_FAMILIES NULL};

/* NULL for a stateful family. */
static const wt_pooling_calls *pooling_of(const wt_family *family) {
    const wt_pooling_calls *const *calls = poolings;
    while (*calls != NULL && (*calls)->family != family) {
        calls++;
    }
    return *calls;
}

static wattle_status check_options(const wattle_pool_options *options) {
    bool refused =
        (options->flags & ~WATTLE_POOL_NO_FALLBACK) != 0 || options->lanes > WT_POOL_MAX_WAVE;
    for (size_t i = 0; i < WT_COUNT(options->reserved); i++) {
        refused |= options->reserved[i] != NULL;
    }
    if (refused) {
        return WATTLE_ERR_OPTION;
    }
    return options->capacity > WATTLE_MAX_POOL_CAPACITY ? WATTLE_ERR_POOL_CAPACITY : WATTLE_OK;
}

/* The default capacity's share of a key's leaves: at least one. */
static size_t default_share_of(const wattle_count *leaves) {
    const uint64_t share = wattle_count_clamp(leaves) / LEAF_SHARE;
    if (share == 0) {
        return 1;
    }
    return share < MOST_DEFAULT_LEAVES ? (size_t)share : MOST_DEFAULT_LEAVES;
}

/* Sets the entries' size and their default number, and returns the size of the pool's own key. */
static size_t measure(wt_pool_layout *layout, const wt_family *family, wattle_scheme scheme) {
    const wt_pooling_calls *pooling = pooling_of(family);
    if (pooling != NULL) {
        layout->entry_size = pooling->attempt_size(scheme);
        layout->capacity = DEFAULT_ATTEMPTS;
        return wattle_key_prepared_memory_size(scheme, WATTLE_KEY_SEED);
    }
    wt_hypertree shape;
    wt_hypertree_plan(&shape, family->hypertree, scheme);
    const wattle_count leaves = wt_index_power(wt_hypertree_height(&shape));
    layout->entry_size = wt_ready_leaf_size(&shape);
    layout->capacity =
        wt_min(default_share_of(&leaves), MOST_DEFAULT_LEAF_BYTES / layout->entry_size);
    return 0;
}

static wattle_status lay_out(wt_pool_layout *layout, wattle_scheme scheme,
                             const wattle_pool_options *options, size_t boundary) {
    options = options != NULL ? options : &defaults;
    wt_scheme found;
    wattle_status status = wt_scheme_lookup(&found, scheme, WATTLE_CAN_POOL);
    if (status == WATTLE_OK) {
        status = check_options(options);
    }
    if (status != WATTLE_OK) {
        return status;
    }
    const size_t key_size = measure(layout, found.family, scheme);
    if (options->capacity != 0) {
        layout->capacity = options->capacity;
    }
    if (layout->capacity > SIZE_MAX / 2 / layout->entry_size) {
        return WATTLE_ERR_POOL_CAPACITY;
    }
    layout->key_at = sizeof(wattle_pool) + layout->capacity * sizeof(atomic_uchar);
    layout->entries_at = (layout->key_at + key_size + boundary - 1) & ~(boundary - 1);
    layout->size = layout->entries_at + layout->capacity * layout->entry_size;
    return WATTLE_OK;
}

wattle_status wt_pool_lay_out(wt_pool_layout *layout, const wattle_key *key,
                              const wattle_pool_options *options, size_t boundary) {
    wt_checked_key checked;
    wattle_status status = wt_check_key(&checked, key, WATTLE_CAN_SIGN, WATTLE_KEY_SECRET);
    if (status == WATTLE_OK) {
        status = lay_out(layout, checked.view.scheme, options, boundary);
    }
    return status;
}

size_t wattle_pool_memory_size(wattle_scheme scheme, const wattle_pool_options *options) {
    wt_pool_layout layout;
    return lay_out(&layout, scheme, options, WT_ALIGNMENT) == WATTLE_OK
               ? layout.size + WT_ALIGNMENT - 1
               : 0;
}

wattle_status wt_pool_place(wattle_pool **pool, void *memory, const wt_pool_layout *layout,
                            const wattle_key *key, const wattle_pool_options *options) {
    options = options != NULL ? options : &defaults;
    uint8_t *bytes = memory;
    if (key->signer == NULL) {
        wattle_key *prepared = NULL;
        const wattle_status status = wattle_key_prepare_in(
            &prepared, bytes + layout->key_at, layout->entries_at - layout->key_at, key);
        if (status != WATTLE_OK) {
            return status;
        }
        key = prepared;
    }
    wattle_pool *made = memory;
    *made = (wattle_pool){.key = key,
                          .flags = options->flags,
                          .lanes = key->signer != NULL ? 1 : options->lanes,
                          .follows_key = key->signer != NULL && options->capacity == 0,
                          .randomness = {false, options->random, options->random_state},
                          .memory = memory,
                          .pooling = pooling_of(key->scheme.family),
                          .memory_size = layout->size};
    atomic_store(&made->limit, layout->capacity);
    wt_ring_place(&made->ring, bytes + layout->entries_at, (void *)(made + 1), layout->entry_size,
                  layout->capacity);
    atomic_store(&made->vm_generation, wt_system_vm_generation());
    wt_pool_set_owner(made, wt_system_epoch());
    *pool = made;
    return WATTLE_OK;
}

wattle_status wattle_pool_create_in(wattle_pool **pool, void *memory, size_t memory_size,
                                    const wattle_key *key, const wattle_pool_options *options) {
    if (pool == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    *pool = NULL;
    wt_pool_layout layout;
    wattle_status status = wt_pool_lay_out(&layout, key, options, WT_ALIGNMENT);
    if (status == WATTLE_OK) {
        status = wt_check_output(memory, memory_size, layout.size + WT_ALIGNMENT - 1);
    }
    return status == WATTLE_OK
               ? wt_pool_place(pool, wt_align_pointer(memory), &layout, key, options)
               : status;
}

/* Signing leaves a note in its entry, since it may make no system call. This passes every entry
 * that the filler has found vacant, so none is overwritten before it is logged. */
static void log_spent_leaves(wattle_pool *pool) {
    const void *entry = NULL;
    while (pool->unlogged > 0 && wt_pool_is_owned(pool, wt_system_epoch()) &&
           (entry = wt_ring_returned(&pool->ring, pool->unlogged)) != NULL) {
        pool->unlogged--;
        wt_ready_leaf_log(entry, pool->key->signer);
    }
}

void wattle_pool_free(wattle_pool *pool) {
    if (!wt_pool_exists(pool) || !wt_pool_is_writable(pool, wt_system_epoch())) {
        return;
    }
    if (pool->refiller != NULL) {
        pool->stop_refiller(pool);
    }
    log_spent_leaves(pool);
    void *memory = pool->memory;
    const size_t size = pool->memory_size;
    const wt_pool_memory_calls *mapped = pool->mapped;
    wt_wipe(memory, size);
    if (mapped != NULL) {
        mapped->release(memory, size);
    }
}

/* ---- Filling ---- */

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

void wt_pool_settle(wattle_pool *pool) {
    lock(pool, wt_system_epoch());
    log_spent_leaves(pool);
    unlock(pool);
}

/* In a forked child. Its threads keep away from the ring until the owner has changed. */
static void take_over(wattle_pool *pool, uint64_t epoch) {
    atomic_store(&pool->protection, pool->mapped->protect(pool));
    wt_wipe(pool->ring.entries, pool->ring.capacity * pool->ring.entry_size);
    wt_ring_clear(&pool->ring);
    pool->unlogged = 0;
    wt_pool_set_owner(pool, epoch);
}

/* After a restore, unlike a fork, other threads may be signing. So this takes the old entries as
 * they do, and they throw away whatever they make of one. */
static void drop_entries(wattle_pool *pool) {
    wt_wave wave;
    do {
        const size_t slot = wt_ring_take(&wave, &pool->ring, WT_POOL_MAX_WAVE);
        for (size_t i = 0; i < wave.count; i++) {
            wt_wipe(wave.entries[i], pool->ring.entry_size);
        }
        wt_ring_give_back(&pool->ring, slot, wave.count);
    } while (wave.count > 0);
}

static size_t missing_entries(const wattle_pool *pool, size_t most) {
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

/* The caller's source may repeat after a fork or a restart, and that would give the key away. So
 * where there is a system, its entropy is hashed in as well. */
static wattle_status draw_fresh(uint8_t fresh[WT_POOL_FRESH_SIZE], const wattle_pool *pool) {
    wattle_status status = wt_random_bytes(fresh, WT_POOL_FRESH_SIZE, &pool->randomness);
    if (WT_HAS_SYSTEM && status == WATTLE_OK && pool->randomness.source != NULL) {
        uint8_t both[2 * WT_POOL_FRESH_SIZE];
        wt_copy(both, fresh, WT_POOL_FRESH_SIZE);
        status = wt_random_bytes(both + WT_POOL_FRESH_SIZE, WT_POOL_FRESH_SIZE,
                                 &pool->system_randomness);
        wt_sponge_hash(fresh, WT_POOL_FRESH_SIZE, WT_SHAKE256, both, sizeof both);
        wt_wipe(both, sizeof both);
    }
    return status;
}

static wattle_status fill_attempts(wattle_pool *pool, size_t wanted, uint64_t epoch) {
    const wattle_key *key = pool->key;
    uint8_t fresh[WT_POOL_FRESH_SIZE];
    wattle_status status = unless_forked(draw_fresh(fresh, pool), epoch);
    while (status == WATTLE_OK && wanted > 0) {
        wt_wave wave;
        wt_ring_next_vacant(&wave, &pool->ring, wt_min(wanted, WT_POOL_MAX_WAVE));
        pool->pooling->make(&wave, &key->view, fresh, pool->next_number);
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
        atomic_store(&pool->limit, wt_min(pool->ring.capacity, default_share_of(&remaining)));
        *wanted = missing_entries(pool, *wanted);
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
            pool->unlogged++;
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
    /* If it changes again during this fill, the new entries count as old ones too. */
    const uint32_t vm_generation = wt_system_vm_generation();
    if (!wt_pool_is_current(pool, vm_generation)) {
        drop_entries(pool);
        atomic_store(&pool->vm_generation, vm_generation);
    }
    const size_t wanted = wt_ring_count_vacant(&pool->ring, missing_entries(pool, most));
    log_spent_leaves(pool);
    wattle_status status = WATTLE_OK;
    if (wanted > 0 && wt_system_epoch() == epoch) {
        const bool changed_dit = wt_dit_set();
        status = pool->key->signer != NULL ? fill_leaves(pool, wanted, epoch)
                                           : fill_attempts(pool, wanted, epoch);
        wt_dit_restore(changed_dit);
        wt_ring_prefetch_front(&pool->ring, WARMED_SIZE);
    }
    if (wt_system_epoch() != epoch) {
        return WATTLE_ERR_FORKED;
    }
    atomic_store(&pool->fill_status, (int)status);
    unlock(pool);
    return status;
}

/* ---- Counters ---- */

size_t wt_pool_lanes(const wattle_pool *pool) {
    return pool->lanes != 0 ? pool->lanes : wt_keccak_current()->lanes;
}

void wattle_pool_describe(wattle_pool_info *info, const wattle_pool *pool) {
    if (info == NULL) {
        return;
    }
    *info = (wattle_pool_info){0};
    if (!wt_pool_exists(pool)) {
        return;
    }
    if (wt_pool_is_owned(pool, wt_system_epoch())) {
        info->level =
            wt_pool_is_current(pool, wt_system_vm_generation()) ? wt_ring_level(&pool->ring) : 0;
        info->protection = atomic_load(&pool->protection) |
                           (wt_system_watches_vm() ? WATTLE_POOL_EMPTIED_ON_RESTORE : 0);
    }
    info->capacity = atomic_load(&pool->limit);
    info->entry_size = pool->ring.entry_size;
    info->made = atomic_load(&pool->made);
    const size_t signatures = atomic_load(&pool->signatures);
    const size_t judged = signatures + atomic_load(&pool->rejected);
    info->signatures = signatures;
    info->judged = judged;
    info->spent = judged + atomic_load(&pool->unjudged);
    info->misses = atomic_load(&pool->misses);
    info->lanes = (uint32_t)wt_pool_lanes(pool);
    info->fill_status = (wattle_status)atomic_load(&pool->fill_status);
}
