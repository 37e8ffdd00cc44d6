/* The pool object. */
#ifndef WT_API_POOL_POOL_H
#define WT_API_POOL_POOL_H

#include "api/key.h"
#include "api/pool/ring.h"

#include <wattle/pool.h>
#include <wattle/state.h>

/* For memory that host/ has mapped, which no other process shares. */
typedef struct wt_pool_memory_calls {
    /* Returns the protection that it got. A forked child has to ask again. */
    uint32_t (*protect)(const wattle_pool *pool);
    void (*release)(void *memory, size_t size);
} wt_pool_memory_calls;

/* The ring's flags and a prepared key follow this header. The entries come last, on a boundary of
 * their own, so that a fork can drop them and keep the rest. */
struct wattle_pool {
    wt_ring ring;

    /* Constant. */
    WT_ALIGNED const wattle_key *key; /* the caller's if it is stateful, or else a prepared copy */
    uint32_t flags;
    uint32_t lanes;   /* zero for the back end's */
    bool follows_key; /* whether `limit` is a share of the leaves that remain */
    wt_randomness randomness;
    void *memory;
    size_t memory_size;
    const wt_pool_memory_calls *mapped; /* NULL if the memory is the caller's */

    /* The halves of the epoch of the process whose entries these are. */
    atomic_uint owner[2];

    /* host/'s background thread, or NULL. */
    struct wt_refiller *refiller;
    void (*stop_refiller)(wattle_pool *pool);

    /* Written under the lock. */
    WT_ALIGNED atomic_uint fill_lock; /* zero, or a mark of the holder's process */
    uint64_t next_number;             /* of attempts */
    atomic_size_t limit;              /* the level at which the pool is full */
    atomic_size_t made;
    atomic_uint protection;
    atomic_int fill_status;

    /* Written by those who sign. */
    WT_ALIGNED atomic_size_t signatures;
    atomic_size_t rejected; /* attempts */
    atomic_size_t unjudged; /* attempts that were spent behind an accepted one */
    atomic_size_t misses;
};

/* Offsets from the header. */
typedef struct wt_pool_layout {
    size_t capacity;
    size_t entry_size;
    size_t key_at;
    size_t entries_at;
    size_t size;
} wt_pool_layout;

/* Checks the key and the options. The entries start at a multiple of `boundary`, a power of two
 * from WT_ALIGNMENT. */
wattle_status wt_pool_lay_out(wt_pool_layout *layout, const wattle_key *key,
                              const wattle_pool_options *options, size_t boundary);

/* `memory` is aligned to that boundary. */
wattle_status wt_pool_place(wattle_pool **pool, void *memory, const wt_pool_layout *layout,
                            const wattle_key *key, const wattle_pool_options *options);

/* A freed pool in the caller's memory is all zeros. */
WT_INLINE bool wt_pool_exists(const wattle_pool *pool) {
    return pool != NULL && pool->key != NULL;
}

/* Whether the entries were made in the process with this epoch. */
WT_INLINE bool wt_pool_is_owned(const wattle_pool *pool, uint64_t epoch) {
    return atomic_load(&pool->owner[0]) == (uint32_t)epoch &&
           atomic_load(&pool->owner[1]) == (uint32_t)(epoch >> 32);
}

WT_INLINE void wt_pool_set_owner(wattle_pool *pool, uint64_t epoch) {
    atomic_store(&pool->owner[0], (uint32_t)epoch);
    atomic_store(&pool->owner[1], (uint32_t)(epoch >> 32));
}

/* False in a child that may share the memory with the owner. */
WT_INLINE bool wt_pool_is_writable(const wattle_pool *pool, uint64_t epoch) {
    return pool->mapped != NULL || wt_pool_is_owned(pool, epoch);
}

WT_INLINE void wt_pool_tally(atomic_size_t *counter, size_t count) {
    atomic_fetch_add_explicit(counter, count, memory_order_relaxed);
}

/* How many entries a signature takes at a time. */
size_t wt_pool_lanes(const wattle_pool *pool);

/* The default capacity's share of a key's leaves: at least one. */
size_t wt_pool_share_of(const wattle_count *leaves);

/* Returns when a fill that is under way has ended. The pool must be writable. */
void wt_pool_await_fill(wattle_pool *pool);

#endif
