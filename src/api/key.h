/* The key object, and the checked view of a key that every operation starts from. */
#ifndef WT_API_KEY_H
#define WT_API_KEY_H

#include "api/registry.h"

#include <wattle/extension.h>

/* The encodings and any prepared form follow this header in the same memory. */
struct wattle_key {
    wt_key view;
    wt_scheme scheme;
    const uint8_t *seed;
    struct wt_signer *signer; /* of an opened stateful key, which has no secret encoding */
    void *object;             /* an extension's own */
    void *memory;
    size_t memory_size;
    void (*release)(void *memory); /* NULL if the memory is the caller's */
};

wattle_key_part wt_key_fullest_part(const wattle_key *key);

/* Where a new key is to live. */
typedef struct wt_memory {
    void *start;
    size_t size;
    bool on_heap; /* so that the key's calls may use the heap too */
} wt_memory;

/* What the public calls with and without _in share. */
size_t wt_key_size(wattle_scheme scheme, wattle_key_part part, bool prepared, bool on_heap);
wattle_status wt_key_generate(wattle_key **key, wt_memory memory, wattle_scheme scheme,
                              const wattle_options *options);
wattle_status wt_key_import(wattle_key **key, wt_memory memory, wattle_scheme scheme,
                            wattle_key_part part, wattle_bytes bytes);
wattle_status wt_key_copy(wattle_key **copy, wt_memory memory, const wattle_key *key,
                          wattle_key_part part, bool prepared);

/* A key for one operation, from an object or from raw bytes. */
typedef struct wt_checked_key {
    wt_key view;
    wt_scheme scheme;
    struct wt_signer *signer;
} wt_checked_key;

/* Both check that the scheme has `ability` and that the key has `part`. */
wattle_status wt_check_key(wt_checked_key *checked, const wattle_key *key, uint32_t ability,
                           wattle_key_part part);
wattle_status wt_check_raw_key(wt_checked_key *checked, wattle_scheme scheme, uint32_t ability,
                               wattle_key_part part, const uint8_t *bytes, size_t len);

/* Refuses to sign with a broken scheme or a weak pre-hash, unless the options allow it. */
wattle_status wt_permit_signing(const wt_key *key, const wt_shape *shape,
                                const wattle_options *options);

/* The work of wattle_sign(), once its arguments are checked. */
wattle_status wt_sign_message(uint8_t *signature, size_t *signature_len, const wt_checked_key *key,
                              const wt_message *message, const wattle_options *options);

/* WATTLE_OK if the caller's buffer holds `needed` bytes. */
WT_INLINE wattle_status wt_check_output(const void *buffer, size_t size, size_t needed) {
    if (size < needed) {
        return WATTLE_ERR_BUFFER;
    }
    return buffer != NULL ? WATTLE_OK : WATTLE_ERR_ARGUMENT;
}

/* Keys of the schemes that a program has added. Such a key's prepared form is the extension's
 * object, and its encodings lie in there. */

/* Each completes a key that has only its header. */
wattle_status wt_extension_generate(wattle_key *key, const uint8_t *seed);
wattle_status wt_extension_import(wattle_key *key, wattle_key_part part, wattle_bytes bytes);
wattle_status wt_extension_copy(wattle_key *copy, const wattle_key *key, bool prepared);

#endif
