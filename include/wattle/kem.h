/* Key encapsulation. Sizes are those of wattle_scheme_info. A ciphertext's buffer may be larger
 * than that; a shared secret's must have exactly its size, so that all of it is key material. */
#ifndef WATTLE_KEM_H
#define WATTLE_KEM_H

#include <wattle/key.h>

WATTLE_CHECKED wattle_status wattle_encap(uint8_t *ciphertext, size_t ciphertext_size,
                                          uint8_t *shared_secret, size_t shared_secret_len,
                                          const wattle_key *key, const wattle_options *options);

/* An altered ciphertext is no error: it gives a secret that the sender does not have. */
WATTLE_CHECKED wattle_status wattle_decap(uint8_t *shared_secret, size_t shared_secret_len,
                                          const wattle_key *key, const uint8_t *ciphertext,
                                          size_t ciphertext_len, const wattle_options *options);

/* The same from raw key bytes, with the input checks of FIPS 203, 7.2 and 7.3, on every call.
 * Round-3 Kyber has no check of the secret key; importing it does check. */
WATTLE_CHECKED wattle_status wattle_encap_raw(uint8_t *ciphertext, size_t ciphertext_size,
                                              uint8_t *shared_secret, size_t shared_secret_len,
                                              wattle_scheme scheme, const uint8_t *public_key,
                                              size_t public_key_len, const wattle_options *options);
WATTLE_CHECKED wattle_status wattle_decap_raw(uint8_t *shared_secret, size_t shared_secret_len,
                                              wattle_scheme scheme, const uint8_t *secret_key,
                                              size_t secret_key_len, const uint8_t *ciphertext,
                                              size_t ciphertext_len, const wattle_options *options);

#endif
