#include "schemes/slhdsa/crown.h"

#include "base/secret.h"
#include "merkle/sign.h"

/* The top tree comes first, then those below it. In a tree the root is node 1 and the children of
 * node i are 2i and 2i + 1; node 0 is unused. */
enum { MAX_TREES = 1 + 16 };

static size_t tree_count(const wt_slh_params *params) {
    return wt_slh_crown_layers(params) == 2 ? 1 + ((size_t)1 << params->height) : 1;
}

static size_t node_offset(const wt_slh_params *params, size_t tree, size_t node) {
    return ((tree << (params->height + 1)) + node) * params->n;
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
    const size_t leaves = (size_t)1 << params->height;
    uint8_t *crown = prepared;
    wt_merkle_key seeds;
    wt_merkle_key_slh(&seeds, params->hash, params->n, key->public_key, key->secret_key);
    wt_merkle_tree trees[MAX_TREES];
    wt_merkle_subtree builds[MAX_TREES];
    for (size_t i = 0; i < count; i++) {
        trees[i] = i == 0 ? wt_slh_tree(&seeds, params->layers - 1, 0)
                          : wt_slh_tree(&seeds, params->layers - 2, i - 1);
        builds[i] = (wt_merkle_subtree){.tree = &trees[i],
                                        .height = params->height,
                                        .row = crown + node_offset(params, i, leaves)};
    }
    wt_merkle_build(builds, count);
    for (size_t i = 0; i < count; i++) {
        for (unsigned height = 1; height <= params->height; height++) {
            const size_t width = leaves >> height;
            wt_merkle_parents(crown + node_offset(params, i, width),
                              crown + node_offset(params, i, 2 * width), &trees[i], height, 0,
                              width);
        }
    }
    wt_wipe(&seeds, sizeof seeds);
}

void wt_slh_crown_read(uint8_t *root, uint8_t *path, const uint8_t *crown,
                       const wt_slh_params *params, unsigned layer, wt_slh_position position) {
    const size_t tree = layer == params->layers - 1 ? 0 : 1 + (size_t)position.tree;
    for (size_t node = ((size_t)1 << params->height) + position.leaf; node > 1; node /= 2) {
        wt_copy(path, crown + node_offset(params, tree, node ^ 1), params->n);
        path += params->n;
    }
    wt_copy(root, crown + node_offset(params, tree, 1), params->n);
}
