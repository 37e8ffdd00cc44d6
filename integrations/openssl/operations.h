/* The calls behind each kind of operation, which offers.c lists for OpenSSL. */
#ifndef OPENSSL_WATTLE_OPERATIONS_H
#define OPENSSL_WATTLE_OPERATIONS_H

#include "key.h"

#define OURS "provider=wattle"

enum { MAX_PASSPHRASE_SIZE = 1024 };

/* Key management lacks the calls that make a key or a generation, and decoders the one that makes
 * their context, which is just the algorithm. offers.c adds them for each algorithm. */
extern const OSSL_DISPATCH keymgmt_calls[], generation_calls[];
extern const OSSL_DISPATCH public_decoder_calls[], secret_decoder_calls[];
void *generation_new(const algorithm *of, int selection, const OSSL_PARAM params[]);

extern const OSSL_DISPATCH signature_calls[], kem_calls[], store_calls[];

typedef struct encoder_kind {
    const char *properties;
    const OSSL_DISPATCH *calls;
} encoder_kind;

enum { ENCODER_KINDS = 7 };
/* The first writes text, and is the only one for an algorithm that has no OID. */
extern const encoder_kind encoder_kinds[ENCODER_KINDS];

OSSL_FUNC_encoder_does_selection_fn selects_public_file, selects_secret_file;

/* For a decoder or a store whose key goes to another provider. */
OSSL_FUNC_decoder_export_object_fn keymgmt_export_reference;

OSSL_FUNC_provider_get_capabilities_fn tls_capabilities;

#endif
