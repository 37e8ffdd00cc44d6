/* What a family gives to <wattle/parts.h>. It stands apart from wt_family, so that a program which
 * only signs links none of it. */
#ifndef WT_BENCH_BENCH_H
#define WT_BENCH_BENCH_H

#include "schemes/family.h"

/* The calls are those of the public header, for a scheme that the family has. */
typedef struct wt_bench {
    const wt_family *family;
    const char *(*part_name)(wattle_scheme scheme, size_t index);
    void (*part_run)(wattle_scheme scheme, size_t index, size_t repeats);
    bool (*run_hashing)(wattle_scheme scheme, const char *operation, size_t repeats);
} wt_bench;

#endif
