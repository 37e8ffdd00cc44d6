/* A pool, and the ring that holds its entries. */
#ifndef WT_API_POOL_POOL_H
#define WT_API_POOL_POOL_H

#include "api/key.h"
#include "schemes/pooling.h"

#include <stdatomic.h>
#include <wattle/pool.h>
#include <wattle/state.h>

/* ---- The ring (ring.c) ---- */

/* A queue of entries that are made and used in place, by one filler and any number of takers.
 * Nobody ever waits. A taker owns its entries from a single compare-and-swap until it gives them
 * back, so no two get the same one, and the filler cannot overwrite them. */
typedef struct wt_ring {
    uint8_t *entries;
    atomic_uchar *occupied; /* for each entry: from when it is added until it is given back */
    size_t entry_size;
    size_t capacity;
    /* Positions wrap at this multiple of the capacity, which is above SIZE_MAX / 4. */
    size_t period;
    WT_ALIGNED atomic_size_t front; /* the position of the next entry to take */
    WT_ALIGNED atomic_size_t back;  /* and of the next to add */
} wt_ring;

/* `occupied` is `capacity` flags. */
void wt_ring_place(wt_ring *ring, uint8_t *entries, atomic_uchar *occupied, size_t entry_size,
                   size_t capacity);

/* Forgets all entries. Nobody else may be using the ring, but to read its level. */
void wt_ring_clear(wt_ring *ring);

size_t wt_ring_level(const wt_ring *ring);

/* For the filler: how many entries it can add, up to `most`; the next `count` of those; and adding
 * them once they are written. */
size_t wt_ring_count_vacant(const wt_ring *ring, size_t most);
void wt_ring_next_vacant(wt_wave *vacant, const wt_ring *ring, size_t count);
void wt_ring_add(wt_ring *ring, size_t count);

/* For the filler: the entry that was added `age` entries ago, from 1 up to the capacity. NULL until
 * it has been given back. */
const void *wt_ring_returned(const wt_ring *ring, size_t age);

/* Up to `most` entries, oldest first; none if the ring is empty. Returns the first slot. */
size_t wt_ring_take(wt_wave *taken, wt_ring *ring, size_t most);
void wt_ring_give_back(wt_ring *ring, size_t slot, size_t count);

/* Starts fetching `size` bytes from the front, or as many as lie before the end of the memory. */
void wt_ring_prefetch_front(const wt_ring *ring, size_t size);

/* `count` is at most the capacity. */
WT_INLINE size_t wt_ring_slot_after(const wt_ring *ring, size_t slot, size_t count) {
    return slot + count - (slot + count >= ring->capacity ? ring->capacity : 0);
}

WT_INLINE uint8_t *wt_ring_entry(const wt_ring *ring, size_t slot) {
    return ring->entries + slot * ring->entry_size;
}

/* ---- The pool (pool.c) ---- */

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
    const wt_pooling_calls *pooling;  /* NULL if the key is stateful */
    uint32_t flags;
    uint32_t lanes;   /* zero for the back end's */
    bool follows_key; /* whether `limit` is a share of the leaves that remain */
    wt_randomness randomness;
    wt_randomness system_randomness; /* zero, unless a test needs to repeat a run */
    void *memory;
    size_t memory_size;
    const wt_pool_memory_calls *mapped; /* NULL if the memory is the caller's */

    /* The halves of the epoch of the process whose entries these are. */
    atomic_uint owner[2];
    atomic_uint vm_generation; /* in which the entries were made */

    /* host/'s background thread, or NULL. */
    struct wt_refiller *refiller;
    void (*stop_refiller)(wattle_pool *pool);

    /* Written under the lock. */
    WT_ALIGNED atomic_uint fill_lock; /* zero, or a mark of the holder's process */
    uint64_t next_number;             /* of attempts */
    size_t unlogged;                  /* how many of the latest leaves the log has yet to pass */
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

/* False in a virtual machine that was restored or cloned since: the original has these entries too.
 */
WT_INLINE bool wt_pool_is_current(const wattle_pool *pool, uint32_t vm_generation) {
    return atomic_load(&pool->vm_generation) == vm_generation;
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

/* Waits for a fill that is under way, and logs the leaves that have signed. The pool must be
 * writable. */
void wt_pool_settle(wattle_pool *pool);

#endif
