/* A key of X-Wing or of a composite, and the calls that differ between the two. */
#ifndef HYBRID_PAIR_H
#define HYBRID_PAIR_H

#include "hybrid/classical.h"

typedef struct hybrid_set {
    const char *name;
    wattle_scheme scheme;
    wattle_scheme post_quantum;
    /* The rest is for composites. */
    const classical_scheme *classical;
    wattle_hash_id message_hash;
    bool is_common;
    const char *label; /* after "COMPSIG-", where that is not the name */
} hybrid_set;

typedef struct hybrid_pair {
    const hybrid_set *set;
    wattle_scheme_info half; /* of the post-quantum scheme */
    wattle_key *post_quantum;
    classical_key classical;
    /* The raw encodings, which follow this structure. A public key's secret_len is zero. */
    uint8_t *public_key, *secret_key;
    size_t public_len, secret_len;
    size_t size;
} hybrid_pair;

/* Each `describe` completes an `info` that holds the post-quantum half's. The importing calls are
 * given a pair with no halves yet, and write the classical half of its public encoding. */
void xwing_describe(wattle_scheme_info *info);
hybrid_status xwing_import_public(hybrid_pair *key, const uint8_t *point);
hybrid_status xwing_import_secret(hybrid_pair *key, wattle_bytes seed);
hybrid_status xwing_encap(uint8_t *ciphertext, uint8_t *shared_secret, const void *pair,
                          wattle_random_fn *random, void *random_state);
hybrid_status xwing_decap(uint8_t *shared_secret, const void *pair, const uint8_t *ciphertext);

void composite_describe(wattle_scheme_info *info, const hybrid_set *set);
hybrid_status composite_generate(hybrid_pair *key);
hybrid_status composite_import_public(hybrid_pair *key, const uint8_t *classical);
hybrid_status composite_import_secret(hybrid_pair *key, wattle_bytes secret);
hybrid_status composite_sign(uint8_t *signature, size_t *signature_len, const void *pair,
                             const uint8_t *digest, const wattle_options *options);
hybrid_status composite_verify(const void *pair, wattle_bytes signature, const uint8_t *digest,
                               const wattle_options *options);

#endif
