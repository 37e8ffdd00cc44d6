#include "support/memory_store.h"

#include <stdlib.h>
#include <string.h>

static wattle_status create(void *state, const wattle_key *public_key, const uint8_t *secret,
                            size_t secret_len, const wattle_count *leaves) {
    memory_store *store = state;
    if (store->secret_len != 0 || !wattle_key_has(public_key, WATTLE_KEY_PUBLIC)) {
        return WATTLE_ERR_STORE;
    }
    if (store->failure == WATTLE_OK) {
        memcpy(store->secret, secret, secret_len);
        store->secret_len = secret_len;
        store->end = *leaves;
    }
    return store->failure;
}

static wattle_status load(void *state, uint8_t *secret, size_t secret_size, size_t *secret_len) {
    const memory_store *store = state;
    memcpy(secret, store->secret,
           store->secret_len < secret_size ? store->secret_len : secret_size);
    *secret_len = store->secret_len;
    return store->failure;
}

static wattle_status reserve(void *state, wattle_count *first, uint64_t count) {
    memory_store *store = state;
    store->reservations++;
    if (store->failure != WATTLE_OK) {
        return store->failure;
    }
    wattle_count next = wattle_count_of(count);
    if (wattle_count_add(&next, &next, &store->next) != WATTLE_OK ||
        wattle_count_compare(&next, &store->end) > 0) {
        return WATTLE_ERR_EXHAUSTED;
    }
    *first = store->next;
    store->next = next;
    return WATTLE_OK;
}

static wattle_status remaining(void *state, wattle_count *count) {
    const memory_store *store = state;
    return store->failure != WATTLE_OK ? store->failure
                                       : wattle_count_subtract(count, &store->end, &store->next);
}

static wattle_status save_cache(void *state, uint32_t part, const uint8_t *bytes, size_t len) {
    memory_store *store = state;
    if (store->cache_failure != WATTLE_OK) {
        return store->cache_failure;
    }
    uint8_t *copy = realloc(store->cache[part], len);
    if (copy == NULL) {
        return WATTLE_ERR_MEMORY;
    }
    store->cache[part] = memcpy(copy, bytes, len);
    store->cache_len[part] = len;
    store->saves[part]++;
    return WATTLE_OK;
}

static wattle_status load_cache(void *state, uint32_t part, uint8_t *bytes, size_t size,
                                size_t *len) {
    const memory_store *store = state;
    if (store->cache[part] == NULL) {
        return WATTLE_ERR_CACHE_MISSING;
    }
    if (store->cache_len[part] > size) {
        return WATTLE_ERR_BUFFER;
    }
    *len = store->cache_len[part];
    memcpy(bytes, store->cache[part], *len);
    return store->cache_failure;
}

static void count_close(void *state) {
    ((memory_store *)state)->closes++;
}

wattle_store memory_store_calls(memory_store *store) {
    return (wattle_store){.state = store,
                          .create = create,
                          .load = load,
                          .reserve = reserve,
                          .remaining = remaining,
                          .save_cache = save_cache,
                          .load_cache = load_cache,
                          .close = count_close};
}

static int count_build(void *state, uint64_t done, uint64_t total) {
    (void)total;
    ((memory_store *)state)->builds += done == 0 ? 1 : 0;
    return 0;
}

static void count_notice(void *state, wattle_status what) {
    memory_store *store = state;
    store->notices++;
    store->last_notice = what;
}

wattle_state_options memory_store_options(memory_store *store) {
    return (wattle_state_options){.state = store, .progress = count_build, .notice = count_notice};
}

static int given_seed(void *state, uint8_t *output, size_t len) {
    const wattle_bytes *seed = state;
    if (seed->data != NULL) {
        memcpy(output, seed->data, len < seed->len ? len : seed->len);
        return len != seed->len;
    }
    for (size_t i = 0; i < len; i++) {
        output[i] = (uint8_t)i;
    }
    return 0;
}

wattle_status memory_store_create(wattle_key **key, memory_store *store, wattle_scheme scheme,
                                  wattle_bytes seed, uint32_t flags) {
    const wattle_store calls = memory_store_calls(store);
    wattle_state_options options = memory_store_options(store);
    options.flags = flags;
    options.random = given_seed;
    options.random_state = &seed;
    return wattle_key_create(key, scheme, &calls, &options);
}

wattle_status memory_store_create_named(wattle_key **key, memory_store *store, const char *name) {
    wattle_scheme scheme = 0;
    const wattle_status status = wattle_scheme_find(&scheme, name);
    return status == WATTLE_OK ? memory_store_create(key, store, scheme, (wattle_bytes){0}, 0)
                               : status;
}

wattle_status memory_store_open(wattle_key **key, memory_store *store) {
    const wattle_store calls = memory_store_calls(store);
    const wattle_state_options options = memory_store_options(store);
    return wattle_key_open(key, &calls, &options);
}

void memory_store_drop_cache(memory_store *store) {
    for (size_t part = 0; part < WATTLE_MAX_CACHE_PARTS; part++) {
        free(store->cache[part]);
        store->cache[part] = NULL;
    }
}

int zero_random(void *state, uint8_t *output, size_t len) {
    (void)state;
    memset(output, 0, len);
    return 0;
}
