#include "merkle/sign.h"

#include "base/secret.h"
#include "merkle/winternitz.h"

/* Each secret is overwritten as it moves up its chain, and the caller's buffer, which may be
 * shared or mapped to a file, sees only where it stops. */
static void sign_group(const wt_merkle_signing *jobs, size_t count) {
    const wt_merkle_key *key = jobs->tree->key;
    const size_t size = (size_t)key->chains * key->n;
    WT_ALIGNED uint8_t values[WT_GROUP_BYTES];
    wt_one_time_key group[WT_MERKLE_LANES];
    wt_batch walks;
    wt_batch_begin(&walks, key, WT_MERKLE_WALK);
    walks.jobs.seeded = true;
    for (size_t i = 0; i < count; i++) {
        const wt_merkle_signing *job = &jobs[i];
        group[i] = (wt_one_time_key){job->tree, job->leaf, job->digest, values + i * size, NULL};
        for (uint32_t chain = 0; chain < key->chains; chain++) {
            wt_batch_push(&walks, job->tree, (wt_merkle_place){WT_TYPE_CHAIN, job->leaf, chain, 0},
                          NULL, group[i].values + (size_t)chain * key->n);
        }
    }
    wt_batch_flush(&walks);
    wt_group_walk(&walks, group, count, WT_CHAIN_BELOW_DIGIT);
    wt_batch_wipe(&walks);
    for (size_t i = 0; i < count; i++) {
        wt_copy(jobs[i].signature, group[i].values, size);
    }
    wt_wipe(values, count * size);
}

void wt_merkle_sign(const wt_merkle_signing *jobs, size_t count) {
    for (size_t done = 0, taken = 0; done < count; done += taken) {
        const wt_merkle_signing *next = jobs + done;
        const size_t limit = wt_min(count - done, wt_group_capacity(next->tree->key));
        taken = 1;
        while (taken < limit && wt_merkle_alike(next->tree, next[taken].tree)) {
            taken++;
        }
        sign_group(next, taken);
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
    wt_batch joins;
    wt_fors_begin_joins(&joins, tree->key, trees);
    wt_fors_push_roots(&joins, tree, roots, public_key);
    wt_batch_flush(&joins);
}
