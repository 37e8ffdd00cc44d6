/* Pools: the work of signing that needs no message, done ahead of time.
 *
 * A pool belongs to one key and holds entries. For ML-DSA an entry is an attempt, and a signature
 * spends several; for a stateful scheme it is one reserved leaf. Any verifier accepts the
 * signatures. Any number of threads may sign from a pool while another fills it.
 *
 * An entry is as secret as the key, and using one twice gives the key away. So never copy or save a
 * pool's memory. A pool is empty in a forked child, and in a restored virtual machine if it has
 * WATTLE_POOL_EMPTIED_ON_RESTORE. Any other snapshot that is resumed twice is fatal. */
#ifndef WATTLE_POOL_H
#define WATTLE_POOL_H

#include <wattle/key.h>

typedef struct wattle_pool wattle_pool;

/* When the pool runs out, fail with WATTLE_ERR_POOL_EMPTY instead of signing the ordinary way. */
#define WATTLE_POOL_NO_FALLBACK 0x1U

#define WATTLE_MAX_POOL_CAPACITY 1048576

/* NULL means the defaults, and so does a zeroed struct. */
typedef struct wattle_pool_options {
    uint32_t flags;
    /* How many attempts meet a message side by side: up to 8, or zero for as many as the back end
     * hashes at once. With fewer, a signature spends fewer, and its slow cases are slower. */
    uint32_t lanes;
    /* In entries. Zero is 512 attempts; or a 64th of the leaves that the key has left, but at least
     * one, and at most 64 and 4 MiB. */
    size_t capacity;
    /* A source for filling. For attempts, the operating system's entropy is hashed in as well; in a
     * build without host/ there is none, so the source must never repeat, after a restart either.
     * One pool makes one call at a time, which must neither use the pool nor fork. */
    wattle_random_fn *random;
    void *random_state;
    /* Room for later options; leave it zero. */
    const void *reserved[8];
} wattle_pool_options;

/* An empty pool, for a secret or opened key that outlives it. WATTLE_ERR_OPERATION unless the
 * scheme has WATTLE_CAN_POOL. The memory is protected as far as the system allows: see
 * wattle_pool_info.protection. A forked child may fill its copy anew. */
WATTLE_CHECKED wattle_status wattle_pool_create(wattle_pool **pool, const wattle_key *key,
                                                const wattle_pool_options *options);

/* Stops the background thread, wipes the pool, and releases its memory unless that is the caller's.
 * The leaves in it are lost. NULL is allowed. */
WATTLE_API void wattle_pool_free(wattle_pool *pool);

#define WATTLE_POOL_ALL SIZE_MAX

/* Adds entries until it has added `most` or the pool is full, and waits if another thread is
 * filling. Leaves are reserved with one call to the store; WATTLE_ERR_EXHAUSTED means that there
 * was space and the key had none left. After a failure, what is in the pool is still good. */
WATTLE_CHECKED wattle_status wattle_pool_fill(wattle_pool *pool, size_t most);

/* Like wattle_sign(), but WATTLE_DETERMINISTIC is WATTLE_ERR_OPTION, and `random` serves only the
 * fallback. While the pool lasts, this makes no allocation, system call or blocking wait. */
WATTLE_CHECKED wattle_status wattle_pool_sign(uint8_t *signature, size_t signature_size,
                                              size_t *signature_len, wattle_pool *pool,
                                              const void *message, size_t message_len,
                                              const wattle_options *options);

/* ---- Counters ---- */

/* Bits of wattle_pool_info.protection. */
#define WATTLE_POOL_LOCKED 0x1U        /* kept out of swap */
#define WATTLE_POOL_UNDUMPED 0x2U      /* kept out of core dumps */
#define WATTLE_POOL_WIPED_ON_FORK 0x4U /* a child does not even get a copy of the entries */
/* The hypervisor tells this process when its virtual machine is restored or cloned. */
#define WATTLE_POOL_EMPTIED_ON_RESTORE 0x8U

/* Each is read by itself, so they need not add up while other threads use the pool. The totals
 * count from the pool's creation, and wrap around where a size_t does. */
typedef struct wattle_pool_info {
    size_t level; /* entries that are ready; for a stateful key, the leaves that freeing loses */
    size_t capacity;
    size_t entry_size;   /* in bytes */
    uint64_t made;       /* entries added */
    uint64_t spent;      /* entries that met a message */
    uint64_t judged;     /* of those, the ones up to and including each accepted one */
    uint64_t signatures; /* made from the pool */
    uint64_t misses;     /* requests for which the pool ran out */
    uint32_t lanes;      /* how many entries a signature takes at a time */
    uint32_t protection;
    wattle_status fill_status; /* of the latest fill, the background thread's included */
    uint64_t reserved[8];
} wattle_pool_info;

/* Makes no system call and never waits. All is zero for a NULL pool. */
WATTLE_API void wattle_pool_describe(wattle_pool_info *info, const wattle_pool *pool);

/* ---- Filling in the background ---- */

/* Starts a thread of ordinary priority that looks at the level every `interval_us` microseconds
 * (zero: 1000), since signing makes no system call to wake it. It replaces attempts at once, and
 * leaves when half are gone. A forked child has no such thread until it starts one. Starting,
 * stopping and freeing one pool must not overlap each other. */
WATTLE_CHECKED wattle_status wattle_pool_start(wattle_pool *pool, uint32_t interval_us);

/* Waits for the thread to end, if there is one. */
WATTLE_API void wattle_pool_stop(wattle_pool *pool);

/* ---- Without a heap ---- */

/* Zero if the scheme has no pools, or if the options are refused. */
WATTLE_API size_t wattle_pool_memory_size(wattle_scheme scheme, const wattle_pool_options *options);

/* Keeping this memory out of swap and core dumps is up to the caller. A forked child may share it
 * with its parent, and so never writes to it: there the pool stays empty, filling and starting give
 * WATTLE_ERR_FORKED, and freeing does nothing. */
WATTLE_CHECKED wattle_status wattle_pool_create_in(wattle_pool **pool, void *memory,
                                                   size_t memory_size, const wattle_key *key,
                                                   const wattle_pool_options *options);

#endif
