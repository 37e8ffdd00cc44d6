#include "api/key.h"

#include "api/stateful/signer.h"
#include "base/secret.h"
#include "base/system.h"
#include "schemes/message.h"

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

/* Whether the key brings the working memory that it may not take from the heap. */
static bool has_room(const wt_shape *shape, wattle_key_part part, bool on_heap) {
    return WT_HAS_SYSTEM && !on_heap && part != WATTLE_KEY_PUBLIC && shape->room_size > 0;
}

static layout lay_out(const wt_scheme *found, wattle_scheme scheme, wattle_key_part part,
                      bool prepared, bool on_heap) {
    const bool secret = part != WATTLE_KEY_PUBLIC;
    layout at;
    at.public_key = wt_align_size(sizeof(wattle_key));
    at.secret_key = wt_align_size(at.public_key + found->shape.public_key_size);
    at.seed = at.secret_key + (secret ? found->shape.secret_key_size : 0);
    at.prepared = wt_align_size(at.seed + (part == WATTLE_KEY_SEED ? found->shape.seed_size : 0));
    const size_t room_size = has_room(&found->shape, part, on_heap) ? found->shape.room_size : 0;
    const size_t prepared_size = (prepared || room_size > 0) && found->family->prepare != NULL
                                     ? found->family->prepared_size(scheme, secret)
                                     : 0;
    at.size =
        at.prepared + (room_size > prepared_size ? room_size : prepared_size) + WT_ALIGNMENT - 1;
    return at;
}

static wattle_status find_part(wt_scheme *found, wattle_scheme scheme, wattle_key_part part) {
    const wattle_status status =
        is_part(part) ? wt_scheme_lookup(found, scheme, 0) : WATTLE_ERR_ARGUMENT;
    return status == WATTLE_OK && found->family->hypertree != NULL && part != WATTLE_KEY_PUBLIC
               ? WATTLE_ERR_STATEFUL
               : status;
}

size_t wt_key_size(wattle_scheme scheme, wattle_key_part part, bool prepared, bool on_heap) {
    wt_scheme found;
    if (find_part(&found, scheme, part) != WATTLE_OK) {
        return 0;
    }
    return lay_out(&found, scheme, part_held(&found.shape, part), prepared, on_heap).size;
}

size_t wattle_key_memory_size(wattle_scheme scheme, wattle_key_part part) {
    return wt_key_size(scheme, part, false, false);
}

size_t wattle_key_prepared_memory_size(wattle_scheme scheme, wattle_key_part part) {
    return wt_key_size(scheme, part, true, false);
}

/* A key whose parts are still to be written. */
typedef struct blank {
    wattle_key *key;
    uint8_t *public_key;
    uint8_t *secret_key;
    uint8_t *seed;
    void *prepared; /* NULL if it is not to be prepared */
    void *room;     /* the same memory, until then; NULL if it has none */
} blank;

static wattle_status place(blank *made, wt_memory memory, wattle_scheme scheme,
                           wattle_key_part part, bool prepared) {
    wt_scheme found;
    wattle_status status = find_part(&found, scheme, part);
    if (status != WATTLE_OK) {
        return status;
    }
    part = part_held(&found.shape, part);
    const layout at = lay_out(&found, scheme, part, prepared, memory.on_heap);
    status = wt_check_output(memory.start, memory.size, at.size);
    if (status != WATTLE_OK) {
        return status;
    }
    void *start = wt_align_pointer(memory.start);
    uint8_t *bytes = start;
    const bool with_room = has_room(&found.shape, part, memory.on_heap);
    *made = (blank){.key = start,
                    .public_key = bytes + at.public_key,
                    .secret_key = part != WATTLE_KEY_PUBLIC ? bytes + at.secret_key : NULL,
                    .seed = part == WATTLE_KEY_SEED ? bytes + at.seed : NULL,
                    .prepared = prepared || with_room ? bytes + at.prepared : NULL,
                    .room = with_room ? bytes + at.prepared : NULL};
    *made->key = (wattle_key){.view = {.scheme = scheme,
                                       .public_key = made->public_key,
                                       .secret_key = made->secret_key,
                                       .may_allocate = memory.on_heap},
                              .scheme = found,
                              .seed = made->seed,
                              .memory = memory.start,
                              .memory_size = at.size};
    return WATTLE_OK;
}

/* `status` is that of writing the parts. */
static wattle_status finish(wattle_key **key, const blank *made, wattle_status status) {
    const wt_family *family = made->key->scheme.family;
    if (status != WATTLE_OK) {
        wattle_key_free(made->key);
        return status;
    }
    if (made->prepared != NULL && family->prepare != NULL) {
        family->prepare(made->prepared, &made->key->view);
        made->key->view.prepared = made->prepared;
    }
    *key = made->key;
    return WATTLE_OK;
}

static wattle_status expand_seed(const blank *made) {
    const wt_family *family = made->key->scheme.family;
    const wattle_scheme scheme = made->key->view.scheme;
    if (made->key->scheme.extension != NULL) {
        return wt_extension_generate(made->key, made->seed);
    }
    return made->room != NULL && family->keygen_in != NULL
               ? family->keygen_in(made->room, made->public_key, made->secret_key, scheme,
                                   made->seed)
               : family->keygen(made->public_key, made->secret_key, scheme, made->seed);
}

static wattle_status check_secret(const blank *made) {
    const wt_family *family = made->key->scheme.family;
    const wattle_scheme scheme = made->key->view.scheme;
    return made->room != NULL && family->check_secret_in != NULL
               ? family->check_secret_in(made->room, made->public_key, scheme, made->secret_key)
               : family->check_secret(made->public_key, scheme, made->secret_key);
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
    if (shape->seed_size == 0) {
        return randomness.source == NULL ? WATTLE_OK : WATTLE_ERR_OPTION;
    }
    return wt_random_bytes(seed, shape->seed_size, &randomness);
}

wattle_status wt_key_generate(wattle_key **key, wt_memory memory, wattle_scheme scheme,
                              const wattle_options *options) {
    if (key == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    *key = NULL;
    blank made;
    wattle_status status = place(&made, memory, scheme, WATTLE_KEY_SEED, false);
    if (status != WATTLE_OK) {
        return status;
    }
    const bool dit = wt_dit_set();
    status = draw_seed(made.seed, &made.key->scheme.shape, options);
    status = finish(key, &made, status == WATTLE_OK ? expand_seed(&made) : status);
    wt_dit_restore(dit);
    return status;
}

wattle_status wattle_key_generate_in(wattle_key **key, void *memory, size_t memory_size,
                                     wattle_scheme scheme, const wattle_options *options) {
    return wt_key_generate(key, (wt_memory){memory, memory_size, false}, scheme, options);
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
    if (found->extension != NULL) {
        return wt_extension_import(made->key, part, (wattle_bytes){bytes, len});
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
        return check_secret(made);
    }
    wt_copy(made->seed, bytes, len);
    return expand_seed(made);
}

wattle_status wt_key_import(wattle_key **key, wt_memory memory, wattle_scheme scheme,
                            wattle_key_part part, wattle_bytes bytes) {
    if (key == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    *key = NULL;
    blank made;
    wattle_status status = place(&made, memory, scheme, part, false);
    if (status == WATTLE_OK) {
        const bool dit = wt_dit_set();
        status = finish(key, &made, import_part(&made, part, bytes.data, bytes.len));
        wt_dit_restore(dit);
    }
    return status;
}

wattle_status wattle_key_import_in(wattle_key **key, void *memory, size_t memory_size,
                                   wattle_scheme scheme, wattle_key_part part, const uint8_t *bytes,
                                   size_t bytes_len) {
    return wt_key_import(key, (wt_memory){memory, memory_size, false}, scheme, part,
                         (wattle_bytes){bytes, bytes_len});
}

wattle_key_part wt_key_fullest_part(const wattle_key *key) {
    if (key == NULL || key->view.secret_key == NULL) {
        return WATTLE_KEY_PUBLIC;
    }
    return key->seed != NULL ? WATTLE_KEY_SEED : WATTLE_KEY_SECRET;
}

/* Why the key cannot give `part`, or WATTLE_OK. */
static wattle_status check_part(const wattle_key *key, wattle_key_part part) {
    if (key == NULL || key->scheme.family == NULL || !is_part(part)) {
        return WATTLE_ERR_ARGUMENT;
    }
    if (key->signer != NULL && part != WATTLE_KEY_PUBLIC) {
        return WATTLE_ERR_STATEFUL;
    }
    if (!wattle_key_has(key, part)) {
        return key->view.secret_key == NULL ? WATTLE_ERR_NO_SECRET : WATTLE_ERR_NO_SEED;
    }
    return WATTLE_OK;
}

static const uint8_t *part_bytes(const wattle_key *key, wattle_key_part part) {
    if (part == WATTLE_KEY_PUBLIC) {
        return key->view.public_key;
    }
    return part == WATTLE_KEY_SECRET ? key->view.secret_key : key->seed;
}

static wattle_status copy_parts(const blank *made, const wattle_key *key, bool prepared) {
    const wt_shape *shape = &key->scheme.shape;
    if (key->scheme.extension != NULL) {
        return wt_extension_copy(made->key, key, prepared);
    }
    wt_copy(made->public_key, key->view.public_key, shape->public_key_size);
    if (made->secret_key != NULL) {
        wt_copy(made->secret_key, key->view.secret_key, shape->secret_key_size);
    }
    if (made->seed != NULL) {
        wt_copy(made->seed, key->seed, shape->seed_size);
    }
    return WATTLE_OK;
}

wattle_status wt_key_copy(wattle_key **copy, wt_memory memory, const wattle_key *key,
                          wattle_key_part part, bool prepared) {
    if (copy == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    *copy = NULL;
    blank made;
    wattle_status status = check_part(key, part);
    if (status == WATTLE_OK) {
        status = prepared && key->signer != NULL
                     ? WATTLE_ERR_STATEFUL
                     : place(&made, memory, key->view.scheme, part, prepared);
    }
    if (status == WATTLE_OK) {
        const bool dit = wt_dit_set();
        made.key->view.prehash = key->view.prehash;
        status = finish(copy, &made, copy_parts(&made, key, prepared));
        wt_dit_restore(dit);
    }
    return status;
}

wattle_status wattle_key_copy_in(wattle_key **copy, void *memory, size_t memory_size,
                                 const wattle_key *key, wattle_key_part part) {
    return wt_key_copy(copy, (wt_memory){memory, memory_size, false}, key, part, false);
}

wattle_status wattle_key_prepare_in(wattle_key **prepared, void *memory, size_t memory_size,
                                    const wattle_key *key) {
    return wt_key_copy(prepared, (wt_memory){memory, memory_size, false}, key,
                       wt_key_fullest_part(key), true);
}

int wattle_key_equal(const wattle_key *key, const wattle_key *other, wattle_key_part part) {
    if (check_part(key, part) != WATTLE_OK || check_part(other, part) != WATTLE_OK) {
        return 0;
    }
    /* A stateful public key states its parameters, so a generic scheme equals a full one. */
    const size_t len = part_size(&key->scheme.shape, part);
    const bool comparable =
        len == part_size(&other->scheme.shape, part) &&
        (key->scheme.family->hypertree != NULL ? key->scheme.family == other->scheme.family
                                               : key->view.scheme == other->view.scheme);
    /* Whether they are equal is the result of the call. */
    return comparable &&
           wt_reveal(wt_differ(part_bytes(key, part), part_bytes(other, part), len)) == 0;
}

void wattle_key_free(wattle_key *key) {
    if (key == NULL) {
        return;
    }
    if (WT_HAS_STATEFUL && key->signer != NULL) {
        wt_signer_close(key->signer);
    }
    if (key->object != NULL) {
        key->scheme.extension->release(key->object);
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

wattle_hash_id wattle_key_prehash(const wattle_key *key) {
    return key != NULL ? key->view.prehash : WATTLE_HASH_NONE;
}

wattle_status wattle_key_imply_prehash(wattle_key *key) {
    wattle_scheme_info info;
    return key != NULL ? wattle_scheme_describe_prehash(&info, &key->view.prehash, key->view.scheme)
                       : WATTLE_ERR_ARGUMENT;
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
    wattle_status status = check_part(key, part);
    if (status != WATTLE_OK) {
        return status;
    }
    const size_t len = part_size(&key->scheme.shape, part);
    status = wt_check_output(bytes, bytes_size, len);
    if (status == WATTLE_OK) {
        wt_copy(bytes, part_bytes(key, part), len);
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
        const bool dit = wt_dit_set();
        status = found.family->keygen(public_key, secret_key, scheme, seed);
        wt_dit_restore(dit);
    }
    if (status != WATTLE_OK) {
        wattle_wipe(public_key, public_key_size);
        wattle_wipe(secret_key, secret_key_size);
    }
    wt_wipe(seed, sizeof seed);
    return status;
}
