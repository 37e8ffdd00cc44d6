/* Keys and signatures for the SLH-DSA tests. */
#ifndef TESTS_SLHDSA_FIXTURES_H
#define TESTS_SLHDSA_FIXTURES_H

#include "support/support.h"

#include <stdlib.h>
#include <string.h>

enum { SET_COUNT = 12, LARGEST_SIGNATURE = 49856 };

/* One "f" set for each of the three hashes that a message can go into. */
static const wattle_scheme quick_sets[3] = {WATTLE_SLH_DSA_SHA2_128F, WATTLE_SLH_DSA_SHA2_192F,
                                            WATTLE_SLH_DSA_SHAKE_128F};

static inline wattle_scheme_info describe(wattle_scheme scheme) {
    wattle_scheme_info info;
    assert_ok(wattle_scheme_describe(&info, scheme));
    return info;
}

/* One signature of an "s" set is millions of hashes. */
static inline bool signs_slowly(wattle_scheme scheme) {
    const wattle_scheme_info info = describe(scheme);
    return info.name[strlen(info.name) - 1] == 's';
}

static inline bool on_widest_backend(void) {
    const wattle_backend current = wattle_backend_current();
    assert_ok(wattle_backend_select(WATTLE_BACKEND_AUTO));
    const bool widest = wattle_backend_current() == current;
    assert_ok(wattle_backend_select(current));
    return widest;
}

/* The seed counts up from `first`. */
static inline wattle_key *counted_key(wattle_scheme scheme, unsigned first) {
    uint8_t seed[96];
    for (unsigned i = 0; i < sizeof seed; i++) {
        seed[i] = (uint8_t)(first + i);
    }
    wattle_key *key = NULL;
    assert_ok(wattle_key_import(&key, scheme, WATTLE_KEY_SEED, seed, describe(scheme).seed_size));
    return key;
}

/* A new buffer of exactly the signature's size. */
static inline uint8_t *signature_of(const wattle_key *key, const void *message, size_t message_len,
                                    const wattle_options *options) {
    const size_t size = wattle_signature_size(key);
    uint8_t *signature = malloc(size);
    size_t len = 0;
    assert_ok(wattle_sign(signature, size, &len, key, message, message_len, options));
    assert_int_equal(len, size);
    return signature;
}

static inline void assert_wiped(const uint8_t *bytes, size_t len) {
    static const uint8_t zeros[LARGEST_SIGNATURE];
    assert_memory_equal(bytes, zeros, len);
}

#endif
