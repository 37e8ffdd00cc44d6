/* The trees as a store keeps them. A part is saved from, and loaded into, the memory in which it is
 * used:
 *
 *   version (1) | the part's number | records of growths | 32-byte tag
 *
 * What comes before the tag is cut into eight stripes, of which the last takes the odd bytes, so
 * that they are hashed in lanes. The tag is SHAKE256 of a key and their 64-byte SHAKE256 digests.
 * The key derives from the stored secret, so a part of any other key counts as damaged, and so does
 * another version. */
#ifndef WT_API_CACHE_H
#define WT_API_CACHE_H

#include "base/compiler.h"

#include <wattle/state.h>

/* The top tree is large and never changes, so it is saved apart from all that does. */
typedef enum wt_cache_part { WT_CACHE_TOP, WT_CACHE_REST, WT_CACHE_PARTS } wt_cache_part;

enum { WT_CACHE_HEADER_SIZE = 2, WT_CACHE_TAG_SIZE = 32 };

typedef struct wt_cache {
    const wattle_store *store;
    const wattle_state_options *options;
    uint8_t tag_key[32];
    uint8_t *bytes[WT_CACHE_PARTS];
    size_t sizes[WT_CACHE_PARTS]; /* zero for a part without records */
} wt_cache;

void wt_cache_set_key(wt_cache *cache, const uint8_t *secret, size_t secret_len);

/* Leaves every growth empty. */
void wt_cache_clear(const wt_cache *cache);

/* A part that cannot be had is left empty, with one notice for the whole call. */
void wt_cache_load(const wt_cache *cache);

/* A failure is only a notice. */
void wt_cache_save(const wt_cache *cache, wt_cache_part part);

#endif
