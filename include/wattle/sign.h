/* Signing and verifying whole messages. For messages in pieces, see <wattle/stream.h>. */
#ifndef WATTLE_SIGN_H
#define WATTLE_SIGN_H

#include <wattle/key.h>

/* The buffer size that wattle_sign() needs; zero if the key's scheme does not sign. */
WATTLE_API size_t wattle_signature_size(const wattle_key *key);

/* Nonzero if collisions of `hash` are easier to find than the scheme is to break (FIPS 204, 5.4;
 * FIPS 205, 10.2). A digest needs 32 bytes at levels 1 and 2, 48 at level 3, and 64 above that. */
WATTLE_API int wattle_prehash_is_weak(wattle_scheme scheme, wattle_hash_id hash);

/* Hedged unless the options say otherwise: fresh randomness goes into each signature. */
WATTLE_CHECKED wattle_status wattle_sign(uint8_t *signature, size_t signature_size,
                                         size_t *signature_len, const wattle_key *key,
                                         const void *message, size_t message_len,
                                         const wattle_options *options);

/* WATTLE_OK only for a valid signature. */
WATTLE_CHECKED wattle_status wattle_verify(const wattle_key *key, const uint8_t *signature,
                                           size_t signature_len, const void *message,
                                           size_t message_len, const wattle_options *options);

/* The same from raw key bytes, remembering nothing between calls. Each call checks the secret key,
 * and refuses a damaged one. docs/schemes.md has the one exception, for Hawk, which is broken. */
WATTLE_CHECKED wattle_status wattle_sign_raw(uint8_t *signature, size_t signature_size,
                                             size_t *signature_len, wattle_scheme scheme,
                                             const uint8_t *secret_key, size_t secret_key_len,
                                             const void *message, size_t message_len,
                                             const wattle_options *options);
WATTLE_CHECKED wattle_status wattle_verify_raw(wattle_scheme scheme, const uint8_t *public_key,
                                               size_t public_key_len, const uint8_t *signature,
                                               size_t signature_len, const void *message,
                                               size_t message_len, const wattle_options *options);

/* One signature of a batch. Give either `key`, or `scheme` and the raw `public_key`. */
typedef struct wattle_batch_item {
    const wattle_key *key;
    wattle_scheme scheme;
    const uint8_t *public_key;
    size_t public_key_len;
    const uint8_t *signature;
    size_t signature_len;
    const void *message;
    size_t message_len;
    const wattle_options *options;
} wattle_batch_item;

/* verdicts[i] is exactly what verifying items[i] alone gives; keys and schemes may all differ.
 * Returns WATTLE_OK if every verdict is, and otherwise the first one that is not. */
WATTLE_CHECKED wattle_status wattle_verify_batch(wattle_status *verdicts,
                                                 const wattle_batch_item *items, size_t count);

#define WATTLE_MU_SIZE 64

/* ML-DSA's message representative, for WATTLE_MESSAGE_IS_MU. It needs only the public key, so the
 * message need not travel to the signer. Writes WATTLE_MU_SIZE bytes. The signer cannot see
 * the pre-hash, so a weak one is refused here. */
WATTLE_CHECKED wattle_status wattle_compute_mu(uint8_t *mu, size_t mu_size, const wattle_key *key,
                                               const void *message, size_t message_len,
                                               const wattle_options *options);

#endif
