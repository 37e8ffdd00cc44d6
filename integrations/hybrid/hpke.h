/* One message of HPKE's base mode (RFC 9180), with X-Wing, HKDF-SHA-256 and ChaCha20-Poly1305. */
#ifndef HYBRID_HPKE_H
#define HYBRID_HPKE_H

#include "hybrid/status.h"
#include "hybrid/symmetric.h"

enum { HPKE_ENC_SIZE = 1120, HPKE_MOST_INFO_LEN = 64 };

typedef struct hpke_context {
    wattle_bytes info;
    wattle_bytes aad;
} hpke_context;

/* `sealed` is AEAD_TAG_SIZE longer than the plaintext. The options are those of wattle_encap(). */
hybrid_status hpke_seal(uint8_t *enc, uint8_t *sealed, const wattle_key *key,
                        const hpke_context *context, wattle_bytes plaintext,
                        const wattle_options *options);

/* HYBRID_ERR_TAG if it was altered, or is for another key. */
hybrid_status hpke_open(uint8_t *plaintext, const wattle_key *key, const hpke_context *context,
                        const uint8_t *enc, wattle_bytes sealed);

#endif
