/* SLH-DSA, in the names of FIPS 205. WOTS+, XMSS and FORS (its sections 5, 6 and 8) are in merkle/.
 * A secret key is SK.seed, SK.prf and the public key, which is PK.seed and PK.root. */
#ifndef WT_SCHEMES_SLHDSA_SLHDSA_H
#define WT_SCHEMES_SLHDSA_SLHDSA_H

#include "hash/sha2.h"
#include "hash/sponge.h"
#include "merkle/merkle.h"
#include "schemes/family.h"

#include <wattle/slhdsa.h>

extern const wt_family wt_slhdsa_family;

/* params.c */

enum { WT_SLH_FAMILY_ID = 3, WT_SLH_MAX_N = 32, WT_SLH_MAX_D = 22, WT_SLH_MAX_M = 49 };

typedef struct wt_slh_params {
    const char *name;
    wt_merkle_hash hash;
    unsigned n;
    unsigned d;       /* layers of the hypertree */
    unsigned h_prime; /* the height of their trees */
    unsigned a;       /* the height of a FORS tree */
    unsigned k;       /* FORS trees in a key pair */
} wt_slh_params;

/* NULL for a scheme of another family, or none. */
const wt_slh_params *wt_slh_params_of(wattle_scheme scheme);

wattle_scheme wt_slh_scheme_at(size_t index);
bool wt_slh_shape(wt_shape *shape, wattle_scheme scheme);
void wt_slh_describe(wattle_scheme_info *info, wattle_scheme scheme);

/* A signature is R, SIG_FORS, and for each layer j from the bottom a WOTS+ signature of 2n + 3
 * values and AUTH (Figure 17). */
WT_INLINE size_t wt_slh_wots_size(const wt_slh_params *params) {
    return (2 * (size_t)params->n + 3) * params->n;
}

WT_INLINE size_t wt_slh_layer_offset(const wt_slh_params *params, size_t j) {
    const size_t n = params->n;
    return n + n * params->k * (params->a + 1) +
           j * (wt_slh_wots_size(params) + n * params->h_prime);
}

WT_INLINE size_t wt_slh_signature_size(const wt_slh_params *params) {
    return wt_slh_layer_offset(params, params->d);
}

/* idx_tree and idx_leaf, within some layer. */
typedef struct wt_slh_index {
    uint64_t tree;
    uint32_t leaf;
} wt_slh_index;

/* The leaf of the next layer that signs the tree of `idx`. */
WT_INLINE wt_slh_index wt_slh_above(const wt_slh_params *params, wt_slh_index idx) {
    return (wt_slh_index){idx.tree >> params->h_prime,
                          (uint32_t)idx.tree & ((1U << params->h_prime) - 1)};
}

WT_INLINE wt_merkle_tree wt_slh_xmss_tree(const wt_merkle_key *seeds, unsigned j,
                                          uint64_t idx_tree) {
    return (wt_merkle_tree){.key = seeds, .layer = j, .index = idx_tree};
}

WT_INLINE wt_merkle_tree wt_slh_fors_trees(const wt_merkle_key *seeds, wt_slh_index idx) {
    return (wt_merkle_tree){.key = seeds, .index = idx.tree, .fors = true, .key_pair = idx.leaf};
}

/* hash.c: the functions of section 11 that take the message. */

/* M', in two parts. */
typedef struct wt_slh_message {
    uint8_t prefix[WT_MAX_PREFIX_SIZE];
    size_t prefix_len;
    const uint8_t *body;
    size_t body_len;
} wt_slh_message;

/* Algorithms 22 to 25, up to the call of the internal function. */
WT_INLINE void wt_slh_encode_message(wt_slh_message *m_prime, const wt_message *message) {
    m_prime->prefix_len = wt_message_prefix(m_prime->prefix, message);
    m_prime->body = message->body;
    m_prime->body_len = message->body_len;
}

/* SHAKE256, or SHA-256 in category 1 and SHA-512 above it. */
typedef struct wt_slh_hash {
    union {
        wt_sha2 sha2;
        wt_sponge sponge;
    } as;
    const wt_sha2_kind *kind; /* NULL for SHAKE256 */
} wt_slh_hash;

void wt_slh_hash_begin(wt_slh_hash *hash, const wt_slh_params *params);
void wt_slh_hash_update(wt_slh_hash *hash, const uint8_t *input, size_t len);

WT_INLINE void wt_slh_hash_message(wt_slh_hash *hash, const wt_slh_message *message) {
    wt_slh_hash_update(hash, message->prefix, message->prefix_len);
    wt_slh_hash_update(hash, message->body, message->body_len);
}

/* R = PRF_msg(SK.prf, opt_rand, M). M goes into `hash` between the two calls. Finishing wipes it,
 * and leaves R secret. */
void wt_slh_prf_msg_begin(wt_slh_hash *hash, const wt_slh_params *params, const uint8_t *sk,
                          const uint8_t *opt_rand);
void wt_slh_prf_msg_finish(uint8_t *r, wt_slh_hash *hash, const wt_slh_params *params,
                           const uint8_t *sk);

/* H_msg's output, split as in Algorithm 19, lines 6 to 10. */
typedef struct wt_slh_digest {
    uint8_t md[WT_SLH_MAX_M]; /* followed by the bytes that gave `idx` */
    wt_slh_index idx;
} wt_slh_digest;

/* H_msg(R, PK.seed, PK.root, M), whole or with M going into `hash` between two calls. */
void wt_slh_h_msg(wt_slh_digest *digest, const wt_slh_params *params, const uint8_t *r,
                  const uint8_t *pk, const wt_slh_message *message);
void wt_slh_h_msg_begin(wt_slh_hash *hash, const wt_slh_params *params, const uint8_t *r,
                        const uint8_t *pk);
void wt_slh_h_msg_finish(wt_slh_digest *digest, wt_slh_hash *hash, const wt_slh_params *params,
                         const uint8_t *r, const uint8_t *pk);

/* keygen.c */

/* Algorithm 18. `seed` is SK.seed, SK.prf and PK.seed. */
wattle_status wt_slh_keygen_internal(uint8_t *pk, uint8_t *sk, wattle_scheme scheme,
                                     const uint8_t *seed);
wattle_status wt_slh_check_secret(uint8_t *pk, wattle_scheme scheme, const uint8_t *sk);

/* Copies out the public half of a secret key. */
void wt_slh_public_key(uint8_t *pk, const wt_slh_params *params, const uint8_t *sk);

/* A prepared secret key holds every node of the top layers, which have so few trees that signatures
 * keep coming back to them. Two layers of an "f" set, or one of an "s" set, cost no more to build
 * than one signature. */
WT_INLINE unsigned wt_slh_prepared_layers(const wt_slh_params *params) {
    return params->h_prime <= 4 ? 2 : 1;
}

size_t wt_slh_prepared_size(wattle_scheme scheme, bool secret);
void wt_slh_prepare(void *prepared, const wt_key *key);

/* What wt_merkle_build() would give for a leaf in one of those layers. */
void wt_slh_read_prepared(uint8_t *root, uint8_t *auth, const uint8_t *prepared,
                          const wt_slh_params *params, unsigned j, wt_slh_index idx);

/* sign.c. Signing gives WATTLE_ERR_KEY_PAIR if the hypertree does not end in PK.root. */

/* Algorithm 19, line 2: n bytes that the caller wipes. */
wattle_status wt_slh_opt_rand(uint8_t *opt_rand, const wt_slh_params *params, const uint8_t *sk,
                              const wt_randomness *randomness);

/* Algorithm 19, and the same from its line 11. */
wattle_status wt_slh_sign_internal(uint8_t *sig, const wt_key *key, const wt_slh_message *message,
                                   const wt_randomness *randomness);
wattle_status wt_slh_sign_digest(uint8_t *sig, const wt_key *key, const uint8_t *r,
                                 const wt_slh_digest *digest);

/* verify.c */

/* Algorithm 20, and the same after H_msg for a signature of the right length. */
wattle_status wt_slh_verify_internal(const wt_slh_params *params, const uint8_t *pk,
                                     const uint8_t *sig, size_t sig_len,
                                     const wt_slh_message *message);
wattle_status wt_slh_verify_digest(const wt_slh_params *params, const uint8_t *pk,
                                   const uint8_t *sig, const wt_slh_digest *digest);
void wt_slh_verify_group(wattle_status *verdicts, const wt_input *inputs, size_t count);

#endif
