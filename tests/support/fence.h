/* Buffers that touch a page which cannot be accessed. Unlike a sanitizer, that stops every kind of
 * vector load and store, in the build that users get. */
#ifndef TESTS_SUPPORT_FENCE_H
#define TESTS_SUPPORT_FENCE_H

#include "support/support.h"

#include <string.h>
#include <sys/mman.h>

/* A multiple of every page size. */
enum { FENCE_SIZE = 65536 };

/* FENCE_SIZE bytes between two forbidden areas. */
static inline uint8_t *fenced_area(void) {
    uint8_t *all = mmap(NULL, (size_t)3 * FENCE_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
    assert_true(all != MAP_FAILED);
    assert_int_equal(mprotect(all + FENCE_SIZE, FENCE_SIZE, PROT_READ | PROT_WRITE), 0);
    return all + FENCE_SIZE;
}

static inline void fenced_free(uint8_t *area) {
    assert_int_equal(munmap(area - FENCE_SIZE, (size_t)3 * FENCE_SIZE), 0);
}

static inline uint8_t *fenced_end(uint8_t *area, size_t len) {
    assert_in_range(len, 0, FENCE_SIZE);
    return area + FENCE_SIZE - len;
}

typedef enum fence_side { FENCE_BEFORE, FENCE_BEHIND } fence_side;

/* Each `number` is an area of its own, which later calls give out again. */
static inline void *fenced(size_t number, size_t size, fence_side side) {
    static uint8_t *areas[2];
    assert_true(number < sizeof areas / sizeof *areas);
    if (areas[number] == NULL) {
        areas[number] = fenced_area();
    }
    return fenced_end(areas[number], side == FENCE_BEHIND ? size : FENCE_SIZE);
}

#endif
