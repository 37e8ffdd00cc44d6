/* The singular-value test, which bounds |c * s| for every challenge c. */
#ifndef WT_SCHEMES_HAETAE_SINGULAR_H
#define WT_SCHEMES_HAETAE_SINGULAR_H

#include "schemes/haetae/keying.h"
#include "schemes/haetae/params.h"

/* 1 if a secret with these peaks is too long for a key, and 0 if not, in constant time. */
uint32_t wt_haetae_is_too_long(const int32_t peaks[WT_HAETAE_PEAKS],
                               const wt_haetae_params *params);

#endif
