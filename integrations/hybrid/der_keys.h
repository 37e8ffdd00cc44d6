/* RSAPublicKey and RSAPrivateKey (RFC 8017), and ECPrivateKey (RFC 5915). These go through
 * libcrypto's ASN.1 templates: its decoders take a millisecond, and would ask our own provider. */
#ifndef HYBRID_DER_KEYS_H
#define HYBRID_DER_KEYS_H

#include "hybrid/classical.h"

hybrid_status rsa_key_read_public(classical_key *key, const classical_scheme *scheme,
                                  const uint8_t *der);
/* Zeros may pad the DER to the scheme's secret_size. */
hybrid_status rsa_key_read(classical_key *key, const classical_scheme *scheme, wattle_bytes der);
hybrid_status rsa_key_write(uint8_t *public_key, uint8_t *secret_key, size_t *secret_len,
                            const classical_key *key, const classical_scheme *scheme);

/* The draft wants the curve's name and no point. Reading takes either, if it is right. */
hybrid_status ec_key_read(classical_key *key, const classical_scheme *scheme, wattle_bytes der);
hybrid_status ec_key_write(uint8_t *der, const classical_key *key, const classical_scheme *scheme);

#endif
