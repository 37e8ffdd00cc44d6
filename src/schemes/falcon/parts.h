/* Falcon for <wattle/parts.h>. */
#ifndef WT_FALCON_PARTS_H
#define WT_FALCON_PARTS_H

#include "schemes/family.h"

const char *wt_falcon_part_name(wattle_scheme scheme, size_t index);
void wt_falcon_part_run(wattle_scheme scheme, size_t index, size_t repeats);
bool wt_falcon_run_hashing(wattle_scheme scheme, const char *operation, size_t repeats);

#endif
