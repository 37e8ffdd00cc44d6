#include "merkle/sign.h"

#include "merkle/winternitz.h"

/* The secrets go straight into the signature, and each is overwritten as it moves up its chain. */
static void sign_group(const wt_one_time_key *group, size_t count) {
    const wt_merkle_key *key = group->tree->key;
    wt_batch walks;
    wt_batch_begin(&walks, key, WT_MERKLE_WALK);
    walks.jobs.seeded = true;
    for (const wt_one_time_key *one = group; one < group + count; one++) {
        for (uint32_t chain = 0; chain < key->chains; chain++) {
            wt_batch_push(&walks, one->tree, (wt_merkle_place){WT_TYPE_CHAIN, one->leaf, chain, 0},
                          NULL, one->values + (size_t)chain * key->n);
        }
    }
    wt_batch_flush(&walks);
    wt_group_walk(&walks, group, count, WT_CHAIN_BELOW_DIGIT);
    wt_batch_wipe(&walks);
}

void wt_merkle_sign(const wt_merkle_signing *jobs, size_t count) {
    wt_one_time_key group[WT_MERKLE_LANES];
    for (size_t done = 0; done < count;) {
        const size_t capacity = wt_group_capacity(jobs[done].tree->key);
        size_t filled = 0;
        do {
            const wt_merkle_signing *job = &jobs[done++];
            group[filled++] =
                (wt_one_time_key){job->tree, job->leaf, job->digest, job->signature, NULL};
        } while (done < count && filled < capacity &&
                 wt_merkle_alike(group->tree, jobs[done].tree));
        sign_group(group, filled);
    }
}

void wt_fors_sign(uint8_t *signature, uint8_t *public_key, const wt_merkle_tree *tree,
                  const uint8_t *digest, unsigned trees, unsigned height) {
    const size_t n = tree->key->n;
    uint8_t roots[WT_FORS_MAX_TREES * 32];
    wt_merkle_subtree subtrees[WT_FORS_MAX_TREES];
    wt_batch secrets;
    wt_batch_begin(&secrets, tree->key, WT_MERKLE_WALK);
    secrets.jobs.seeded = true;
    for (unsigned i = 0; i < trees; i++) {
        const uint32_t leaf = i << height | wt_merkle_digit(digest, i, height);
        uint8_t *revealed = signature + (size_t)i * (height + 1) * n;
        subtrees[i] = (wt_merkle_subtree){.tree = tree,
                                          .first = i << height,
                                          .height = height,
                                          .root = roots + i * n,
                                          .path = revealed + n,
                                          .path_leaf = leaf};
        wt_batch_push(&secrets, tree, wt_merkle_node_place(tree, 0, leaf), NULL, revealed);
    }
    wt_batch_flush(&secrets);
    wt_batch_wipe(&secrets);
    wt_merkle_build(subtrees, trees);
    wt_fors_join_roots(public_key, tree, roots, trees);
}
