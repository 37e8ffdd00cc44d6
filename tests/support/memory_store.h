/* A store in memory for tests of stateful keys, with faults on request. It starts zeroed. */
#ifndef TESTS_MEMORY_STORE_H
#define TESTS_MEMORY_STORE_H

#include <stdbool.h>

#include <wattle/state.h>

typedef struct memory_store {
    uint8_t secret[WATTLE_MAX_STORED_SECRET_SIZE];
    size_t secret_len;
    wattle_count next;
    wattle_count end;
    uint8_t *cache[WATTLE_MAX_CACHE_PARTS];
    size_t cache_len[WATTLE_MAX_CACHE_PARTS];

    wattle_status failure;       /* of create(), load(), reserve() and remaining() */
    wattle_status cache_failure; /* of save_cache() and load_cache() */

    /* What the library did. */
    unsigned reservations;
    unsigned saves[WATTLE_MAX_CACHE_PARTS];
    unsigned closes;
    unsigned builds; /* times that progress started from zero */
    unsigned notices;
    wattle_status last_notice;
} memory_store;

wattle_store memory_store_calls(memory_store *store);

/* Options that count builds and notices in the store. */
wattle_state_options memory_store_options(memory_store *store);

/* A key whose seed is these bytes, which must be all that it takes. */
wattle_status memory_store_create(wattle_key **key, memory_store *store, wattle_scheme scheme,
                                  wattle_bytes seed, uint32_t flags);

/* A key whose seed is 0, 1, 2 and so on. */
wattle_status memory_store_create_named(wattle_key **key, memory_store *store, const char *name);

wattle_status memory_store_open(wattle_key **key, memory_store *store);

/* Frees the cache, and leaves the key. */
void memory_store_drop_cache(memory_store *store);

/* As a wattle_random_fn without a state. */
int zero_random(void *state, uint8_t *output, size_t len);

#endif
