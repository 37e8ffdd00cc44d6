/* Keys. Threads may share a key. A secret key includes its public key and serves wherever that is
 * wanted. A stateful scheme has only public keys here; its secret keys are in <wattle/state.h>. */
#ifndef WATTLE_KEY_H
#define WATTLE_KEY_H

#include <wattle/options.h>
#include <wattle/scheme.h>

typedef struct wattle_key wattle_key;

/* The standards' raw encodings. Each part gives the ones before it. */
typedef enum wattle_key_part {
    WATTLE_KEY_PUBLIC = 1,
    WATTLE_KEY_SECRET = 2, /* the expanded secret key */
    WATTLE_KEY_SEED = 3    /* ML-DSA: xi. ML-KEM: d then z. */
} wattle_key_part;

WATTLE_CHECKED wattle_status wattle_key_generate(wattle_key **key, wattle_scheme scheme,
                                                 const wattle_options *options);

/* Checks the length and the ranges, and that a secret key's parts belong together. */
WATTLE_CHECKED wattle_status wattle_key_import(wattle_key **key, wattle_scheme scheme,
                                               wattle_key_part part, const uint8_t *bytes,
                                               size_t bytes_len);

/* A second, independent key that trades memory for speed: everything that does not depend on the
 * message is computed once. */
WATTLE_CHECKED wattle_status wattle_key_prepare(wattle_key **prepared, const wattle_key *key);

/* An independent key with `part` and the parts before it, so WATTLE_KEY_PUBLIC gives the public key
 * of any key. The copy is not prepared. Of a stateful key only the public part can be copied. */
WATTLE_CHECKED wattle_status wattle_key_copy(wattle_key **copy, const wattle_key *key,
                                             wattle_key_part part);

/* Nonzero if the keys are of one scheme, and both have `part` with the same bytes. The time taken
 * does not depend on those bytes. */
WATTLE_API int wattle_key_equal(const wattle_key *key, const wattle_key *other,
                                wattle_key_part part);

/* Wipes the key, and releases its memory unless that is the caller's. NULL is allowed. */
WATTLE_API void wattle_key_free(wattle_key *key);

WATTLE_API wattle_scheme wattle_key_scheme(const wattle_key *key);

/* The hash that a key under one of NIST's pre-hash OIDs implies, or WATTLE_HASH_NONE. Such a key
 * signs and verifies as if the options named that hash, and another is WATTLE_ERR_OPTION. Copies
 * and key files keep it; the raw encodings do not. */
WATTLE_API wattle_hash_id wattle_key_prehash(const wattle_key *key);

/* Makes it such a key, with the hash of wattle_scheme_describe_prehash(). Call it before the key is
 * used or shared. */
WATTLE_CHECKED wattle_status wattle_key_imply_prehash(wattle_key *key);

/* Nonzero if wattle_key_export() can give this part. */
WATTLE_API int wattle_key_has(const wattle_key *key, wattle_key_part part);

WATTLE_CHECKED wattle_status wattle_key_export(uint8_t *bytes, size_t bytes_size, size_t *bytes_len,
                                               const wattle_key *key, wattle_key_part part);

/* Without a heap. A size query gives zero for an unknown scheme or part; generating needs the size
 * for WATTLE_KEY_SEED, and preparing that for the last part that the key has. The memory must stay
 * in place for the life of the key. A secret key of Falcon, Hawk or HAETAE is larger here than on
 * the heap, since it brings the working memory that a small stack lacks. */
WATTLE_API size_t wattle_key_memory_size(wattle_scheme scheme, wattle_key_part part);
WATTLE_API size_t wattle_key_prepared_memory_size(wattle_scheme scheme, wattle_key_part part);
WATTLE_CHECKED wattle_status wattle_key_generate_in(wattle_key **key, void *memory,
                                                    size_t memory_size, wattle_scheme scheme,
                                                    const wattle_options *options);
WATTLE_CHECKED wattle_status wattle_key_import_in(wattle_key **key, void *memory,
                                                  size_t memory_size, wattle_scheme scheme,
                                                  wattle_key_part part, const uint8_t *bytes,
                                                  size_t bytes_len);
WATTLE_CHECKED wattle_status wattle_key_prepare_in(wattle_key **prepared, void *memory,
                                                   size_t memory_size, const wattle_key *key);

WATTLE_CHECKED wattle_status wattle_key_copy_in(wattle_key **copy, void *memory, size_t memory_size,
                                                const wattle_key *key, wattle_key_part part);

/* Without a key object: writes public_key_size and secret_key_size bytes of wattle_scheme_info. */
WATTLE_CHECKED wattle_status wattle_key_generate_raw(uint8_t *public_key, size_t public_key_size,
                                                     uint8_t *secret_key, size_t secret_key_size,
                                                     wattle_scheme scheme,
                                                     const wattle_options *options);

/* Zeroes memory in a way that the compiler cannot remove: for exported secrets. */
WATTLE_API void wattle_wipe(void *memory, size_t memory_size);

#endif
