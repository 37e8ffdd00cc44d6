/* Buffers that touch a page which cannot be accessed. Unlike a sanitizer, that stops every kind of
 * vector load and store, in the build that users get. */
#ifndef TESTS_SUPPORT_FENCE_H
#define TESTS_SUPPORT_FENCE_H

#include "support/support.h"

#include <sys/mman.h>

typedef enum fence_side { FENCE_BEFORE, FENCE_BEHIND } fence_side;

/* A multiple of every page size. */
enum { FENCE_ROOM = 64 * 1024, FENCED_BUFFERS = 2 };

/* Each `number` is a place of its own, which later calls give out again. */
static inline void *fenced(size_t number, size_t size, fence_side side) {
    static uint8_t *rooms[FENCED_BUFFERS];
    assert_true(number < FENCED_BUFFERS && size <= FENCE_ROOM);
    if (rooms[number] == NULL) {
        uint8_t *all = mmap(NULL, (size_t)3 * FENCE_ROOM, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
        assert_true(all != MAP_FAILED);
        rooms[number] = all + FENCE_ROOM;
        assert_int_equal(mprotect(rooms[number], FENCE_ROOM, PROT_READ | PROT_WRITE), 0);
    }
    return rooms[number] + (side == FENCE_BEHIND ? FENCE_ROOM - size : 0);
}

#endif
