/* A queue of entries that are made and used in place, by one filler and any number of takers.
 * Nobody ever waits. A taker owns its entries from a single compare-and-swap until it gives them
 * back, so no two get the same one, and the filler cannot overwrite them. */
#ifndef WT_API_POOL_RING_H
#define WT_API_POOL_RING_H

#include "schemes/pooling.h"

#include <stdatomic.h>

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

/* `occupied` has room for `capacity` flags. */
void wt_ring_place(wt_ring *ring, uint8_t *entries, atomic_uchar *occupied, size_t entry_size,
                   size_t capacity);

/* Forgets all entries. Nobody else may be using the ring, but to read its level. */
void wt_ring_clear(wt_ring *ring);

size_t wt_ring_level(const wt_ring *ring);

/* For the filler: how many entries it can add, up to `most`; the next `count` of those; and adding
 * them once they are written. */
size_t wt_ring_count_room(const wt_ring *ring, size_t most);
void wt_ring_next_vacant(wt_wave *vacant, const wt_ring *ring, size_t count);
void wt_ring_add(wt_ring *ring, size_t count);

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

#endif
