/* What Hawk's tests share. */
#ifndef TESTS_HAWK_FIXTURES_H
#define TESTS_HAWK_FIXTURES_H

#include "support/support.h"

#include "schemes/hawk/hawk.h"

#include <string.h>

enum { MAX_N = 1024, MAX_PUBLIC = 2440, MAX_SECRET = 360, MAX_SIGNATURE = 1221, SETS = 2 };

typedef struct key_pair {
    const wt_hawk_params *params;
    size_t n;
    size_t secret_size;
    uint8_t public_key[MAX_PUBLIC];
    uint8_t secret_key[MAX_SECRET];
} key_pair;

static inline key_pair seeded_pair(size_t set, uint64_t seed) {
    key_pair pair = {.params = wt_hawk_params_at(set)};
    pair.n = wt_hawk_degree(pair.params);
    pair.secret_size = wt_hawk_secret_key_size(pair.params);
    const wattle_options options = {
        .flags = WATTLE_ALLOW_BROKEN, .random = seeded_random, .random_state = &seed};
    assert_ok(wattle_key_generate_raw(pair.public_key, MAX_PUBLIC, pair.secret_key, MAX_SECRET,
                                      pair.params->scheme, &options));
    return pair;
}

/* Deterministic. */
static inline wattle_status sign_with(uint8_t *signature, const key_pair *pair, const void *message,
                                      size_t message_len) {
    const wattle_options options = {.flags = WATTLE_ALLOW_BROKEN | WATTLE_DETERMINISTIC};
    size_t len = 0;
    return wattle_sign_raw(signature, MAX_SIGNATURE, &len, pair->params->scheme, pair->secret_key,
                           pair->secret_size, message, message_len, &options);
}

static inline wattle_status verify_with(const key_pair *pair, const uint8_t *signature,
                                        const void *message, size_t message_len) {
    return wattle_verify_raw(pair->params->scheme, pair->public_key, pair->params->public_key_size,
                             signature, pair->params->signature_size, message, message_len, NULL);
}

/* Both ends included. */
static inline int32_t seeded_between(uint64_t *seed, int64_t least, int64_t most) {
    return (int32_t)(least + (int64_t)(seeded_next(seed) % (uint64_t)(most - least + 1)));
}

/* Adds sign * a * b modulo x^n + 1. */
static inline void add_schoolbook(int32_t *sum, int sign, const int8_t *a, const int8_t *b,
                                  size_t n) {
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n - i; j++) {
            sum[i + j] += sign * a[i] * b[j];
        }
        for (size_t j = n - i; j < n; j++) {
            sum[i + j - n] -= sign * a[i] * b[j];
        }
    }
}

static inline unsigned bit_at(const uint8_t *bits, size_t i) {
    return bits[i / 8] >> (i % 8) & 1;
}

static inline void flip_bit(uint8_t *bits, size_t i) {
    bits[i / 8] ^= (uint8_t)(1 << (i % 8));
}

#endif
