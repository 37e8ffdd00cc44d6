/* The initialiser of a wt_falcon_signing, for a file that has included its `real` and `quad`. */
#ifndef WT_SCHEMES_FALCON_KERNELS_SIGNING_ENTRIES_H
#define WT_SCHEMES_FALCON_KERNELS_SIGNING_ENTRIES_H

#include "schemes/falcon/kernels/walk.h"

#define SIGNING_ENTRIES                                                                            \
    { expand, attempt, make_trials, sample_leaf }

#endif
