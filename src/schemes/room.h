/* Working memory that is too large for a small stack. */
#ifndef WT_SCHEMES_ROOM_H
#define WT_SCHEMES_ROOM_H

#include "base/compiler.h"

#include <wattle/scheme.h>

enum { WT_MAX_ROOM = 64 * 1024 };

typedef wattle_status wt_room_job(void *room, const void *arguments);

/* Runs `job` on `size` bytes that are aligned to WT_ALIGNMENT, and wipes them. They are on the
 * heap, which may give WATTLE_ERR_MEMORY, and in a build without a system on the stack. */
wattle_status wt_with_room(size_t size, wt_room_job *job, const void *arguments);

/* The arguments of a family's keygen() or check_secret(), for such a job. */
typedef struct wt_key_job {
    uint8_t *public_key;
    uint8_t *secret_key; /* NULL when checking */
    wattle_scheme scheme;
    const uint8_t *input; /* the seed, or the secret key to check */
} wt_key_job;

#endif
