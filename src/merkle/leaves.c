/* Leaves from the secret seed. All their chains are equally long, so they fill the lanes in order.
 */
#include "merkle/leaves.h"

#include "merkle/sign.h"
#include "merkle/winternitz.h"

/* Chains `first` to `first + chains - 1` of every key, to their ends. */
static void walk_whole_chains(wt_batch *walks, const wt_one_time_key *group, size_t count,
                              unsigned first, unsigned chains) {
    const size_t n = group->tree->key->n;
    for (const wt_one_time_key *one = group; one < group + count; one++) {
        for (unsigned i = 0; i < chains; i++) {
            const wt_merkle_place place = {WT_TYPE_CHAIN, one->leaf, first + i, 0};
            wt_batch_push(walks, one->tree, place, NULL, one->values + i * n);
        }
    }
    wt_batch_flush(walks);
}

/* Narrow digits give LMS so many chains that a key for every lane does not fit a group. Their ends
 * are then hashed a slice at a time. */
static void make_lms_leaves_in_slices(wt_batch *walks, const wt_one_time_key *group, size_t count,
                                      unsigned slice) {
    const wt_merkle_key *key = group->tree->key;
    wt_merkle_carry carry;
    wt_batch joins;
    wt_batch_begin(&joins, key, WT_MERKLE_JOIN);
    joins.jobs.carry = &carry;
    for (unsigned first = 0; first < key->chains; first += slice) {
        joins.jobs.earlier = first;
        joins.jobs.values = (unsigned)wt_min(slice, key->chains - first);
        joins.jobs.unfinished = first + slice < key->chains;
        walk_whole_chains(walks, group, count, first, joins.jobs.values);
        for (const wt_one_time_key *one = group; one < group + count; one++) {
            wt_batch_push(&joins, one->tree, (wt_merkle_place){0, one->leaf, WT_LMS_PUBLIC, 0},
                          one->values, one->node);
        }
        wt_batch_flush(&joins);
    }
    wt_group_lms_leaves(group, count);
}

static void make_group(wt_batch *walks, wt_one_time_key *group, size_t count, uint8_t *ends) {
    const wt_merkle_key *key = group->tree->key;
    const bool whole = count * key->chains * key->n <= WT_GROUP_BYTES;
    const unsigned slice = whole ? key->chains : WT_GROUP_CHAINS / WT_MERKLE_LANES;
    for (size_t i = 0; i < count; i++) {
        group[i].values = ends + i * slice * key->n;
    }
    if (slice < key->chains) {
        make_lms_leaves_in_slices(walks, group, count, slice);
    } else {
        walk_whole_chains(walks, group, count, 0, key->chains);
        wt_group_to_leaves(group, count);
    }
}

/* Holds on to no secret: `ends` only ever has public keys. */
static void make_one_time_leaves(const wt_leaf_range *ranges, size_t count) {
    const wt_merkle_key *key = ranges->tree->key;
    WT_ALIGNED uint8_t ends[WT_GROUP_BYTES];
    wt_one_time_key group[WT_MERKLE_LANES];
    wt_batch walks;
    wt_batch_begin(&walks, key, WT_MERKLE_WALK);
    walks.jobs.seeded = true;
    walks.jobs.steps = (1U << key->width) - 1;
    const size_t capacity =
        key->family == WT_MERKLE_LMS ? walks.wide->lanes : wt_group_capacity(key);
    size_t filled = 0;
    for (const wt_leaf_range *range = ranges; range < ranges + count; range++) {
        for (size_t i = 0; i < range->count; i++) {
            group[filled++] = (wt_one_time_key){.tree = range->tree,
                                                .leaf = range->first + (uint32_t)i,
                                                .node = range->nodes + i * key->n};
            if (filled == capacity) {
                make_group(&walks, group, filled, ends);
                filled = 0;
            }
        }
    }
    if (filled > 0) {
        make_group(&walks, group, filled, ends);
    }
    wt_batch_wipe(&walks);
}

/* FIPS 205 Algorithm 15, lines 2 to 5: a FORS leaf is a chain of one step. */
static void make_fors_leaves(const wt_leaf_range *ranges, size_t count) {
    const size_t n = ranges->tree->key->n;
    wt_batch walks;
    wt_batch_begin(&walks, ranges->tree->key, WT_MERKLE_WALK);
    walks.jobs.seeded = true;
    walks.jobs.steps = 1;
    for (const wt_leaf_range *range = ranges; range < ranges + count; range++) {
        wt_merkle_place place = wt_merkle_node_place(range->tree, 0, range->first);
        for (size_t i = 0; i < range->count; i++, place.step++) {
            wt_batch_push(&walks, range->tree, place, NULL, range->nodes + i * n);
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
