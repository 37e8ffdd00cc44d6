/* A prepared key. */
#ifndef WT_SCHEMES_HAETAE_PREPARED_H
#define WT_SCHEMES_HAETAE_PREPARED_H

#include "schemes/family.h"
#include "schemes/haetae/matrix.h"
#include "schemes/haetae/signing.h"

typedef struct wt_haetae_prepared {
    wt_sponge after_key;       /* the beginning of mu */
    const wt_haetae_shifts *s; /* behind the matrix; NULL for a public key */
    WT_ALIGNED wt_haetae_entry matrix[];
} wt_haetae_prepared;

#endif
