#include "taint/taint.h"

#include "api/pool/pool.h"
#include "support/memory_store.h"

/* The last bytes of an entry are an attempt's mask, or the ends of a leaf's chains. */
void taint_sign_from_a_pool(const wattle_key *key, size_t capacity, uint8_t count) {
    static uint8_t signature[40000];
    const wattle_pool_options options = {.flags = WATTLE_POOL_NO_FALLBACK, .capacity = capacity};
    wattle_pool *pool = NULL;
    require_ok(wattle_pool_create(&pool, key, &options));
    require_ok(wattle_pool_fill(pool, WATTLE_POOL_ALL));
    require(taint_is_secret(wt_ring_entry(&pool->ring, 1) - 128, 128));
    for (uint8_t message = 0; message < count; message++) {
        size_t len = 0;
        require_ok(wattle_pool_fill(pool, WATTLE_POOL_ALL));
        require_ok(wattle_pool_sign(signature, sizeof signature, &len, pool, &message, 1, NULL));
        require(!taint_is_secret(signature, len));
        require_ok(wattle_verify(key, signature, len, &message, 1, NULL));
    }
    wattle_pool_free(pool);
}

TAINT_CASE(pooled_attempts) {
    const wattle_scheme schemes[] = {WATTLE_ML_DSA_44, WATTLE_ML_DSA_65, WATTLE_ML_DSA_87};
    for (size_t i = 0; i < WT_COUNT(schemes); i++) {
        wattle_key *key = NULL;
        require_ok(wattle_key_generate(&key, schemes[i], NULL));
        taint_sign_from_a_pool(key, 80, 6);
        wattle_key_free(key);
    }
}

/* Keys with several levels take long to make, so their pools are in stateful.c. */
TAINT_CASE(pooled_leaves) {
    const char *names[] = {"LMS-SHA256-H5-W4", "LMS-SHAKE256_192-H5-W1"};
    for (size_t i = 0; i < WT_COUNT(names); i++) {
        memory_store store = {0};
        wattle_key *key = NULL;
        require_ok(memory_store_create_named(&key, &store, names[i]));
        taint_sign_from_a_pool(key, 1, 2);
        wattle_key_free(key);
        memory_store_drop_cache(&store);
    }
}
