#include "bench/hypertree.h"

#include "base/name.h"
#include "bench/merkle.h"
#include "schemes/hypertree.h"

static const wattle_count first_index;

static bool plan(wt_hypertree *key, const wt_family *family, wattle_scheme scheme) {
    wt_shape shape;
    if (!family->shape(&shape, scheme) || (shape.abilities & WATTLE_IS_GENERIC) != 0) {
        return false;
    }
    wt_hypertree_plan(key, family->hypertree, scheme);
    return true;
}

static bool lowest_tree(wt_tree *tree, const wt_family *family, wattle_scheme scheme) {
    wt_hypertree key;
    if (!plan(&key, family, scheme)) {
        return false;
    }
    key.calls->find_tree(tree, &key, key.depth - 1, &first_index);
    return true;
}

const char *wt_hypertree_part_name(const wt_family *family, wattle_scheme scheme, size_t index) {
    wt_tree tree;
    return lowest_tree(&tree, family, scheme) ? wt_merkle_part_name(&tree.key, index) : NULL;
}

void wt_hypertree_part_run(const wt_family *family, wattle_scheme scheme, size_t index,
                           size_t repeats) {
    wt_tree tree;
    if (lowest_tree(&tree, family, scheme)) {
        wt_merkle_part_run(&tree.key, index, repeats);
    }
}

/* One level's share of an operation; false if there is no such operation. */
static bool level_work(wt_merkle_work *work, const wt_hypertree *key, unsigned level,
                       const char *operation) {
    const unsigned height = key->levels[level].height;
    if (wt_same_name(operation, "keygen")) {
        /* The first tree of each level, without which the key cannot sign. */
        work->leaves = UINT64_C(1) << height;
        work->nodes = work->leaves - 1;
        return true;
    }
    if (wt_same_name(operation, "sign") || wt_same_name(operation, "sign-prepared")) {
        /* Each signature uses up a leaf, and those of a lower tree have still to be made. */
        work->signed_digests = level == key->depth - 1 ? 1 : 0;
        work->leaves = work->nodes = level > 0 ? work->signed_digests : 0;
        return true;
    }
    work->recovered_digests = 1;
    work->nodes = height;
    return wt_same_name(operation, "verify") || wt_same_name(operation, "verify-prepared") ||
           wt_same_name(operation, "verify-batch");
}

bool wt_hypertree_run_hashing(const wt_family *family, wattle_scheme scheme, const char *operation,
                              size_t repeats) {
    wt_hypertree key;
    if (!plan(&key, family, scheme)) {
        return false;
    }
    for (unsigned level = 0; level < key.depth; level++) {
        wt_merkle_work work = {0};
        if (!level_work(&work, &key, level, operation)) {
            return false;
        }
        wt_tree tree;
        key.calls->find_tree(&tree, &key, level, &first_index);
        wt_merkle_run_hashing(&tree.key, &work, repeats);
    }
    return true;
}
