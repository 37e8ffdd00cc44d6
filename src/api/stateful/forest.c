/* Which nodes are kept, and where. Changing that changes the cache's format. */
#include "api/stateful/forest.h"

/* The height of a level's subtrees; zero if its trees are kept whole. Each signature pays one leaf
 * for subtrees of any height, and a jump pays for a whole one. The top crown is saved once, and has
 * up to 2^17 nodes. Lower crowns are saved again and again, so they are smaller. */
static unsigned subtree_height(unsigned level, unsigned height) {
    if (level == 0) {
        return height <= 16 ? 0 : height - 15;
    }
    return height <= 10 ? 0 : (unsigned)wt_min(height - 10, 12);
}

/* Adds a record at the end of a part. Without memory it only measures. */
static void add_growth(wt_growth *growth, wt_cache *cache, wt_cache_part part, wt_growth shape) {
    *growth = shape;
    if (cache->bytes[part] != NULL) {
        growth->record = cache->bytes[part] + WT_CACHE_HEADER_SIZE + cache->sizes[part];
    }
    cache->sizes[part] += wt_growth_size(growth);
}

static void add_grove(wt_grove *grove, wt_cache *cache, const wt_hypertree *key, unsigned level) {
    const unsigned height = key->levels[level].height;
    const unsigned split = subtree_height(level, height);
    const wt_growth crown = {.key = key, .level = level, .height = height, .kept = split};
    const wt_growth check = {.key = key, .level = level, .height = height, .kept = height};
    const wt_growth subtree = {.key = key, .level = level, .height = split};
    if (level == 0) {
        add_growth(&grove->crowns[0], cache, WT_CACHE_TOP, crown);
    }
    for (size_t i = 0; i < 2; i++) {
        if (level > 0) {
            add_growth(&grove->crowns[i], cache, WT_CACHE_REST, crown);
            add_growth(&grove->checks[i], cache, WT_CACHE_REST, check);
        }
        if (split > 0) {
            add_growth(&grove->subtrees[i], cache, WT_CACHE_REST, subtree);
        }
    }
}

/* Sets the sizes of the parts, and if `groves` is given, points them into the parts. */
static void lay_out(wt_grove *groves, wt_cache *cache, const wt_hypertree *key) {
    cache->sizes[WT_CACHE_TOP] = cache->sizes[WT_CACHE_REST] = 0;
    for (unsigned level = 0; level < key->depth; level++) {
        wt_grove measured;
        add_grove(groves != NULL ? &groves[level] : &measured, cache, key, level);
    }
    for (size_t part = 0; part < WT_CACHE_PARTS; part++) {
        if (cache->sizes[part] > 0) {
            cache->sizes[part] += WT_CACHE_HEADER_SIZE + WT_CACHE_TAG_SIZE;
        }
    }
}

size_t wt_forest_size(const wt_hypertree *key) {
    wt_cache cache = {0};
    lay_out(NULL, &cache, key);
    return cache.sizes[WT_CACHE_TOP] + cache.sizes[WT_CACHE_REST] + key->signature_size;
}

void wt_forest_place(wt_forest *forest, uint8_t *memory, const wt_hypertree *key,
                     const wattle_store *store, const wattle_state_options *options) {
    wt_fill(forest, 0, sizeof *forest);
    forest->key = *key;
    wt_cache *cache = &forest->cache;
    cache->store = store;
    cache->options = options;
    lay_out(NULL, cache, key);
    cache->bytes[WT_CACHE_TOP] = memory;
    cache->bytes[WT_CACHE_REST] = memory + cache->sizes[WT_CACHE_TOP];
    forest->links = cache->bytes[WT_CACHE_REST] + cache->sizes[WT_CACHE_REST];
    lay_out(forest->groves, cache, &forest->key);
}

void wt_forest_save_top(wt_forest *forest) {
    forest->is_top_unsaved = false;
    wt_cache_save(&forest->cache, WT_CACHE_TOP);
}

void wt_forest_save(wt_forest *forest, uint64_t pieces) {
    if (forest->unsaved_pieces >= pieces) {
        forest->unsaved_pieces = 0;
        wt_cache_save(&forest->cache, WT_CACHE_REST);
    }
}

void wt_forest_forget(wt_forest *forest) {
    forest->is_loaded = forest->is_ready = false;
    forest->unsaved_pieces = 0;
    for (size_t level = 0; level < WT_MAX_LEVELS; level++) {
        forest->groves[level].is_linked = false;
    }
}
