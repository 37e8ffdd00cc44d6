/* One-time signatures, from the seed or from a table of the chains, and FORS signatures. */
#include "base/secret.h"
#include "merkle/batch.h"

/* Each secret is overwritten as it moves up its chain, and the caller's buffer, which may be
 * shared or mapped to a file, sees only where it stops. */
static void sign_group(const wt_merkle_signing *jobs, size_t count) {
    const wt_merkle_key *key = jobs->tree->key;
    const size_t size = (size_t)key->chains * key->n;
    WT_ALIGNED uint8_t values[WT_GROUP_BYTES];
    uint8_t digits[WT_GROUP_CHAINS];
    wt_one_time_key group[WT_MERKLE_LANES];
    wt_batch walks;
    wt_batch_begin(&walks, key, WT_MERKLE_WALK);
    walks.jobs.seeded = true;
    for (size_t i = 0; i < count; i++) {
        const wt_merkle_signing *job = &jobs[i];
        uint8_t *steps = digits + i * key->chains;
        wt_merkle_write_digits(steps, job->digest, key->n, key->width, key->chains, 0);
        group[i] = (wt_one_time_key){job->tree, job->leaf, steps, values + i * size, NULL};
        for (uint32_t chain = 0; chain < key->chains; chain++) {
            wt_batch_push(&walks, job->tree,
                          (wt_merkle_address){WT_TYPE_WOTS_HASH, job->leaf, chain, 0}, NULL,
                          group[i].values + (size_t)chain * key->n);
        }
    }
    wt_batch_flush(&walks);
    wt_group_walk(&walks, group, count, (wt_slice){0, key->chains}, WT_CHAIN_BELOW_DIGIT);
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

void wt_merkle_table_make(uint8_t *table, const wt_merkle_tree *tree, uint32_t leaf) {
    const wt_merkle_key *key = tree->key;
    const size_t n = key->n;
    wt_batch walks;
    wt_batch_begin(&walks, key, WT_MERKLE_WALK);
    for (uint32_t step = 0; step >> key->width == 0; step++) {
        const bool seeded = step == 0;
        walks.jobs.seeded = seeded;
        walks.jobs.steps = seeded ? 0 : 1;
        for (uint32_t chain = 0; chain < key->chains; chain++) {
            uint8_t *value = table + (((size_t)chain << key->width) + step) * n;
            wt_batch_push(
                &walks, tree,
                (wt_merkle_address){WT_TYPE_WOTS_HASH, leaf, chain, seeded ? 0 : step - 1},
                seeded ? NULL : value - n, value);
        }
        wt_batch_flush(&walks);
    }
    wt_batch_wipe(&walks);
}

/* The table is seldom in a near cache. Asking for all values before copying any lets the most loads
 * wait for memory together. */
WT_INLINE void gather(uint8_t *signature, const uint8_t *table, const uint8_t *digest, unsigned n,
                      unsigned width) {
    uint8_t digits[WT_MERKLE_MAX_CHAINS];
    const size_t chains = wt_merkle_chain_count(n, width);
    wt_merkle_write_digits(digits, digest, n, width, chains, 0);
    for (size_t chain = 0; chain < chains; chain++) {
        wt_prefetch(table + ((chain << width) + digits[chain]) * n, 1);
    }
    for (size_t chain = 0; chain < chains; chain++) {
        wt_copy(signature + chain * n, table + ((chain << width) + digits[chain]) * n, n);
    }
}

/* With a constant n, the copies take no call. */
void wt_merkle_table_sign(uint8_t *signature, const uint8_t *table, const uint8_t *digest,
                          unsigned n, unsigned width) {
    void (*const usual)(uint8_t *, const uint8_t *, const uint8_t *) =
        WT_X86_KERNEL(wt_merkle_table_sign_avx2);
    if (usual != NULL && n == 32 && width == 4 &&
        wattle_backend_current() != WATTLE_BACKEND_PORTABLE) {
        usual(signature, table, digest);
    } else if (n == 32) {
        gather(signature, table, digest, 32, width);
    } else if (n == 24) {
        gather(signature, table, digest, 24, width);
    } else {
        gather(signature, table, digest, n, width);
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
        const uint32_t leaf = i << height | wt_base_2b(digest, i, height);
        uint8_t *revealed = signature + (size_t)i * (height + 1) * n;
        subtrees[i] = (wt_merkle_subtree){.tree = tree,
                                          .first = i << height,
                                          .height = height,
                                          .root = roots + i * n,
                                          .path = revealed + n,
                                          .path_leaf = leaf};
        wt_batch_push(&secrets, tree, wt_merkle_node_address(tree, 0, leaf), NULL, revealed);
    }
    wt_batch_flush(&secrets);
    wt_batch_wipe(&secrets);
    wt_merkle_build_in_threads(subtrees, trees);
    wt_batch joins;
    wt_fors_begin_joins(&joins, tree->key, trees);
    wt_fors_push_roots(&joins, tree, roots, public_key);
    wt_batch_flush(&joins);
}
