/* From signatures up to roots. */
#include "merkle/batch.h"

/* How many of the first `limit` signatures can share lanes with the first. */
static size_t count_alike(const wt_merkle_signature *signatures, size_t limit) {
    size_t count = 1;
    while (count < limit && wt_merkle_alike(signatures->tree, signatures[count].tree)) {
        count++;
    }
    return count;
}

/* LMS hashes all of a key's values into one, which needs several keys side by side to be fast.
 * Where narrow digits make those too large for a group, they go through it in slices. */
static size_t recovery_capacity(const wt_merkle_key *key) {
    const size_t whole = wt_group_capacity(key);
    if (key->family != WT_MERKLE_LMS || whole >= WT_GROUP_KEYS) {
        return whole;
    }
    const size_t sliced = wt_min(wt_merkle_widest(key->node_engines)->lanes, WT_GROUP_KEYS);
    return sliced > whole ? sliced : whole;
}

static void recover_group(const wt_merkle_signature *signatures, size_t count) {
    const wt_merkle_key *key = signatures->tree->key;
    const size_t n = key->n;
    const bool whole = count * key->chains * n <= WT_GROUP_BYTES;
    const unsigned per_slice = whole ? key->chains : WT_COMMON_CHAINS;
    WT_ALIGNED uint8_t values[WT_GROUP_BYTES];
    uint8_t digits[WT_GROUP_KEYS * WT_MERKLE_MAX_CHAINS];
    wt_one_time_key group[WT_MERKLE_LANES];
    size_t filled = 0;
    do {
        const wt_merkle_signature *one = &signatures[filled];
        uint8_t *steps = digits + filled * key->chains;
        wt_merkle_write_digits(steps, one->digest, n, key->width, key->chains,
                               (1U << key->width) - 1);
        group[filled] = (wt_one_time_key){one->tree, one->leaf, steps,
                                          values + filled * per_slice * n, one->node};
    } while (++filled < count);
    wt_merkle_carry carry;
    wt_batch walks;
    wt_batch_begin(&walks, key, WT_MERKLE_WALK);
    for (unsigned first = 0; first < key->chains; first += per_slice) {
        const wt_slice slice = {first, (unsigned)wt_min(per_slice, key->chains - first)};
        for (size_t i = 0; i < count; i++) {
            wt_copy(group[i].values, signatures[i].signature + first * n, slice.count * n);
        }
        wt_group_walk(&walks, group, count, slice, WT_CHAIN_ABOVE_DIGIT);
        if (whole) {
            wt_group_to_leaves(group, count);
        } else {
            wt_group_hash_slice(&carry, group, count, slice);
        }
    }
}

void wt_merkle_recover(const wt_merkle_signature *signatures, size_t count) {
    for (size_t done = 0, taken = 0; done < count; done += taken) {
        const size_t capacity = recovery_capacity(signatures[done].tree->key);
        taken = count_alike(signatures + done, wt_min(count - done, capacity));
        recover_group(signatures + done, taken);
    }
}

static void climb_alike(const wt_merkle_signature *signatures, size_t count) {
    const size_t n = signatures->tree->key->n;
    wt_batch batch;
    wt_batch_begin(&batch, signatures->tree->key, WT_MERKLE_PAIR);
    for (unsigned height = 0, tallest = 1; height < tallest; height++) {
        for (const wt_merkle_signature *one = signatures; one < signatures + count; one++) {
            if (height >= one->height) {
                continue;
            }
            tallest = one->height > tallest ? one->height : tallest;
            const uint32_t index = one->leaf >> height;
            const uint8_t *const nodes[2] = {one->node, one->path + height * n};
            wt_batch_push_pair(&batch, one->tree,
                               wt_merkle_node_address(one->tree, height + 1, index / 2),
                               nodes[index & 1], nodes[~index & 1], one->node);
        }
        wt_batch_flush(&batch);
    }
}

void wt_merkle_climb(const wt_merkle_signature *signatures, size_t count) {
    for (size_t done = 0, taken = 0; done < count; done += taken) {
        taken = count_alike(signatures + done, count - done);
        climb_alike(signatures + done, taken);
    }
}

/* As many keys as fill the lanes whatever their number of trees, without a large buffer. */
enum { FORS_GROUP = (WT_MERKLE_LANES + 1) / 2 };

static void recover_fors_group(const wt_merkle_signature *signatures, size_t count,
                               unsigned trees) {
    const wt_merkle_key *key = signatures->tree->key;
    const size_t n = key->n;
    uint8_t roots[FORS_GROUP * WT_FORS_MAX_TREES * 32];
    wt_merkle_signature paths[FORS_GROUP * WT_FORS_MAX_TREES];
    size_t filled = 0;
    wt_batch batch;
    wt_batch_begin(&batch, key, WT_MERKLE_WALK);
    batch.jobs.steps = 1;
    for (const wt_merkle_signature *one = signatures; one < signatures + count; one++) {
        const unsigned height = one->height;
        for (unsigned i = 0; i < trees; i++, filled++) {
            const uint32_t leaf = i << height | wt_base_2b(one->digest, i, height);
            const uint8_t *revealed = one->signature + (size_t)i * (height + 1) * n;
            uint8_t *node = roots + filled * n;
            paths[filled] =
                (wt_merkle_signature){one->tree, leaf, NULL, NULL, revealed + n, height, node};
            wt_batch_push(&batch, one->tree, wt_merkle_node_address(one->tree, 0, leaf), revealed,
                          node);
        }
    }
    wt_batch_flush(&batch);
    wt_merkle_climb(paths, filled);
    wt_fors_begin_joins(&batch, key, trees);
    for (size_t i = 0; i < count; i++) {
        wt_fors_push_roots(&batch, signatures[i].tree, roots + i * trees * n, signatures[i].node);
    }
    wt_batch_flush(&batch);
}

void wt_fors_roots(const wt_merkle_signature *signatures, size_t count, unsigned trees) {
    for (size_t done = 0, taken = 0; done < count; done += taken) {
        taken = count_alike(signatures + done, wt_min(count - done, FORS_GROUP));
        recover_fors_group(signatures + done, taken, trees);
    }
}
