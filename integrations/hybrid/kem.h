/* KEMs that pair ML-KEM with Diffie-Hellman on a curve. The calls follow those of <wattle/key.h>
 * and <wattle/kem.h>, and threads may share a key. */
#ifndef HYBRID_KEM_H
#define HYBRID_KEM_H

#include "hybrid/curve.h"

#include <stdbool.h>
#include <wattle/key.h>

/* Keys, ciphertexts and secrets are their two halves side by side, in one order for all three. */
typedef struct hybrid_kem {
    const char *name;
    wattle_scheme post_quantum;
    const curve *classical;
    bool classical_first;
    uint16_t tls_group; /* zero if it is not one */
} hybrid_kem;

/* The sets of this build, from index 0; NULL past the last one. */
const hybrid_kem *hybrid_kem_at(size_t index);

/* The level is that of the post-quantum half. */
void hybrid_kem_describe(wattle_scheme_info *info, const hybrid_kem *kem);

typedef struct hybrid_key hybrid_key;

/* `library` may be NULL, for libcrypto's default; otherwise it must outlive the key. */
hybrid_status hybrid_key_generate(hybrid_key **key, OSSL_LIB_CTX *library, const hybrid_kem *kem);
hybrid_status hybrid_key_import(hybrid_key **key, OSSL_LIB_CTX *library, const hybrid_kem *kem,
                                wattle_key_part part, const uint8_t *bytes, size_t bytes_len);
hybrid_status hybrid_key_prepare(hybrid_key **prepared, const hybrid_key *key);
void hybrid_key_free(hybrid_key *key);

bool hybrid_key_has(const hybrid_key *key, wattle_key_part part);
hybrid_status hybrid_key_export(uint8_t *bytes, size_t bytes_size, size_t *bytes_len,
                                const hybrid_key *key, wattle_key_part part);

/* The buffers have the sizes of hybrid_kem_describe(). */
hybrid_status hybrid_encap(uint8_t *ciphertext, uint8_t *shared_secret, const hybrid_key *key);
hybrid_status hybrid_decap(uint8_t *shared_secret, const hybrid_key *key, const uint8_t *ciphertext,
                           size_t ciphertext_len);

#endif
