/* Leaves from the secret seed. Their chains are equally long, so they fill the lanes in order. */
#include "merkle/batch.h"

/* A multiple of every engine's lanes, of which a key for each lane fits a group. */
enum { SLICE_CHAINS = 32 };

typedef struct leaf_group {
    /* Public values only. The first few of the next key may lie past those of the group. */
    union {
        WT_ALIGNED uint8_t values[WT_GROUP_BYTES + (WT_MERKLE_LANES - 1) * WT_MERKLE_MAX_N];
        struct {
            uint8_t slices[WT_MERKLE_LANES][SLICE_CHAINS * 32];
            wt_merkle_carry carry;
        };
    };
    wt_batch walks;
    wt_one_time_key keys[WT_MERKLE_LANES];
    size_t count;
    unsigned done; /* chains of the first key that were walked with the group before */
} leaf_group;

WT_INLINE void push_chains(wt_batch *walks, const wt_one_time_key *one, wt_slice slice,
                           uint8_t *values) {
    const size_t n = one->tree->key->n;
    for (unsigned i = 0; i < slice.count; i++) {
        const wt_merkle_address address = {WT_TYPE_WOTS_HASH, one->leaf, slice.first + i, 0};
        wt_batch_push(walks, one->tree, address, NULL, values + i * n);
    }
}

/* LMS hashes all of a key's values into one, which needs a key for every lane to be fast. */
static WT_NOINLINE void make_leaves_in_slices(leaf_group *group) {
    const wt_merkle_key *key = group->keys->tree->key;
    for (unsigned first = 0; first < key->chains; first += SLICE_CHAINS) {
        const wt_slice slice = {first, (unsigned)wt_min(SLICE_CHAINS, key->chains - first)};
        for (size_t i = 0; i < group->count; i++) {
            wt_one_time_key *one = &group->keys[i];
            one->values = group->slices[i];
            push_chains(&group->walks, one, slice, one->values);
        }
        wt_batch_flush(&group->walks);
        wt_group_hash_slice(&group->carry, group->keys, group->count, slice);
    }
    group->done = 0;
}

/* The first chains of `next`, if there is such a key, take the lanes that the group leaves idle. */
static void make_leaves(leaf_group *group, const wt_one_time_key *next) {
    const wt_merkle_key *key = group->keys->tree->key;
    const size_t size = (size_t)key->chains * key->n;
    if (group->count * size > WT_GROUP_BYTES) {
        make_leaves_in_slices(group);
        return;
    }
    wt_batch *walks = &group->walks;
    for (size_t i = 0; i < group->count; i++) {
        wt_one_time_key *one = &group->keys[i];
        const unsigned first = i == 0 ? group->done : 0;
        one->values = group->values + i * size;
        push_chains(walks, one, (wt_slice){first, key->chains - first},
                    one->values + (size_t)first * key->n);
    }
    uint8_t *beyond = group->values + group->count * size;
    group->done = 0;
    if (next != NULL && walks->jobs.count > 0) {
        group->done = walks->wide->lanes - walks->jobs.count;
        push_chains(walks, next, (wt_slice){0, group->done}, beyond);
    }
    wt_batch_flush(walks);
    wt_group_to_leaves(group->keys, group->count);
    wt_copy(group->values, beyond, (size_t)group->done * key->n);
}

/* Not inlined, so that FORS does not lie under this frame. */
static WT_NOINLINE void make_one_time_leaves(const wt_leaf_range *ranges, size_t count) {
    const wt_merkle_key *key = ranges->tree->key;
    leaf_group group;
    group.count = 0;
    group.done = 0;
    wt_batch_begin(&group.walks, key, WT_MERKLE_WALK);
    group.walks.jobs.seeded = true;
    group.walks.jobs.steps = (1U << key->width) - 1;
    const size_t capacity =
        key->family == WT_MERKLE_LMS ? group.walks.wide->lanes : wt_group_capacity(key);
    for (const wt_leaf_range *range = ranges; range < ranges + count; range++) {
        for (size_t i = 0; i < range->count; i++) {
            const wt_one_time_key next = {.tree = range->tree,
                                          .leaf = range->first + (uint32_t)i,
                                          .node = range->nodes + i * key->n};
            if (group.count == capacity) {
                make_leaves(&group, &next);
                group.count = 0;
            }
            group.keys[group.count++] = next;
        }
    }
    if (group.count > 0) {
        make_leaves(&group, NULL);
    }
    wt_batch_wipe(&group.walks);
}

/* FIPS 205 Algorithm 15, lines 2 to 5: a FORS leaf is a chain of one step. */
static WT_NOINLINE void make_fors_leaves(const wt_leaf_range *ranges, size_t count) {
    const size_t n = ranges->tree->key->n;
    wt_batch walks;
    wt_batch_begin(&walks, ranges->tree->key, WT_MERKLE_WALK);
    walks.jobs.seeded = true;
    walks.jobs.steps = 1;
    for (const wt_leaf_range *range = ranges; range < ranges + count; range++) {
        wt_merkle_address address = wt_merkle_node_address(range->tree, 0, range->first);
        for (size_t i = 0; i < range->count; i++, address.step++) {
            wt_batch_push(&walks, range->tree, address, NULL, range->nodes + i * n);
        }
    }
    wt_batch_flush(&walks);
    wt_batch_wipe(&walks);
}

void wt_merkle_leaf_ranges(const wt_leaf_range *ranges, size_t count) {
    if (ranges->tree->fors) {
        make_fors_leaves(ranges, count);
    } else {
        make_one_time_leaves(ranges, count);
    }
}

void wt_merkle_leaves(uint8_t *leaves, const wt_merkle_tree *tree, uint32_t first, size_t count) {
    wt_merkle_leaf_ranges(&(wt_leaf_range){tree, first, count, leaves}, 1);
}
