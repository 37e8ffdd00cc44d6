/* Compressing the ends of chains into one node. */
#include "merkle/winternitz.h"

/* RFC 8391 Algorithm 8, a level of every L-tree at a time. */
static void hash_l_trees(const wt_one_time_key *group, size_t count) {
    const wt_merkle_key *key = group->tree->key;
    const size_t n = key->n;
    wt_batch batch;
    wt_batch_begin(&batch, key, WT_MERKLE_PAIR);
    /* An odd node moves up unchanged, so the last one of a level stays where it is. */
    size_t last = key->chains - 1;
    for (uint32_t height = 0, nodes = key->chains; nodes > 1; height++, nodes = (nodes + 1) / 2) {
        for (const wt_one_time_key *one = group; one < group + count; one++) {
            for (uint32_t index = 0; index < nodes / 2; index++) {
                const size_t left = (size_t)2 * index;
                const size_t right = left + 2 == nodes ? last : left + 1;
                const wt_merkle_place place = {WT_TYPE_CHAIN_ENDS, one->leaf, height, index};
                wt_batch_push_pair(&batch, one->tree, place, one->values + left * n,
                                   one->values + right * n,
                                   nodes == 2 ? one->node : one->values + index * n);
            }
        }
        wt_batch_flush(&batch);
        last = nodes % 2 == 0 ? nodes / 2 - 1 : last;
    }
}

void wt_group_lms_leaves(const wt_one_time_key *group, size_t count) {
    wt_batch batch;
    wt_batch_begin(&batch, group->tree->key, WT_MERKLE_JOIN);
    batch.jobs.values = 1;
    for (const wt_one_time_key *one = group; one < group + count; one++) {
        wt_batch_push(&batch, one->tree, wt_merkle_node_place(one->tree, 0, one->leaf), one->node,
                      one->node);
    }
    wt_batch_flush(&batch);
}

/* RFC 8554 Algorithm 1, step 4; FIPS 205 Algorithm 6, lines 10 to 13. */
static void join_ends(const wt_one_time_key *group, size_t count) {
    const wt_merkle_key *key = group->tree->key;
    const uint32_t domain = key->family == WT_MERKLE_LMS ? WT_LMS_PUBLIC : 0;
    wt_batch batch;
    wt_batch_begin(&batch, key, WT_MERKLE_JOIN);
    batch.jobs.values = key->chains;
    for (const wt_one_time_key *one = group; one < group + count; one++) {
        const wt_merkle_place place = {WT_TYPE_CHAIN_ENDS, one->leaf, domain, 0};
        wt_batch_push(&batch, one->tree, place, one->values, one->node);
    }
    wt_batch_flush(&batch);
}

void wt_group_to_leaves(const wt_one_time_key *group, size_t count) {
    const wt_merkle_family family = group->tree->key->family;
    if (family == WT_MERKLE_XMSS) {
        hash_l_trees(group, count);
        return;
    }
    join_ends(group, count);
    if (family == WT_MERKLE_LMS) {
        wt_group_lms_leaves(group, count);
    }
}
