/* Making, checking and preparing keys. */
#include "schemes/slhdsa/slhdsa.h"

#include "base/secret.h"

/* Algorithm 18, lines 1 to 3. */
static void compute_public(uint8_t *pk, const wt_slh_params *params, const uint8_t *seed) {
    const size_t n = params->n;
    uint8_t *pk_root = pk + n;
    wt_copy(pk, seed + 2 * n, n);
    /* PK.seed and PK.root are the public key. */
    wt_declassify(pk, n);
    wt_merkle_key seeds;
    wt_merkle_key_slh(&seeds, params->hash, params->n, pk, seed);
    const wt_merkle_tree top = wt_slh_xmss_tree(&seeds, params->d - 1, 0);
    wt_merkle_build_in_threads(
        &(wt_merkle_subtree){.tree = &top, .height = params->h_prime, .root = pk_root}, 1);
    wt_declassify(pk_root, n);
    wt_wipe(&seeds, sizeof seeds);
}

wattle_status wt_slh_keygen_internal(uint8_t *pk, uint8_t *sk, wattle_scheme scheme,
                                     const uint8_t *seed) {
    const wt_slh_params *params = wt_slh_params_of(scheme);
    const size_t n = params->n;
    compute_public(pk, params, seed);
    wt_copy(sk, seed, 2 * n);
    wt_copy(sk + 2 * n, pk, 2 * n);
    return WATTLE_OK;
}

void wt_slh_public_key(uint8_t *pk, const wt_slh_params *params, const uint8_t *sk) {
    wt_copy(pk, sk + (size_t)2 * params->n, (size_t)2 * params->n);
    /* It is the public key. */
    wt_declassify(pk, (size_t)2 * params->n);
}

wattle_status wt_slh_check_secret(uint8_t *pk, wattle_scheme scheme, const uint8_t *sk) {
    const wt_slh_params *params = wt_slh_params_of(scheme);
    uint8_t stated[2 * WT_SLH_MAX_N];
    wt_slh_public_key(stated, params, sk);
    compute_public(pk, params, sk);
    return wt_compare_var(pk, stated, (size_t)2 * params->n) == 0 ? WATTLE_OK : WATTLE_ERR_KEY_PAIR;
}

/* In a prepared key the top tree comes first, then those below it. In a tree the root is node 1 and
 * the children of node i are 2i and 2i + 1; node 0 is unused. */
enum { MAX_TREES = 1 + 16 };

static size_t tree_count(const wt_slh_params *params) {
    return wt_slh_prepared_layers(params) == 2 ? 1 + ((size_t)1 << params->h_prime) : 1;
}

static size_t node_offset(const wt_slh_params *params, size_t tree, size_t node) {
    return ((tree << (params->h_prime + 1)) + node) * params->n;
}

size_t wt_slh_prepared_size(wattle_scheme scheme, bool secret) {
    const wt_slh_params *params = wt_slh_params_of(scheme);
    return secret ? node_offset(params, tree_count(params), 0) : 0;
}

void wt_slh_prepare(void *prepared, const wt_key *key) {
    if (key->secret_key == NULL) {
        return;
    }
    const wt_slh_params *params = wt_slh_params_of(key->scheme);
    const size_t count = tree_count(params);
    const size_t leaves = (size_t)1 << params->h_prime;
    uint8_t *nodes = prepared;
    wt_merkle_key seeds;
    wt_merkle_key_slh(&seeds, params->hash, params->n, key->public_key, key->secret_key);
    wt_merkle_tree trees[MAX_TREES];
    wt_merkle_subtree builds[MAX_TREES];
    for (size_t i = 0; i < count; i++) {
        trees[i] = i == 0 ? wt_slh_xmss_tree(&seeds, params->d - 1, 0)
                          : wt_slh_xmss_tree(&seeds, params->d - 2, i - 1);
        builds[i] = (wt_merkle_subtree){.tree = &trees[i],
                                        .height = params->h_prime,
                                        .row = nodes + node_offset(params, i, leaves)};
    }
    wt_merkle_build_in_threads(builds, count);
    for (size_t i = 0; i < count; i++) {
        for (unsigned height = 1; height <= params->h_prime; height++) {
            const size_t width = leaves >> height;
            wt_merkle_parents(nodes + node_offset(params, i, width),
                              nodes + node_offset(params, i, 2 * width), &trees[i], height, 0,
                              width);
        }
    }
    wt_wipe(&seeds, sizeof seeds);
}

void wt_slh_read_prepared(uint8_t *root, uint8_t *auth, const uint8_t *prepared,
                          const wt_slh_params *params, unsigned j, wt_slh_index idx) {
    const size_t tree = j == params->d - 1 ? 0 : 1 + (size_t)idx.tree;
    for (size_t node = ((size_t)1 << params->h_prime) + idx.leaf; node > 1; node /= 2) {
        wt_copy(auth, prepared + node_offset(params, tree, node ^ 1), params->n);
        auth += params->n;
    }
    wt_copy(root, prepared + node_offset(params, tree, 1), params->n);
}
