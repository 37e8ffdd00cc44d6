#include "taint/taint.h"

#include "api/key.h"
#include "api/stateful/signer.h"
#include "support/memory_store.h"

static void sign_twice(const wattle_key *key) {
    static uint8_t signature[40000];
    size_t len = 0;
    require(taint_is_secret(key->signer->trees.key.seed, key->signer->trees.key.secret_size));
    for (size_t i = 0; i < 2; i++) {
        require_ok(wattle_sign(signature, sizeof signature, &len, key, "message", 7, NULL));
        require(!taint_is_secret(signature, len));
        require_ok(wattle_verify(key, signature, len, "message", 7, NULL));
    }
}

/* Creating, signing, changing trees, opening from the secret and the cache, and pooling. */
static void use_key(const char *name) {
    memory_store store = {0};
    wattle_key *key = NULL;
    require_ok(memory_store_create_named(&key, &store, name));
    store.next = wattle_count_of(31);
    sign_twice(key);
    wattle_key_free(key);
    require(!taint_is_secret(store.cache[0], store.cache_len[0]));
    require(!taint_is_secret(store.cache[1], store.cache_len[1]));
    require_ok(memory_store_open(&key, &store));
    sign_twice(key);
    taint_sign_from_a_pool(key, 1, 2);
    require(store.notices == 0);
    wattle_key_free(key);
    memory_store_drop_cache(&store);
}

TAINT_CASE(hss) {
    use_key("HSS-SHA256-H5-W4/H5-W1");
    use_key("HSS-SHAKE256_192-H5-W2/H5-W2");
}

TAINT_CASE(xmssmt) {
    use_key("XMSSMT-SHA2_20/4_192");
}
