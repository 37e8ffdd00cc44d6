/* SHA-2 (FIPS 180-4), SHA-3 and SHAKE (FIPS 202). */
#ifndef WATTLE_HASH_H
#define WATTLE_HASH_H

#include <wattle/status.h>

/* Each number is the last arc of the hash's OID, 2.16.840.1.101.3.4.2.n. */
typedef enum wattle_hash_id {
    WATTLE_HASH_NONE = 0,
    WATTLE_SHA2_256 = 1,
    WATTLE_SHA2_384 = 2,
    WATTLE_SHA2_512 = 3,
    WATTLE_SHA2_224 = 4,
    WATTLE_SHA2_512_224 = 5,
    WATTLE_SHA2_512_256 = 6,
    WATTLE_SHA3_224 = 7,
    WATTLE_SHA3_256 = 8,
    WATTLE_SHA3_384 = 9,
    WATTLE_SHA3_512 = 10,
    WATTLE_SHAKE_128 = 11,
    WATTLE_SHAKE_256 = 12
} wattle_hash_id;

#define WATTLE_MAX_DIGEST_SIZE 64

/* "SHA2-256", "SHA2-512/224", "SHA3-384", "SHAKE-128", ...; NULL for anything but a hash. */
WATTLE_API const char *wattle_hash_name(wattle_hash_id hash);

/* Takes any letter case, with or without separators, and "SHA256" for "SHA2-256". */
WATTLE_CHECKED wattle_status wattle_hash_find(wattle_hash_id *hash, const char *name);

/* Zero for anything but a hash. For SHAKE-128 and SHAKE-256 it is 32 and 64, as in pre-hashing. */
WATTLE_API size_t wattle_hash_size(wattle_hash_id hash);

/* digest_len is any length for SHAKE, and exactly wattle_hash_size() for the others. */
WATTLE_CHECKED wattle_status wattle_hash(uint8_t *digest, size_t digest_len, wattle_hash_id hash,
                                         const void *message, size_t message_len);

typedef struct wattle_bytes {
    const void *data;
    size_t len;
} wattle_bytes;

/* Hashes messages of any lengths side by side in vector lanes. The digests are written one after
 * another, count * digest_len bytes in all. */
WATTLE_CHECKED wattle_status wattle_hash_many(uint8_t *digests, size_t digest_len,
                                              wattle_hash_id hash, const wattle_bytes *messages,
                                              size_t count);

/* A hash in progress. Its contents are private; it may be copied to fork the computation. */
typedef struct wattle_hasher {
    uint64_t opaque[40];
} wattle_hasher;

WATTLE_CHECKED wattle_status wattle_hasher_begin(wattle_hasher *hasher, wattle_hash_id hash);

/* A failed update wipes the hasher. Like one that has finished, it then gives WATTLE_ERR_STREAM. */
WATTLE_CHECKED wattle_status wattle_hasher_update(wattle_hasher *hasher, const void *piece,
                                                  size_t piece_len);

/* SHAKE only: the next output bytes. No input may follow. */
WATTLE_CHECKED wattle_status wattle_hasher_squeeze(wattle_hasher *hasher, uint8_t *output,
                                                   size_t output_len);

/* Writes the digest (for SHAKE, the next digest_len bytes) and wipes the hasher. */
WATTLE_CHECKED wattle_status wattle_hasher_finish(wattle_hasher *hasher, uint8_t *digest,
                                                  size_t digest_len);

#endif
