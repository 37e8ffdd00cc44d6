/* <wattle/parts.h> for the stateful families. A generic scheme has no parts. */
#ifndef WT_BENCH_HYPERTREE_H
#define WT_BENCH_HYPERTREE_H

#include "schemes/family.h"

const char *wt_hypertree_part_name(const wt_family *family, wattle_scheme scheme, size_t index);
void wt_hypertree_part_run(const wt_family *family, wattle_scheme scheme, size_t index,
                           size_t repeats);
bool wt_hypertree_run_hashing(const wt_family *family, wattle_scheme scheme, const char *operation,
                              size_t repeats);

#endif
