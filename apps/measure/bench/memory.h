/* Allocation that reports its own failure. */
#ifndef MEASURE_BENCH_MEMORY_H
#define MEASURE_BENCH_MEMORY_H

#include <stddef.h>

/* Zeroed. */
void *bench_allocate(size_t count, size_t size);

/* The array with room for one item more than `count`; it must only ever grow through this call.
 * After a failure the old array is still valid. */
void *bench_grow(void *array, size_t count, size_t size);

#endif
