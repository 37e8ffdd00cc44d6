/* Making, counting and freeing pools. */
#include "api/pool/pool.h"

#include "api/stateful/ready_leaf.h"
#include "base/secret.h"
#include "base/system.h"

enum {
    DEFAULT_ATTEMPTS = 512,
    LEAF_SHARE = 64,
    MOST_DEFAULT_LEAVES = 64,
    MOST_DEFAULT_LEAF_BYTES = 4 << 20
};

static const wattle_pool_options defaults;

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

size_t wt_pool_share_of(const wattle_count *leaves) {
    const uint64_t share = wattle_count_clamp(leaves) / LEAF_SHARE;
    if (share == 0) {
        return 1;
    }
    return share < MOST_DEFAULT_LEAVES ? (size_t)share : MOST_DEFAULT_LEAVES;
}

/* Sets the entries' size and their default number, and returns the size of the pool's own key. */
static size_t measure(wt_pool_layout *layout, const wt_family *family, wattle_scheme scheme) {
    if (family->hypertree == NULL) {
        layout->entry_size = family->pooling->attempt_size(scheme);
        layout->capacity = DEFAULT_ATTEMPTS;
        return wattle_key_prepared_memory_size(scheme, WATTLE_KEY_SEED);
    }
    wt_hypertree shape;
    wt_hypertree_plan(&shape, family->hypertree, scheme);
    const wattle_count leaves = wt_index_power(wt_hypertree_height(&shape));
    layout->entry_size = wt_ready_leaf_size(&shape);
    layout->capacity =
        wt_min(wt_pool_share_of(&leaves), MOST_DEFAULT_LEAF_BYTES / layout->entry_size);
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
    wt_checked_key operand;
    wattle_status status = wt_check_key(&operand, key, WATTLE_CAN_SIGN, WATTLE_KEY_SECRET);
    if (status == WATTLE_OK) {
        status = lay_out(layout, operand.view.scheme, options, boundary);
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
                          .memory_size = layout->size};
    atomic_store(&made->limit, layout->capacity);
    wt_ring_place(&made->ring, bytes + layout->entries_at, (void *)(made + 1), layout->entry_size,
                  layout->capacity);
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

void wattle_pool_free(wattle_pool *pool) {
    if (!wt_pool_exists(pool) || !wt_pool_is_writable(pool, wt_system_epoch())) {
        return;
    }
    if (pool->refiller != NULL) {
        pool->stop_refiller(pool);
    }
    void *memory = pool->memory;
    const size_t size = pool->memory_size;
    const wt_pool_memory_calls *mapped = pool->mapped;
    wt_wipe(memory, size);
    if (mapped != NULL) {
        mapped->release(memory, size);
    }
}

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
        info->level = wt_ring_level(&pool->ring);
        info->protection = atomic_load(&pool->protection);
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
