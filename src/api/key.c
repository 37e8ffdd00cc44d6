#include "api/key.h"

#include "api/stateful/signer.h"
#include "base/secret.h"
#include "schemes/options.h"

/* Offsets from the header. A part that the key lacks has the offset of the next one. */
typedef struct layout {
    size_t public_key;
    size_t secret_key;
    size_t seed;
    size_t prepared;
    size_t size; /* with room to align */
} layout;

static bool is_part(wattle_key_part part) {
    return part >= WATTLE_KEY_PUBLIC && part <= WATTLE_KEY_SEED;
}

static size_t part_size(const wt_shape *shape, wattle_key_part part) {
    if (part == WATTLE_KEY_PUBLIC) {
        return shape->public_key_size;
    }
    return part == WATTLE_KEY_SECRET ? shape->secret_key_size : shape->seed_size;
}

/* The fullest part that a key made from `part` has. */
static wattle_key_part part_held(const wt_shape *shape, wattle_key_part part) {
    return part == WATTLE_KEY_SECRET && shape->secret_starts_with_seed ? WATTLE_KEY_SEED : part;
}

static layout lay_out(const wt_scheme *found, wattle_scheme scheme, wattle_key_part part,
                      bool prepared) {
    const bool secret = part != WATTLE_KEY_PUBLIC;
    layout at;
    at.public_key = wt_align_size(sizeof(wattle_key));
    at.secret_key = wt_align_size(at.public_key + found->shape.public_key_size);
    at.seed = at.secret_key + (secret ? found->shape.secret_key_size : 0);
    at.prepared = wt_align_size(at.seed + (part == WATTLE_KEY_SEED ? found->shape.seed_size : 0));
    at.size = at.prepared + WT_ALIGNMENT - 1;
    if (prepared && found->family->prepare != NULL) {
        at.size += found->family->prepared_size(scheme, secret);
    }
    return at;
}

static wattle_status find_part(wt_scheme *found, wattle_scheme scheme, wattle_key_part part) {
    const wattle_status status =
        is_part(part) ? wt_scheme_lookup(found, scheme, 0) : WATTLE_ERR_ARGUMENT;
    return status == WATTLE_OK && found->family->hypertree != NULL && part != WATTLE_KEY_PUBLIC
               ? WATTLE_ERR_STATEFUL
               : status;
}

static size_t query_size(wattle_scheme scheme, wattle_key_part part, bool prepared) {
    wt_scheme found;
    if (find_part(&found, scheme, part) != WATTLE_OK) {
        return 0;
    }
    return lay_out(&found, scheme, part_held(&found.shape, part), prepared).size;
}

size_t wattle_key_memory_size(wattle_scheme scheme, wattle_key_part part) {
    return query_size(scheme, part, false);
}

size_t wattle_key_prepared_memory_size(wattle_scheme scheme, wattle_key_part part) {
    return query_size(scheme, part, true);
}

/* A key whose parts are still to be written. */
typedef struct blank {
    wattle_key *key;
    uint8_t *public_key;
    uint8_t *secret_key;
    uint8_t *seed;
    void *prepared;
} blank;

static wattle_status place(blank *made, void *memory, size_t memory_size, wattle_scheme scheme,
                           wattle_key_part part, bool prepared) {
    wt_scheme found;
    wattle_status status = find_part(&found, scheme, part);
    if (status != WATTLE_OK) {
        return status;
    }
    part = part_held(&found.shape, part);
    const layout at = lay_out(&found, scheme, part, prepared);
    status = wt_check_output(memory, memory_size, at.size);
    if (status != WATTLE_OK) {
        return status;
    }
    void *start = wt_align_pointer(memory);
    uint8_t *bytes = start;
    *made = (blank){.key = start,
                    .public_key = bytes + at.public_key,
                    .secret_key = part != WATTLE_KEY_PUBLIC ? bytes + at.secret_key : NULL,
                    .seed = part == WATTLE_KEY_SEED ? bytes + at.seed : NULL,
                    .prepared = bytes + at.prepared};
    *made->key = (wattle_key){
        .view = {.scheme = scheme, .public_key = made->public_key, .secret_key = made->secret_key},
        .scheme = found,
        .seed = made->seed,
        .memory = memory,
        .memory_size = at.size};
    return WATTLE_OK;
}

static wattle_status hand_over(wattle_key **key, const blank *made, wattle_status status) {
    if (status == WATTLE_OK) {
        *key = made->key;
    } else {
        wattle_key_free(made->key);
    }
    return status;
}

static wattle_status expand_seed(const blank *made) {
    return made->key->scheme.family->keygen(made->public_key, made->secret_key,
                                            made->key->view.scheme, made->seed);
}

static wattle_status draw_seed(uint8_t *seed, const wt_shape *shape,
                               const wattle_options *options) {
    wattle_status status = wt_options_check(options, 0);
    if (status == WATTLE_OK) {
        status = wt_options_permit(options, shape->abilities);
    }
    if (status != WATTLE_OK) {
        return status;
    }
    const wt_randomness randomness = wt_options_randomness(options);
    return wt_random_bytes(seed, shape->seed_size, &randomness);
}

wattle_status wattle_key_generate_in(wattle_key **key, void *memory, size_t memory_size,
                                     wattle_scheme scheme, const wattle_options *options) {
    if (key == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    *key = NULL;
    blank made;
    wattle_status status = place(&made, memory, memory_size, scheme, WATTLE_KEY_SEED, false);
    if (status != WATTLE_OK) {
        return status;
    }
    status = draw_seed(made.seed, &made.key->scheme.shape, options);
    return hand_over(key, &made, status == WATTLE_OK ? expand_seed(&made) : status);
}

/* The key states its own parameters, and so can only narrow the scheme and shrink its sizes. */
static wattle_status import_stateful(const blank *made, const uint8_t *bytes, size_t len) {
    wattle_key *key = made->key;
    const wattle_status status =
        bytes != NULL || len == 0
            ? key->scheme.family->read_public(made->public_key, &key->view.scheme, bytes, len)
            : WATTLE_ERR_ARGUMENT;
    return status == WATTLE_OK ? wt_scheme_lookup(&key->scheme, key->view.scheme, 0) : status;
}

static wattle_status import_part(const blank *made, wattle_key_part part, const uint8_t *bytes,
                                 size_t len) {
    const wt_scheme *found = &made->key->scheme;
    const wattle_scheme scheme = made->key->view.scheme;
    if (found->family->hypertree != NULL) {
        return import_stateful(made, bytes, len);
    }
    if (len != part_size(&found->shape, part)) {
        return WATTLE_ERR_KEY_LENGTH;
    }
    if (bytes == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    if (part == WATTLE_KEY_PUBLIC) {
        wt_copy(made->public_key, bytes, len);
        return found->family->check_public(scheme, made->public_key);
    }
    if (part == WATTLE_KEY_SECRET) {
        wt_copy(made->secret_key, bytes, len);
        if (made->seed != NULL) {
            wt_copy(made->seed, bytes, found->shape.seed_size);
        }
        return found->family->check_secret(made->public_key, scheme, made->secret_key);
    }
    wt_copy(made->seed, bytes, len);
    return expand_seed(made);
}

wattle_status wattle_key_import_in(wattle_key **key, void *memory, size_t memory_size,
                                   wattle_scheme scheme, wattle_key_part part, const uint8_t *bytes,
                                   size_t bytes_len) {
    if (key == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    *key = NULL;
    blank made;
    const wattle_status status = place(&made, memory, memory_size, scheme, part, false);
    if (status != WATTLE_OK) {
        return status;
    }
    return hand_over(key, &made, import_part(&made, part, bytes, bytes_len));
}

wattle_key_part wt_key_fullest_part(const wattle_key *key) {
    if (key->seed != NULL) {
        return WATTLE_KEY_SEED;
    }
    return key->view.secret_key != NULL ? WATTLE_KEY_SECRET : WATTLE_KEY_PUBLIC;
}

wattle_status wattle_key_prepare_in(wattle_key **prepared, void *memory, size_t memory_size,
                                    const wattle_key *key) {
    if (prepared == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    *prepared = NULL;
    if (key == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    if (key->signer != NULL) {
        return WATTLE_ERR_STATEFUL;
    }
    blank made;
    const wattle_status status =
        place(&made, memory, memory_size, key->view.scheme, wt_key_fullest_part(key), true);
    if (status != WATTLE_OK) {
        return status;
    }
    const wt_shape *shape = &key->scheme.shape;
    wt_copy(made.public_key, key->view.public_key, shape->public_key_size);
    if (made.secret_key != NULL) {
        wt_copy(made.secret_key, key->view.secret_key, shape->secret_key_size);
    }
    if (made.seed != NULL) {
        wt_copy(made.seed, key->seed, shape->seed_size);
    }
    if (key->scheme.family->prepare != NULL) {
        key->scheme.family->prepare(made.prepared, &made.key->view);
        made.key->view.prepared = made.prepared;
    }
    *prepared = made.key;
    return WATTLE_OK;
}

void wattle_key_free(wattle_key *key) {
    if (key == NULL) {
        return;
    }
    if (key->signer != NULL) {
        wt_signer_close(key->signer);
    }
    void *memory = key->memory;
    void (*release)(void *) = key->release;
    wattle_wipe(memory, key->memory_size);
    if (release != NULL) {
        release(memory);
    }
}

wattle_scheme wattle_key_scheme(const wattle_key *key) {
    return key != NULL ? key->view.scheme : 0;
}

int wattle_key_has(const wattle_key *key, wattle_key_part part) {
    return key != NULL && key->scheme.family != NULL && is_part(part) &&
           part <= wt_key_fullest_part(key);
}

wattle_status wattle_key_export(uint8_t *bytes, size_t bytes_size, size_t *bytes_len,
                                const wattle_key *key, wattle_key_part part) {
    if (bytes_len == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    *bytes_len = 0;
    if (key == NULL || key->scheme.family == NULL || !is_part(part)) {
        return WATTLE_ERR_ARGUMENT;
    }
    if (key->signer != NULL && part != WATTLE_KEY_PUBLIC) {
        return WATTLE_ERR_STATEFUL;
    }
    if (!wattle_key_has(key, part)) {
        return key->view.secret_key == NULL ? WATTLE_ERR_NO_SECRET : WATTLE_ERR_NO_SEED;
    }
    const size_t len = part_size(&key->scheme.shape, part);
    const wattle_status status = wt_check_output(bytes, bytes_size, len);
    if (status == WATTLE_OK) {
        const uint8_t *const parts[] = {key->view.public_key, key->view.secret_key, key->seed};
        wt_copy(bytes, parts[part - WATTLE_KEY_PUBLIC], len);
        *bytes_len = len;
    }
    return status;
}

wattle_status wattle_key_generate_raw(uint8_t *public_key, size_t public_key_size,
                                      uint8_t *secret_key, size_t secret_key_size,
                                      wattle_scheme scheme, const wattle_options *options) {
    wt_scheme found;
    uint8_t seed[WT_MAX_SEED_SIZE];
    wattle_status status = find_part(&found, scheme, WATTLE_KEY_SEED);
    if (status == WATTLE_OK) {
        status = wt_check_output(public_key, public_key_size, found.shape.public_key_size);
    }
    if (status == WATTLE_OK) {
        status = wt_check_output(secret_key, secret_key_size, found.shape.secret_key_size);
    }
    if (status == WATTLE_OK) {
        status = draw_seed(seed, &found.shape, options);
    }
    if (status == WATTLE_OK) {
        status = found.family->keygen(public_key, secret_key, scheme, seed);
    }
    if (status != WATTLE_OK) {
        wattle_wipe(public_key, public_key_size);
        wattle_wipe(secret_key, secret_key_size);
    }
    wt_wipe(seed, sizeof seed);
    return status;
}
