/* The lock-free queue of a pool's entries. */
#include "api/pool/pool.h"

static size_t position_after(const wt_ring *ring, size_t position, size_t count) {
    return position + count - (position + count >= ring->period ? ring->period : 0);
}

static size_t distance(const wt_ring *ring, size_t from, size_t to) {
    return to >= from ? to - from : to + ring->period - from;
}

static void mark(wt_ring *ring, size_t slot, size_t count, unsigned char occupied) {
    for (size_t i = 0; i < count; i++) {
        atomic_store_explicit(&ring->occupied[wt_ring_slot_after(ring, slot, i)], occupied,
                              memory_order_release);
    }
}

void wt_ring_place(wt_ring *ring, uint8_t *entries, atomic_uchar *occupied, size_t entry_size,
                   size_t capacity) {
    ring->entries = entries;
    ring->occupied = occupied;
    ring->entry_size = entry_size;
    ring->capacity = capacity;
    ring->period = SIZE_MAX / 2 / capacity * capacity;
    wt_ring_clear(ring);
}

void wt_ring_clear(wt_ring *ring) {
    /* Just before the wrap, so that every pool goes through it and no fault can hide there. */
    const size_t start = ring->period - ring->capacity;
    atomic_store(&ring->front, start);
    atomic_store(&ring->back, start);
    mark(ring, 0, ring->capacity, 0);
}

size_t wt_ring_level(const wt_ring *ring) {
    /* In this order, the back cannot seem to lie before the front. */
    const size_t front = atomic_load(&ring->front);
    return wt_min(distance(ring, front, atomic_load(&ring->back)), ring->capacity);
}

size_t wt_ring_count_vacant(const wt_ring *ring, size_t most) {
    const size_t first = atomic_load(&ring->back) % ring->capacity;
    size_t count = 0;
    while (count < wt_min(most, ring->capacity) &&
           atomic_load(&ring->occupied[wt_ring_slot_after(ring, first, count)]) == 0) {
        count++;
    }
    return count;
}

static void list_entries(wt_wave *wave, const wt_ring *ring, size_t first, size_t count) {
    wave->count = count;
    for (size_t i = 0; i < count; i++) {
        wave->entries[i] = wt_ring_entry(ring, wt_ring_slot_after(ring, first, i));
    }
}

void wt_ring_next_vacant(wt_wave *vacant, const wt_ring *ring, size_t count) {
    list_entries(vacant, ring, atomic_load(&ring->back) % ring->capacity, count);
}

void wt_ring_add(wt_ring *ring, size_t count) {
    const size_t back = atomic_load_explicit(&ring->back, memory_order_relaxed);
    mark(ring, back % ring->capacity, count, 1);
    atomic_store_explicit(&ring->back, position_after(ring, back, count), memory_order_release);
}

const void *wt_ring_returned(const wt_ring *ring, size_t age) {
    const size_t slot =
        wt_ring_slot_after(ring, atomic_load(&ring->back) % ring->capacity, ring->capacity - age);
    return atomic_load(&ring->occupied[slot]) == 0 ? wt_ring_entry(ring, slot) : NULL;
}

size_t wt_ring_take(wt_wave *taken, wt_ring *ring, size_t most) {
    size_t front = atomic_load(&ring->front);
    size_t count = 0;
    do {
        count = wt_min(most, distance(ring, front, atomic_load(&ring->back)));
    } while (count > 0 && !atomic_compare_exchange_weak(&ring->front, &front,
                                                        position_after(ring, front, count)));
    const size_t first = front % ring->capacity;
    list_entries(taken, ring, first, count);
    return first;
}

void wt_ring_give_back(wt_ring *ring, size_t slot, size_t count) {
    mark(ring, slot, count, 0);
}

void wt_ring_prefetch_front(const wt_ring *ring, size_t size) {
    const size_t slot = atomic_load(&ring->front) % ring->capacity;
    wt_prefetch(wt_ring_entry(ring, slot),
                wt_min(size, (ring->capacity - slot) * ring->entry_size));
}
