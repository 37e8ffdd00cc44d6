/* The heap forms of the calls that end in _in. Where a size is zero, the inner call finds the cause
 * before it looks at the memory. */
#include "api/exchange.h"
#include "api/key.h"
#include "api/stateful/signer.h"
#include "api/stream.h"
#include "base/system.h"
#include "keyfile/keyfile.h"

#include <stdlib.h>

/* The byte before the aligned memory holds its distance from what malloc() gave. */
void *wt_system_allocate(size_t size) {
    uint8_t *block = malloc(size + WT_ALIGNMENT);
    if (block == NULL) {
        return NULL;
    }
    uint8_t *memory = wt_align_pointer(block + 1);
    memory[-1] = (uint8_t)(memory - block);
    /* cppcheck-suppress memleak */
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
    return WATTLE_OK;
}

static wattle_status adopt_stream(wattle_stream **stream, void *memory, wattle_status status) {
    if (status != WATTLE_OK) {
        return discard(memory, status);
    }
    (*stream)->release = free;
    (*stream)->input.key.may_allocate = true;
    return WATTLE_OK;
}

static wt_memory allocate_key(wattle_scheme scheme, wattle_key_part part, bool prepared) {
    wt_memory memory = {.size = wt_key_size(scheme, part, prepared, true), .on_heap = true};
    memory.start = allocate(&memory.size);
    return memory;
}

wattle_status wattle_key_generate(wattle_key **key, wattle_scheme scheme,
                                  const wattle_options *options) {
    const wt_memory memory = allocate_key(scheme, WATTLE_KEY_SEED, false);
    return adopt_key(key, memory.start, wt_key_generate(key, memory, scheme, options));
}

wattle_status wattle_key_import(wattle_key **key, wattle_scheme scheme, wattle_key_part part,
                                const uint8_t *bytes, size_t bytes_len) {
    const wt_memory memory = allocate_key(scheme, part, false);
    return adopt_key(key, memory.start,
                     wt_key_import(key, memory, scheme, part, (wattle_bytes){bytes, bytes_len}));
}

wattle_status wattle_key_prepare(wattle_key **prepared, const wattle_key *key) {
    const wattle_key_part part = wt_key_fullest_part(key);
    const wt_memory memory = allocate_key(wattle_key_scheme(key), part, true);
    return adopt_key(prepared, memory.start, wt_key_copy(prepared, memory, key, part, true));
}

wattle_status wattle_key_copy(wattle_key **copy, const wattle_key *key, wattle_key_part part) {
    const wt_memory memory = allocate_key(wattle_key_scheme(key), part, false);
    return adopt_key(copy, memory.start, wt_key_copy(copy, memory, key, part, false));
}

static const wt_key_memory heap = {.allocate = malloc, .release = free};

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

wattle_status wattle_verify_begin_unsigned(wattle_stream **stream, const wattle_key *key,
                                           const wattle_options *options) {
    size_t size = wattle_stream_memory_size(wattle_key_scheme(key));
    void *memory = allocate(&size);
    return adopt_stream(stream, memory,
                        wattle_verify_begin_unsigned_in(stream, memory, size, key, options));
}

wattle_status wattle_stream_copy(wattle_stream **copy, const wattle_stream *stream) {
    size_t size = stream != NULL ? stream->memory_size : 0;
    void *memory = allocate(&size);
    return adopt_stream(copy, memory, wattle_stream_copy_in(copy, memory, size, stream));
}

wattle_status wattle_exchange_begin(wattle_exchange **exchange, uint8_t *request,
                                    size_t request_size, wattle_protocol protocol,
                                    const wattle_key *own_key, const wattle_key *peer_key,
                                    const wattle_options *options) {
    const wattle_scheme scheme = wattle_key_scheme(peer_key);
    const size_t size = wattle_exchange_memory_size(scheme);
    void *memory = size > 0 ? malloc(size) : NULL;
    const wattle_status status =
        wattle_exchange_begin_in(exchange, memory, memory != NULL ? size : 0, request, request_size,
                                 protocol, own_key, peer_key, options);
    if (status == WATTLE_OK) {
        (*exchange)->release = free;
        return WATTLE_OK;
    }
    /* The request's buffer may be too small as well, so the status alone does not tell. */
    const bool no_memory = status == WATTLE_ERR_BUFFER && memory == NULL;
    free(memory);
    return no_memory ? WATTLE_ERR_MEMORY : status;
}

static wattle_status import_to_heap(wattle_key **key, void *memory, size_t memory_size,
                                    wattle_scheme scheme, wattle_key_part part,
                                    const uint8_t *bytes, size_t bytes_len) {
    (void)memory;
    (void)memory_size;
    return wattle_key_import(key, scheme, part, bytes, bytes_len);
}

wattle_status wattle_keyfile_read_as(wattle_key **key, wattle_keyfile_info *info,
                                     wattle_scheme scheme, const void *file, size_t file_len) {
    const size_t size = wt_keyfile_scratch_size(file_len);
    void *scratch = malloc(size + 1);
    wattle_status status =
        wt_keyfile_read(key, info, scratch, size, import_to_heap, scheme, file, file_len);
    if (scratch == NULL) {
        status = WATTLE_ERR_MEMORY;
        if (info != NULL) {
            info->detail = wattle_status_message(status);
        }
    }
    free(scratch);
    return status;
}

wattle_status wattle_keyfile_read(wattle_key **key, wattle_keyfile_info *info, const void *file,
                                  size_t file_len) {
    return wattle_keyfile_read_as(key, info, 0, file, file_len);
}
