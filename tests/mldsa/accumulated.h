/* A digest of many ML-DSA keys and signatures, as the conformance data's README defines it. */
#ifndef TESTS_MLDSA_ACCUMULATED_H
#define TESTS_MLDSA_ACCUMULATED_H

#include "support/support.h"

static inline void accumulate_mldsa(uint8_t digest[32], wattle_scheme scheme, size_t iterations) {
    wattle_hasher seeds;
    wattle_hasher total;
    assert_ok(wattle_hasher_begin(&seeds, WATTLE_SHAKE_128));
    assert_ok(wattle_hasher_begin(&total, WATTLE_SHAKE_128));
    for (size_t i = 0; i < iterations; i++) {
        uint8_t bytes[4627];
        size_t len = 0;
        wattle_key *key = NULL;
        assert_ok(wattle_hasher_squeeze(&seeds, bytes, 32));
        assert_ok(wattle_key_import(&key, scheme, WATTLE_KEY_SEED, bytes, 32));
        assert_ok(wattle_key_export(bytes, sizeof bytes, &len, key, WATTLE_KEY_PUBLIC));
        assert_ok(wattle_hasher_update(&total, bytes, len));
        assert_ok(wattle_sign(bytes, sizeof bytes, &len, key, NULL, 0,
                              &(wattle_options){.flags = WATTLE_DETERMINISTIC}));
        assert_ok(wattle_verify(key, bytes, len, NULL, 0, NULL));
        assert_ok(wattle_hasher_update(&total, bytes, len));
        wattle_key_free(key);
    }
    assert_ok(wattle_hasher_finish(&total, digest, 32));
}

#endif
