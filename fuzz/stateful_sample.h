/* A small stateful key in a store that always gives the same leaf, for targets that start from
 * valid bytes and change them. */
#ifndef FUZZ_STATEFUL_SAMPLE_H
#define FUZZ_STATEFUL_SAMPLE_H

#include "fuzz.h"

#include <wattle/state.h>

typedef struct blob {
    uint8_t bytes[16384];
    size_t len;
} blob;

typedef struct sample {
    blob secret;
    blob cache[2];
    blob public_key;
    blob signature; /* of the empty message */
} sample;

/* Reads a change of length, then triples of a position and a mask. Returns whether any byte or the
 * length differs afterwards. */
static inline bool change(blob *target, const uint8_t *data, size_t size) {
    const blob before = *target;
    if (size >= 2) {
        target->len = (target->len + (size_t)(data[0] << 8 | data[1])) % sizeof target->bytes;
    }
    for (size_t i = 2; i + 3 <= size; i += 3) {
        target->bytes[(size_t)(data[i] << 8 | data[i + 1]) % sizeof target->bytes] ^= data[i + 2];
    }
    return target->len != before.len || memcmp(target->bytes, before.bytes, before.len) != 0;
}

static inline wattle_status put(blob *target, const uint8_t *bytes, size_t len) {
    must(len <= sizeof target->bytes);
    memcpy(target->bytes, bytes, len);
    target->len = len;
    return WATTLE_OK;
}

static inline wattle_status get(uint8_t *bytes, size_t size, size_t *len, const blob *source) {
    if (source->len > size) {
        return WATTLE_ERR_BUFFER;
    }
    memcpy(bytes, source->bytes, source->len);
    *len = source->len;
    return WATTLE_OK;
}

static inline wattle_status create(void *state, const wattle_key *key, const uint8_t *secret,
                                   size_t len, const wattle_count *leaves) {
    (void)leaves;
    blob *public_key = &((sample *)state)->public_key;
    put(&((sample *)state)->secret, secret, len);
    return wattle_key_export(public_key->bytes, sizeof public_key->bytes, &public_key->len, key,
                             WATTLE_KEY_PUBLIC);
}

static inline wattle_status load(void *state, uint8_t *secret, size_t size, size_t *len) {
    return get(secret, size, len, &((sample *)state)->secret);
}

static inline wattle_status reserve(void *state, wattle_count *first, uint64_t count) {
    (void)state, (void)count;
    *first = wattle_count_of(3);
    return WATTLE_OK;
}

static inline wattle_status remaining(void *state, wattle_count *count) {
    return reserve(state, count, 1);
}

static inline wattle_status save_cache(void *state, uint32_t part, const uint8_t *bytes,
                                       size_t len) {
    return put(&((sample *)state)->cache[part], bytes, len);
}

static inline wattle_status load_cache(void *state, uint32_t part, uint8_t *bytes, size_t size,
                                       size_t *len) {
    return get(bytes, size, len, &((sample *)state)->cache[part]);
}

static inline wattle_store store_of(sample *kept) {
    return (wattle_store){.state = kept,
                          .create = create,
                          .load = load,
                          .reserve = reserve,
                          .remaining = remaining,
                          .save_cache = save_cache,
                          .load_cache = load_cache};
}

static inline int sevens(void *state, uint8_t *output, size_t len) {
    (void)state;
    memset(output, 7, len);
    return 0;
}

/* Frees the key. */
static inline void sign_sample(sample *kept, wattle_key *key) {
    blob *signature = &kept->signature;
    must(wattle_sign(signature->bytes, sizeof signature->bytes, &signature->len, key, NULL, 0,
                     &(wattle_options){.random = sevens}) == WATTLE_OK);
    wattle_key_free(key);
}

static inline void make_sample(sample *made, const char *name) {
    const wattle_store store = store_of(made);
    wattle_scheme scheme = 0;
    wattle_key *key = NULL;
    must(wattle_scheme_find(&scheme, name) == WATTLE_OK);
    must(wattle_key_create(&key, scheme, &store,
                           &(wattle_state_options){.threads = 1, .random = sevens}) == WATTLE_OK);
    sign_sample(made, key);
}

#endif
