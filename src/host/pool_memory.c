/* A pool in a private mapping of its own, so that the system can guard its pages. */
#include "api/pool/pool.h"
#include "host/pages.h"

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
