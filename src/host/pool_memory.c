/* A pool in a private mapping of its own, so that the system can guard its pages. */
#include "api/pool/pool.h"

#include <sys/mman.h>
#include <unistd.h>

static void release(void *memory, size_t size) {
    (void)munmap(memory, size);
}

/* Each measure is taken where the system has it and its limits allow. */
static uint32_t protect_pages(uint8_t *memory, size_t entries_at, size_t size) {
    uint32_t protection = 0;
#if defined(MADV_DONTDUMP)
    protection |= madvise(memory, size, MADV_DONTDUMP) == 0 ? WATTLE_POOL_UNDUMPED : 0;
#elif defined(MADV_NOCORE)
    protection |= madvise(memory, size, MADV_NOCORE) == 0 ? WATTLE_POOL_UNDUMPED : 0;
#endif
    uint8_t *entries = memory + entries_at;
    bool wiped = false;
#if defined(MADV_WIPEONFORK)
    wiped = madvise(entries, size - entries_at, MADV_WIPEONFORK) == 0;
#elif defined(INHERIT_ZERO)
    wiped = minherit(entries, size - entries_at, INHERIT_ZERO) == 0;
#endif
#ifdef MADV_HUGEPAGE
    /* With small pages, nearly every entry that is read misses the TLB. */
    (void)madvise(entries, size - entries_at, MADV_HUGEPAGE);
#endif
    return protection | (wiped ? WATTLE_POOL_WIPED_ON_FORK : 0) |
           (mlock(memory, size) == 0 ? WATTLE_POOL_LOCKED : 0);
}

static uint32_t protect(const wattle_pool *pool) {
    uint8_t *memory = pool->memory;
    return protect_pages(memory, (size_t)(pool->ring.entries - memory), pool->memory_size);
}

static const wt_pool_memory_calls mapped = {protect, release};

wattle_status wattle_pool_create(wattle_pool **pool, const wattle_key *key,
                                 const wattle_pool_options *options) {
    if (pool == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    *pool = NULL;
    wt_pool_layout layout;
    wattle_status status = wt_pool_lay_out(&layout, key, options, (size_t)sysconf(_SC_PAGESIZE));
    if (status != WATTLE_OK) {
        return status;
    }
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS;
    /* cppcheck-suppress invalidFunctionArg ; an anonymous mapping has no descriptor */
    void *memory = mmap(NULL, layout.size, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (memory == MAP_FAILED) {
        return WATTLE_ERR_MEMORY;
    }
    const uint32_t protection = protect_pages(memory, layout.entries_at, layout.size);
    status = wt_pool_place(pool, memory, &layout, key, options);
    if (status != WATTLE_OK) {
        release(memory, layout.size);
        return status;
    }
    (*pool)->mapped = &mapped;
    atomic_store(&(*pool)->protection, protection);
    return WATTLE_OK;
}
