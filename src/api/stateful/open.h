/* Creating and opening stateful keys, in memory whose size is known only part of the way through.
 */
#ifndef WT_API_OPEN_H
#define WT_API_OPEN_H

#include <wattle/state.h>

/* Either the caller's memory, or the two calls of a heap. */
typedef struct wt_room {
    void *memory;
    size_t size;
    void *(*allocate)(size_t size);
    void (*release)(void *memory);
} wt_room;

wattle_status wt_key_create(wattle_key **key, wt_room room, wattle_scheme scheme,
                            const wattle_store *store, const wattle_state_options *options);
wattle_status wt_key_open(wattle_key **key, wt_room room, const wattle_store *store,
                          const wattle_state_options *options);

#endif
