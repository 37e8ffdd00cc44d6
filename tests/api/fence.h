/* Buffers that touch a forbidden page, so that one byte too many is a fault even in vector code. */
#ifndef TESTS_API_FENCE_H
#define TESTS_API_FENCE_H

#include "support/support.h"

#include <string.h>
#include <sys/mman.h>

/* A multiple of every page size. */
enum { FENCE_SIZE = 65536 };

/* FENCE_SIZE bytes between two forbidden areas. */
static inline uint8_t *fenced_area(void) {
    uint8_t *all = mmap(NULL, 3 * FENCE_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(all != MAP_FAILED);
    assert_int_equal(mprotect(all + FENCE_SIZE, FENCE_SIZE, PROT_READ | PROT_WRITE), 0);
    return all + FENCE_SIZE;
}

static inline void fenced_free(uint8_t *area) {
    assert_int_equal(munmap(area - FENCE_SIZE, 3 * FENCE_SIZE), 0);
}

static inline uint8_t *fenced_end(uint8_t *area, size_t len) {
    assert_in_range(len, 0, FENCE_SIZE);
    return area + FENCE_SIZE - len;
}

#endif
