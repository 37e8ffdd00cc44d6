/* The heap forms of the calls that end in _in. Where a size is zero, the inner call finds the cause
 * before it looks at the memory. */
#include "api/key.h"
#include "api/stateful/open.h"
#include "api/stream.h"
#include "base/system.h"

#include <stdlib.h>

/* The byte before the aligned memory holds its distance from what malloc() gave. */
void *wt_system_allocate(size_t size) {
    uint8_t *block = malloc(size + WT_ALIGNMENT);
    if (block == NULL) {
        return NULL;
    }
    uint8_t *memory = wt_align_pointer(block + 1);
    memory[-1] = (uint8_t)(memory - block);
    return memory;
}

void wt_system_release(void *memory) {
    uint8_t *bytes = memory;
    if (bytes != NULL) {
        free(bytes - bytes[-1]);
    }
}

static void *allocate(size_t *size) {
    void *memory = *size > 0 ? malloc(*size) : NULL;
    if (memory == NULL) {
        *size = 0;
    }
    return memory;
}

static wattle_status discard(void *memory, wattle_status status) {
    free(memory);
    return status == WATTLE_ERR_BUFFER ? WATTLE_ERR_MEMORY : status;
}

static wattle_status adopt_key(wattle_key **key, void *memory, wattle_status status) {
    if (status != WATTLE_OK) {
        return discard(memory, status);
    }
    (*key)->release = free;
    (*key)->view.may_allocate = true;
    return WATTLE_OK;
}

static wattle_status adopt_stream(wattle_stream **stream, void *memory, wattle_status status) {
    if (status != WATTLE_OK) {
        return discard(memory, status);
    }
    (*stream)->release = free;
    return WATTLE_OK;
}

wattle_status wattle_key_generate(wattle_key **key, wattle_scheme scheme,
                                  const wattle_options *options) {
    size_t size = wattle_key_memory_size(scheme, WATTLE_KEY_SEED);
    void *memory = allocate(&size);
    return adopt_key(key, memory, wattle_key_generate_in(key, memory, size, scheme, options));
}

wattle_status wattle_key_import(wattle_key **key, wattle_scheme scheme, wattle_key_part part,
                                const uint8_t *bytes, size_t bytes_len) {
    size_t size = wattle_key_memory_size(scheme, part);
    void *memory = allocate(&size);
    return adopt_key(key, memory,
                     wattle_key_import_in(key, memory, size, scheme, part, bytes, bytes_len));
}

wattle_status wattle_key_prepare(wattle_key **prepared, const wattle_key *key) {
    size_t size = key != NULL
                      ? wattle_key_prepared_memory_size(key->view.scheme, wt_key_fullest_part(key))
                      : 0;
    void *memory = allocate(&size);
    return adopt_key(prepared, memory, wattle_key_prepare_in(prepared, memory, size, key));
}

static const wt_room heap = {.allocate = malloc, .release = free};

wattle_status wattle_key_create(wattle_key **key, wattle_scheme scheme, const wattle_store *store,
                                const wattle_state_options *options) {
    return wt_key_create(key, heap, scheme, store, options);
}

wattle_status wattle_key_open(wattle_key **key, const wattle_store *store,
                              const wattle_state_options *options) {
    return wt_key_open(key, heap, store, options);
}

wattle_status wattle_sign_begin(wattle_stream **stream, const wattle_key *key,
                                const wattle_options *options) {
    size_t size = wattle_stream_memory_size(wattle_key_scheme(key));
    void *memory = allocate(&size);
    return adopt_stream(stream, memory, wattle_sign_begin_in(stream, memory, size, key, options));
}

wattle_status wattle_verify_begin(wattle_stream **stream, const wattle_key *key,
                                  const uint8_t *signature, size_t signature_len,
                                  const wattle_options *options) {
    size_t size = wattle_stream_memory_size(wattle_key_scheme(key));
    void *memory = allocate(&size);
    return adopt_stream(
        stream, memory,
        wattle_verify_begin_in(stream, memory, size, key, signature, signature_len, options));
}
