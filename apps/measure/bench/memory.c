#include "measure/bench/memory.h"

#include "kit/report.h"

#include <stdlib.h>

static void *checked(void *memory) {
    if (memory == NULL) {
        app_error("out of memory");
    }
    return memory;
}

void *bench_allocate(size_t count, size_t size) {
    return checked(calloc(count, size));
}

/* The capacity is the next power of two, so it need not be stored. */
void *bench_grow(void *array, size_t count, size_t size) {
    if ((count & (count - 1)) != 0) {
        return array;
    }
    return checked(realloc(array, (count == 0 ? 1 : 2 * count) * size));
}
