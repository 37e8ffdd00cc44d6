/* The stream object. */
#ifndef WT_API_STREAM_H
#define WT_API_STREAM_H

#include "api/registry.h"

#include <wattle/stream.h>

typedef enum wt_stream_route {
    WT_STREAM_PURE,    /* into the family's state, which follows this header */
    WT_STREAM_PREHASH, /* into `hasher` */
    WT_STREAM_COLLECT  /* into `body`: the caller gives a digest or mu */
} wt_stream_route;

struct wattle_stream {
    const wattle_stream *self; /* NULL once finished; a copy points at the original */
    bool signing;
    bool needs_rewind;
    bool signature_last;
    wt_stream_route route;
    wt_scheme scheme;
    struct wt_signer *signer; /* if a stateful key signs; the state is then a pending signature */
    size_t state_size;
    wt_input input;
    wt_randomness randomness;
    uint8_t context[WATTLE_MAX_CONTEXT_SIZE];
    wattle_hasher hasher;
    uint8_t body[WATTLE_MAX_DIGEST_SIZE];
    size_t body_len;
    size_t collected;
    void *memory;
    size_t memory_size;
    void (*release)(void *memory); /* NULL if the memory is the caller's */
};

#endif
