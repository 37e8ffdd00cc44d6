/* Schemes that a program adds to the library's own, such as those that need classical cryptography.
 * They are then listed, found, stored in key files and used through the ordinary calls, which check
 * the arguments and the options first. Their keys always need wattle_key_free(), wherever they are.
 *
 * This is how integrations/hybrid joins the library, and it may change in any release. */
#ifndef WATTLE_EXTENSION_H
#define WATTLE_EXTENSION_H

#include <wattle/key.h>

/* The library leaves these families, and these statuses, to an extension. */
#define WATTLE_FIRST_EXTENSION_FAMILY 0x80U
#define WATTLE_FIRST_EXTENSION_STATUS 0x1000U

/* A `key` is the extension's own object, which threads may share. */
typedef struct wattle_extension {
    /* Zero past the last one. */
    wattle_scheme (*scheme_at)(size_t index);
    /* A secret key may be shorter than secret_key_size; the raw calls then pad it with zeros. A
     * scheme's seed, if it has one, is also its secret key. */
    wattle_status (*describe)(wattle_scheme_info *info, wattle_scheme scheme);
    /* NULL for a status that is not its own. */
    const char *(*status_message)(wattle_status status);

    /* Only for a scheme without a seed, which therefore refuses the option `random`. */
    wattle_status (*generate)(void **key, wattle_scheme scheme);
    wattle_status (*import)(void **key, wattle_scheme scheme, int secret, wattle_bytes bytes);
    wattle_status (*copy)(void **copy, const void *key, int secret, int prepared);
    void (*release)(void *key);
    /* The raw encoding, for as long as the key lives; NULL and zero if the key lacks it. */
    wattle_bytes (*encoding)(const void *key, int secret);

    /* The library hashes a message, whole or in pieces, and the scheme signs that digest. */
    wattle_hash_id (*message_hash)(wattle_scheme scheme);
    wattle_status (*sign)(uint8_t *signature, size_t *signature_len, const void *key,
                          const uint8_t *digest, const wattle_options *options);
    wattle_status (*verify)(const void *key, wattle_bytes signature, const uint8_t *digest,
                            const wattle_options *options);

    /* `random` is the caller's source, or the system's. */
    wattle_status (*encap)(uint8_t *ciphertext, uint8_t *shared_secret, const void *key,
                           wattle_random_fn *random, void *random_state);
    wattle_status (*decap)(uint8_t *shared_secret, const void *key, const uint8_t *ciphertext);
} wattle_extension;

/* Call it before any other thread uses the library. A process has one extension, which must stay in
 * place; a second, different one is WATTLE_ERR_ARGUMENT. */
WATTLE_CHECKED wattle_status wattle_extend(const wattle_extension *extension);

#endif
