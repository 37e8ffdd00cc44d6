#include "merkle/verify.h"

#include "merkle/winternitz.h"

/* How many of the first `limit` claims can share lanes with the first. */
static size_t count_alike(const wt_merkle_claim *claims, size_t limit) {
    size_t count = 1;
    while (count < limit && wt_merkle_alike(claims->tree, claims[count].tree)) {
        count++;
    }
    return count;
}

static void recover_group(const wt_merkle_claim *claims, size_t count) {
    const wt_merkle_key *key = claims->tree->key;
    const size_t size = (size_t)key->chains * key->n;
    WT_ALIGNED uint8_t values[WT_GROUP_BYTES];
    wt_one_time_key group[WT_MERKLE_LANES];
    size_t i = 0;
    do {
        const wt_merkle_claim *claim = &claims[i];
        group[i] = (wt_one_time_key){claim->tree, claim->leaf, claim->digest, values + i * size,
                                     claim->node};
        wt_copy(group[i].values, claim->signature, size);
    } while (++i < count);
    wt_batch batch;
    wt_batch_begin(&batch, key, WT_MERKLE_WALK);
    wt_group_walk(&batch, group, count, WT_CHAIN_ABOVE_DIGIT);
    wt_group_to_leaves(group, count);
}

void wt_merkle_recover(const wt_merkle_claim *claims, size_t count) {
    for (size_t done = 0, taken = 0; done < count; done += taken) {
        const size_t capacity = wt_group_capacity(claims[done].tree->key);
        taken = count_alike(claims + done, wt_min(count - done, capacity));
        recover_group(claims + done, taken);
    }
}

static void climb_alike(const wt_merkle_claim *claims, size_t count) {
    const size_t n = claims->tree->key->n;
    wt_batch batch;
    wt_batch_begin(&batch, claims->tree->key, WT_MERKLE_PAIR);
    for (unsigned height = 0, tallest = 1; height < tallest; height++) {
        for (const wt_merkle_claim *claim = claims; claim < claims + count; claim++) {
            if (height >= claim->height) {
                continue;
            }
            tallest = claim->height > tallest ? claim->height : tallest;
            const uint32_t index = claim->leaf >> height;
            const uint8_t *const nodes[2] = {claim->node, claim->path + height * n};
            wt_batch_push_pair(&batch, claim->tree,
                               wt_merkle_node_place(claim->tree, height + 1, index / 2),
                               nodes[index & 1], nodes[~index & 1], claim->node);
        }
        wt_batch_flush(&batch);
    }
}

void wt_merkle_climb(const wt_merkle_claim *claims, size_t count) {
    for (size_t done = 0, taken = 0; done < count; done += taken) {
        taken = count_alike(claims + done, count - done);
        climb_alike(claims + done, taken);
    }
}

/* As many keys as fill the lanes whatever their number of trees, without a large buffer. */
enum { FORS_GROUP = (WT_MERKLE_LANES + 1) / 2 };

static void recover_fors_group(const wt_merkle_claim *claims, size_t count, unsigned trees) {
    const wt_merkle_key *key = claims->tree->key;
    const size_t n = key->n;
    uint8_t roots[FORS_GROUP * WT_FORS_MAX_TREES * 32];
    wt_merkle_claim paths[FORS_GROUP * WT_FORS_MAX_TREES];
    size_t filled = 0;
    wt_batch batch;
    wt_batch_begin(&batch, key, WT_MERKLE_WALK);
    batch.jobs.steps = 1;
    for (const wt_merkle_claim *claim = claims; claim < claims + count; claim++) {
        const unsigned height = claim->height;
        for (unsigned i = 0; i < trees; i++, filled++) {
            const uint32_t leaf = i << height | wt_merkle_digit(claim->digest, i, height);
            const uint8_t *revealed = claim->signature + (size_t)i * (height + 1) * n;
            uint8_t *node = roots + filled * n;
            paths[filled] =
                (wt_merkle_claim){claim->tree, leaf, NULL, NULL, revealed + n, height, node};
            wt_batch_push(&batch, claim->tree, wt_merkle_node_place(claim->tree, 0, leaf), revealed,
                          node);
        }
    }
    wt_batch_flush(&batch);
    wt_merkle_climb(paths, filled);
    wt_fors_begin_joins(&batch, key, trees);
    for (size_t i = 0; i < count; i++) {
        wt_fors_push_roots(&batch, claims[i].tree, roots + i * trees * n, claims[i].node);
    }
    wt_batch_flush(&batch);
}

void wt_fors_roots(const wt_merkle_claim *claims, size_t count, unsigned trees) {
    for (size_t done = 0, taken = 0; done < count; done += taken) {
        taken = count_alike(claims + done, wt_min(count - done, FORS_GROUP));
        recover_fors_group(claims + done, taken, trees);
    }
}
