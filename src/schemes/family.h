/* What a family of schemes gives to api/. Before any of these calls, api/ has checked the scheme,
 * the options against its abilities, and the length of every key, ciphertext and output buffer.
 * After a failure it wipes the outputs. */
#ifndef WT_SCHEMES_FAMILY_H
#define WT_SCHEMES_FAMILY_H

#include "schemes/message.h"

#include <wattle/key.h>

/* A wattle_scheme's low byte names its family; the rest is the family's own. */
#define WT_FAMILY_ID(scheme) ((unsigned)((scheme)&0xff))

enum { WT_MAX_SEED_SIZE = 96, WT_MAX_SHARED_SECRET_SIZE = 32, WT_BATCH_GROUP = 8 };

/* The part of wattle_scheme_info that every call needs. */
typedef struct wt_shape {
    uint32_t abilities;
    size_t seed_size;
    size_t public_key_size;
    size_t secret_key_size;
    size_t signature_size;
    size_t ciphertext_size;
    size_t shared_secret_size;
    /* Set if the KEM's designers derive the key of an exchange as this hash of its secrets. */
    wattle_hash_id exchange_hash;
    bool secret_starts_with_seed;
    /* Not zero if making a secret key, or signing without preparing it, outgrows a small stack.
     * With a system, such a key in the caller's memory is always prepared, and has at least this
     * many bytes for that form. */
    size_t room_size;
} wt_shape;

/* A key as a family sees it. A raw call gives just one of the two encodings, unchecked. */
typedef struct wt_key {
    wattle_scheme scheme;
    const uint8_t *public_key;
    const uint8_t *secret_key;
    const void *prepared; /* from prepare(), or NULL */
    /* Whether work too large for a 64 KiB stack may go to wt_system_allocate(). It is false for a
     * key in the caller's memory, and without a system. */
    bool may_allocate;
    wattle_hash_id prehash; /* the one that its OID implies, if any */
} wt_key;

/* A key object was checked when it got its public key. Raw secret bytes have none, and may be
 * damaged, so a signer checks them. Otherwise its signature could be invalid in a way that shows
 * the damaged bits, or share its masks with one of the sound key, which gives that key away. */
WT_INLINE bool wt_is_raw(const wt_key *key) {
    return key->public_key == NULL;
}

/* NIST numbers the pre-hash forms in the order of the pure ones: .32 to .46 after .17 to .31. */
enum { WT_PREHASH_OID_OFFSET = 15 };

/* The inputs of a verification. The signature may have any length. */
typedef struct wt_input {
    wt_key key;
    const uint8_t *signature;
    size_t signature_len;
    wt_message message;
} wt_input;

/* Calls that a family does not have are NULL. Memory for a prepared key or a stream is aligned to
 * WT_ALIGNMENT, and what is in it means the same on every back end. */
typedef struct wt_family {
    unsigned id;
    /* Zero past the last one. */
    wattle_scheme (*scheme_at)(size_t index);
    /* Optional: the scheme for a name that scheme_at() does not list, or zero. */
    wattle_scheme (*find)(const char *name);
    /* False if the family has no such scheme. */
    bool (*shape)(wt_shape *shape, wattle_scheme scheme);
    /* Fills in, of a zeroed `info`, what the shape does not hold. */
    void (*describe)(wattle_scheme_info *info, wattle_scheme scheme);

    /* A stateful family has these two instead of the calls that make, check or use secret keys, and
     * of check_public(). Its streams only verify. */
    const struct wt_hypertree_calls *hypertree;
    /* Checks a public key of any length, and narrows *scheme to what the key states. If `copy` is
     * given, the key is written there in the form that *scheme asks for; otherwise *scheme takes
     * the form of `bytes`. */
    wattle_status (*read_public)(uint8_t *copy, wattle_scheme *scheme, const uint8_t *bytes,
                                 size_t len);

    wattle_status (*keygen)(uint8_t *public_key, uint8_t *secret_key, wattle_scheme scheme,
                            const uint8_t *seed);
    wattle_status (*check_public)(wattle_scheme scheme, const uint8_t *public_key);
    /* Checks the secret key in full, and gives its public key. */
    wattle_status (*check_secret)(uint8_t *public_key, wattle_scheme scheme,
                                  const uint8_t *secret_key);
    /* Optional: the same two for a key that has room_size bytes at `room`, to work in and wipe. */
    wattle_status (*keygen_in)(void *room, uint8_t *public_key, uint8_t *secret_key,
                               wattle_scheme scheme, const uint8_t *seed);
    wattle_status (*check_secret_in)(void *room, uint8_t *public_key, wattle_scheme scheme,
                                     const uint8_t *secret_key);
    size_t (*prepared_size)(wattle_scheme scheme, bool secret);
    /* The key has been checked, and has its public encoding. */
    void (*prepare)(void *prepared, const wt_key *key);

    wattle_status (*sign)(uint8_t *signature, size_t *signature_len, const wt_key *key,
                          const wt_message *message, const wt_randomness *randomness);
    wattle_status (*verify)(const wt_input *input);
    /* Optional: at most WT_BATCH_GROUP inputs of one scheme. */
    void (*verify_group)(wattle_status *verdicts, const wt_input *inputs, size_t count);
    void (*compute_mu)(uint8_t *mu, const wt_key *key, const wt_message *message);

    /* Pure messages in pieces; api/ deals with pre-hashed ones itself. `input` has no message body,
     * and no signature when signing. It is the same at the beginning and at the end, except that
     * with WATTLE_CAN_SIGNATURE_LAST only stream_verify() has the signature. The state holds no
     * pointer to itself or to `input`, so that api/ can copy it. */
    size_t stream_size;
    /* `randomness` is NULL when verifying. */
    wattle_status (*stream_begin)(void *stream, const wt_input *input,
                                  const wt_randomness *randomness);
    /* For WATTLE_TWO_PASS: called exactly once, before stream_sign. */
    void (*stream_rewind)(void *stream, const wt_input *input);
    void (*stream_update)(void *stream, const uint8_t *piece, size_t len);
    wattle_status (*stream_sign)(void *stream, uint8_t *signature, size_t *signature_len,
                                 const wt_input *input, const wt_randomness *randomness);
    wattle_status (*stream_verify)(void *stream, const wt_input *input);

    wattle_status (*encap)(uint8_t *ciphertext, uint8_t *shared_secret, const wt_key *key,
                           const wt_randomness *randomness);
    wattle_status (*decap)(uint8_t *shared_secret, const wt_key *key, const uint8_t *ciphertext);
} wt_family;

#endif
