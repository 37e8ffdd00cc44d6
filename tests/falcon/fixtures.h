/* What the tests of Falcon through the public interface share. */
#ifndef TESTS_FALCON_FIXTURES_H
#define TESTS_FALCON_FIXTURES_H

#include "falcon/model.h"
#include "support/support.h"

#include <string.h>

enum { SETS = 4 };

/* Set i and set i ^ 2 are the two forms of one degree. */
static const wattle_scheme sets[SETS] = {WATTLE_FALCON_512, WATTLE_FALCON_1024,
                                         WATTLE_FALCON_PADDED_512, WATTLE_FALCON_PADDED_1024};

typedef struct pair {
    wattle_scheme scheme;
    wattle_scheme_info info;
    unsigned logn;
    wattle_key *key;
    wattle_key *prepared;
    uint8_t public_key[MAX_PUBLIC];
    uint8_t secret_key[MAX_SECRET];
} pair;

static inline void make_pair(pair *made, size_t set, uint64_t seed) {
    size_t len = 0;
    made->scheme = sets[set];
    made->info = scheme_info(sets[set]);
    made->logn = 9 + set % 2;
    made->key = seeded_key(sets[set], seed);
    assert_ok(wattle_key_prepare(&made->prepared, made->key));
    assert_ok(wattle_key_export(made->public_key, MAX_PUBLIC, &len, made->key, WATTLE_KEY_PUBLIC));
    assert_ok(wattle_key_export(made->secret_key, MAX_SECRET, &len, made->key, WATTLE_KEY_SECRET));
}

static inline void free_pair(pair *made) {
    wattle_key_free(made->key);
    wattle_key_free(made->prepared);
}

typedef struct signature {
    uint8_t bytes[MAX_SIGNATURE];
    size_t len;
} signature;

static inline signature sign_seeded(const wattle_key *key, wattle_bytes message, uint64_t seed) {
    const wattle_options options = {.random = seeded_random, .random_state = &seed};
    signature made = {{0}, 0};
    assert_ok(wattle_sign(made.bytes, wattle_signature_size(key), &made.len, key, message.data,
                          message.len, &options));
    return made;
}

static inline bool same_signature(const signature *a, const signature *b) {
    return a->len == b->len && memcmp(a->bytes, b->bytes, a->len) == 0;
}

/* The verdict from raw bytes, which every other way of verifying must share. */
static inline wattle_status verdict_of(wattle_scheme scheme, wattle_bytes public_key,
                                       wattle_bytes sig, wattle_bytes message) {
    const wattle_status verdict =
        wattle_verify_raw(scheme, public_key.data, public_key.len, sig.data, sig.len, message.data,
                          message.len, NULL);
    assert_int_equal(boot_verdict(wattle_boot_begin_falcon, scheme, public_key, sig, message, NULL),
                     verdict);
    wattle_key *keys[3] = {NULL, NULL, NULL};
    assert_ok(
        wattle_key_import(&keys[0], scheme, WATTLE_KEY_PUBLIC, public_key.data, public_key.len));
    assert_ok(wattle_key_prepare(&keys[1], keys[0]));
    wattle_batch_item items[3];
    wattle_status verdicts[3];
    for (size_t i = 0; i < 3; i++) {
        const wattle_bytes raw = keys[i] == NULL ? public_key : (wattle_bytes){NULL, 0};
        items[i] = (wattle_batch_item){keys[i], scheme,       raw.data,    raw.len, sig.data,
                                       sig.len, message.data, message.len, NULL};
    }
    assert_int_equal(wattle_verify_batch(verdicts, items, 3), verdict);
    for (size_t i = 0; i < 3; i++) {
        assert_int_equal(verdicts[i], verdict);
    }
    for (size_t i = 0; i < 2; i++) {
        wattle_stream *stream = NULL;
        assert_int_equal(wattle_verify(keys[i], sig.data, sig.len, message.data, message.len, NULL),
                         verdict);
        assert_ok(wattle_verify_begin(&stream, keys[i], sig.data, sig.len, NULL));
        feed_in_pieces(stream, message);
        assert_int_equal(wattle_verify_finish(stream), verdict);
        wattle_stream_free(stream);
        wattle_key_free(keys[i]);
    }
    return verdict;
}

#endif
