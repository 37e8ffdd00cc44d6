/* What a system adds to a pool: a private mapping whose pages it can guard, and a thread that fills
 * the pool in the background. */
#include "api/pool/pool.h"

#include "host/platform.h"

#include <stdlib.h>

static uint32_t protect(const wattle_pool *pool) {
    uint8_t *memory = pool->memory;
    return wt_pages_protect(memory, (size_t)(pool->ring.entries - memory), pool->memory_size);
}

static const wt_pool_memory_calls mapped = {protect, wt_pages_release};

wattle_status wattle_pool_create(wattle_pool **pool, const wattle_key *key,
                                 const wattle_pool_options *options) {
    if (pool == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    *pool = NULL;
    wt_pool_layout layout;
    wattle_status status = wt_pool_lay_out(&layout, key, options, wt_page_size());
    if (status != WATTLE_OK) {
        return status;
    }
    void *memory = wt_pages_map(layout.size);
    if (memory == NULL) {
        return WATTLE_ERR_MEMORY;
    }
    const uint32_t protection = wt_pages_protect(memory, layout.entries_at, layout.size);
    status = wt_pool_place(pool, memory, &layout, key, options);
    if (status != WATTLE_OK) {
        wt_pages_release(memory, layout.size);
        return status;
    }
    (*pool)->mapped = &mapped;
    atomic_store(&(*pool)->protection, protection);
    return WATTLE_OK;
}

enum {
    DEFAULT_INTERVAL_US = 1000,
    /* A store that has failed, or has no leaves left, is not asked again at every interval. */
    RETRY_US = 100 * 1000,
    /* So that a large pool does not hold up stopping. */
    ATTEMPTS_PER_FILL = 256
};

typedef struct wt_refiller {
    wattle_pool *pool;
    uint32_t interval_us;
    uint64_t epoch; /* of the process that has the thread */
    wt_thread thread;
    wt_flag stop;
} wt_refiller;

/* Returns how long to rest. Leaves come in large lots, since each lot costs the store a sync. */
static uint32_t refill(const wt_refiller *refiller) {
    wattle_pool *pool = refiller->pool;
    const bool stateful = pool->key->signer != NULL;
    wattle_pool_info before;
    wattle_pool_describe(&before, pool);
    if (before.level > (stateful ? before.capacity / 2 : before.capacity - 1)) {
        wt_pool_settle(pool);
        return refiller->interval_us;
    }
    if (wattle_pool_fill(pool, stateful ? WATTLE_POOL_ALL : ATTEMPTS_PER_FILL) != WATTLE_OK) {
        return refiller->interval_us > RETRY_US ? refiller->interval_us : RETRY_US;
    }
    return atomic_load(&pool->made) != before.made ? 0 : refiller->interval_us;
}

static void run(void *state) {
    wt_refiller *refiller = state;
    while (!wt_flag_wait(&refiller->stop, refill(refiller))) {
    }
}

static bool launch(wt_refiller *refiller) {
    if (!wt_flag_begin(&refiller->stop)) {
        return false;
    }
    if (!wt_thread_start(&refiller->thread, run, refiller, true)) {
        wt_flag_end(&refiller->stop);
        return false;
    }
    return true;
}

wattle_status wattle_pool_start(wattle_pool *pool, uint32_t interval_us) {
    if (!wt_pool_exists(pool)) {
        return WATTLE_ERR_ARGUMENT;
    }
    const uint64_t epoch = wt_system_epoch();
    if (!wt_pool_is_writable(pool, epoch)) {
        return WATTLE_ERR_FORKED;
    }
    wattle_pool_stop(pool);
    wt_refiller *refiller = malloc(sizeof *refiller);
    if (refiller == NULL) {
        return WATTLE_ERR_MEMORY;
    }
    *refiller = (wt_refiller){.pool = pool,
                              .interval_us = interval_us != 0 ? interval_us : DEFAULT_INTERVAL_US,
                              .epoch = epoch};
    if (!launch(refiller)) {
        free(refiller);
        return WATTLE_ERR_THREAD;
    }
    pool->stop_refiller = wattle_pool_stop;
    pool->refiller = refiller;
    return WATTLE_OK;
}

void wattle_pool_stop(wattle_pool *pool) {
    const uint64_t epoch = wt_system_epoch();
    if (!wt_pool_exists(pool) || !wt_pool_is_writable(pool, epoch) || pool->refiller == NULL) {
        return;
    }
    wt_refiller *refiller = pool->refiller;
    pool->refiller = NULL;
    if (refiller->epoch == epoch) {
        wt_flag_raise(&refiller->stop);
        wt_thread_join(&refiller->thread);
        wt_flag_end(&refiller->stop);
    }
    free(refiller);
}
