/* The hooks of wt_family for <wattle/parts.h>. */
#ifndef WT_SCHEMES_SLHDSA_PARTS_H
#define WT_SCHEMES_SLHDSA_PARTS_H

#include "schemes/slhdsa/params.h"

const char *wt_slh_part_name(wattle_scheme scheme, size_t index);
void wt_slh_part_run(wattle_scheme scheme, size_t index, size_t repeats);
bool wt_slh_run_hashing(wattle_scheme scheme, const char *operation, size_t repeats);

#endif
