/* A prepared Hawk key. */
#ifndef WT_SCHEMES_HAWK_PREPARED_H
#define WT_SCHEMES_HAWK_PREPARED_H

#include "schemes/hawk/basis.h"

typedef struct wt_hawk_prepared {
    uint8_t key_hash[WT_HAWK_MAX_KEY_HASH];
    const wt_hawk_basis *basis; /* behind the expanded public key; NULL in a public key */
    WT_ALIGNED int32_t expanded[];
} wt_hawk_prepared;

#endif
