/* Pooled leaves against ordinary signing, for the stateful sets of the registry. */
#ifndef TESTS_POOL_EVERY_SET_H
#define TESTS_POOL_EVERY_SET_H

#include "pool/fixtures.h"

/* The store is wound back, so that the same leaves sign both ways. They lie around the end of the
 * lowest tree where that has 32 leaves and another follows. */
static inline void assert_leaves_sign_alike(const char *name) {
    enum { LEAVES = 2 };
    static signed_note ordinary[LEAVES];
    memory_store store;
    wattle_key *key = new_key(&store, name);
    const uint64_t first = wattle_count_clamp(&store.end) > 32 ? 31 : 30;
    store.next = wattle_count_of(first);
    for (size_t i = 0; i < LEAVES; i++) {
        assert_ok(try_to_sign_note(&ordinary[i], key));
    }
    wattle_key_free(key);
    store.next = wattle_count_of(first);
    key = open_key(&store);
    wattle_pool *pool =
        strict_pool(key, (wattle_pool_options){.capacity = LEAVES, .random = zero_random});
    assert_ok(wattle_pool_fill(pool, WATTLE_POOL_ALL));
    for (size_t i = 0; i < LEAVES; i++) {
        const signed_note *online = online_note(pool, key);
        assert_int_equal(online->len, ordinary[i].len);
        assert_memory_equal(online->bytes, ordinary[i].bytes, online->len);
    }
    wattle_pool_free(pool);
    discard_key(key, &store);
}

#endif
