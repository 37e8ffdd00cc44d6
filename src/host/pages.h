/* Zeroed private pages, for secrets that live long. */
#ifndef WT_HOST_PAGES_H
#define WT_HOST_PAGES_H

#include "base/compiler.h"

#include <wattle/pool.h>

size_t wt_page_size(void);

/* NULL if there are none. */
void *wt_pages_map(size_t size);
void wt_pages_release(void *memory, size_t size);

/* Takes each measure that the system has and its limits allow, and returns their WATTLE_POOL_ bits.
 * A forked child finds zeros from `entries_at` on. */
uint32_t wt_pages_protect(uint8_t *memory, size_t entries_at, size_t size);

#endif
