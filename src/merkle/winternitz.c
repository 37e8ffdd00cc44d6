/* What signing and verifying share: the chains of one-time keys, and the leaves that they make. */
#include "merkle/batch.h"

/* A chain's number holds its key above these bits. */
enum { CHAIN_BITS = 9, CHAIN_MASK = (1 << CHAIN_BITS) - 1 };

/* For chains of unequal length. The longest start first and a lane is refilled as soon as its chain
 * is done, so that all lanes finish within a few steps of each other. */
typedef struct schedule {
    const wt_one_time_key *group;
    wt_chain_part part;
    wt_slice slice;
    unsigned last_step;
    size_t count; /* of the chains in `order` */
    size_t started;
    uint16_t order[WT_GROUP_CHAINS];
    uint8_t remaining[WT_MERKLE_LANES];
    uint8_t idle[WT_MERKLE_LANES]; /* all ones, or zero */
} schedule;

size_t wt_group_capacity(const wt_merkle_key *key) {
    size_t keys = WT_MERKLE_LANES;
    while (keys * key->chains > WT_GROUP_CHAINS || keys * key->chains * key->n > WT_GROUP_BYTES) {
        keys /= 2;
    }
    return keys;
}

/* A counting sort, longest first. Empty chains land past plan->count. */
static void sort_chains(schedule *plan, size_t keys) {
    uint16_t next[256] = {0};
    const size_t chains = plan->slice.count;
    for (size_t key = 0; key < keys; key++) {
        const uint8_t *steps = plan->group[key].steps + plan->slice.first;
        for (size_t chain = 0; chain < chains; chain++) {
            next[steps[chain]]++;
        }
    }
    plan->count = keys * chains - next[0];
    unsigned position = 0;
    for (unsigned length = plan->last_step + 1; length-- > 0;) {
        const unsigned found = next[length];
        next[length] = (uint16_t)position;
        position += found;
    }
    for (size_t key = 0; key < keys; key++) {
        const uint8_t *steps = plan->group[key].steps + plan->slice.first;
        for (size_t chain = 0; chain < chains; chain++) {
            plan->order[next[steps[chain]]++] = (uint16_t)(key << CHAIN_BITS | chain);
        }
    }
}

WT_INLINE void start_next_chain(schedule *plan, wt_batch *batch, unsigned lane) {
    const unsigned number = plan->order[plan->started++];
    const unsigned in_slice = number & CHAIN_MASK;
    const unsigned chain = plan->slice.first + in_slice;
    const wt_one_time_key *key = &plan->group[number >> CHAIN_BITS];
    const unsigned length = key->steps[chain];
    const unsigned step = plan->part == WT_CHAIN_ABOVE_DIGIT ? plan->last_step - length : 0;
    uint8_t *value = key->values + (size_t)in_slice * batch->jobs.parameters->n;
    wt_batch_set(batch, lane, key->tree,
                 (wt_merkle_address){WT_TYPE_WOTS_HASH, key->leaf, chain, step}, value, value);
    plan->remaining[lane] = (uint8_t)length;
}

/* Keeps the busy lanes at the front, where a narrower engine can take them over. */
static void close_lane(schedule *plan, wt_batch *batch, unsigned lane) {
    wt_merkle_jobs *jobs = &batch->jobs;
    const unsigned last = --jobs->count;
    const wt_merkle_address address = {WT_TYPE_WOTS_HASH, jobs->address[WT_ADDRESS_LEAF][last],
                                       jobs->address[WT_ADDRESS_CHAIN][last],
                                       jobs->address[WT_ADDRESS_STEP][last]};
    wt_batch_set(batch, lane, batch->trees[last], address, jobs->to[last], jobs->to[last]);
    plan->remaining[lane] = plan->remaining[last];
    plan->idle[last] = UINT8_MAX;
}

/* Runs until the first chain ends, and lists the lanes where one has. No loop branches on a lane,
 * as no predictor could guess which chain ends. */
static unsigned advance(uint8_t *ended, schedule *plan, wt_batch *batch) {
    uint8_t steps = UINT8_MAX;
    for (size_t lane = 0; lane < WT_MERKLE_LANES; lane++) {
        const uint8_t remaining = plan->remaining[lane] | plan->idle[lane];
        steps = remaining < steps ? remaining : steps;
    }
    batch->jobs.steps = steps;
    wt_batch_run(batch);
    for (size_t lane = 0; lane < WT_MERKLE_LANES; lane++) {
        plan->remaining[lane] = (uint8_t)(plan->remaining[lane] - steps);
        batch->jobs.address[WT_ADDRESS_STEP][lane] += steps;
    }
    unsigned count = 0;
    for (unsigned lane = 0, busy = batch->jobs.count; lane < busy; lane++) {
        ended[count] = (uint8_t)lane;
        count += plan->remaining[lane] == 0;
    }
    return count;
}

void wt_group_walk(wt_batch *batch, const wt_one_time_key *group, size_t count, wt_slice slice,
                   wt_chain_part part) {
    const wt_merkle_key *key = batch->jobs.parameters;
    schedule plan = {
        .group = group, .part = part, .slice = slice, .last_step = (1U << key->width) - 1};
    wt_fill(plan.idle, UINT8_MAX, sizeof plan.idle);
    sort_chains(&plan, count);

    batch->jobs.seeded = false;
    while (batch->jobs.count < wt_min(batch->wide->lanes, plan.count)) {
        plan.idle[batch->jobs.count] = 0;
        start_next_chain(&plan, batch, batch->jobs.count++);
    }
    while (batch->jobs.count > 0) {
        uint8_t ended[WT_MERKLE_LANES];
        /* From the last lane down, so that closing one moves only a lane that is still busy. */
        for (unsigned i = advance(ended, &plan, batch); i-- > 0;) {
            if (plan.started < plan.count) {
                start_next_chain(&plan, batch, ended[i]);
            } else {
                close_lane(&plan, batch, ended[i]);
            }
        }
    }
    if (part == WT_CHAIN_BELOW_DIGIT) {
        /* Those values are secret, and the engines ran a frame deeper than the caller's. */
        wt_batch_wipe(batch);
    }
}

/* RFC 8391 Algorithm 8, a level of every L-tree at a time. */
static WT_NOINLINE void hash_l_trees(const wt_one_time_key *group, size_t count) {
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
                const wt_merkle_address address = {WT_TYPE_WOTS_PK, one->leaf, height, index};
                wt_batch_push_pair(&batch, one->tree, address, one->values + left * n,
                                   one->values + right * n,
                                   nodes == 2 ? one->node : one->values + index * n);
            }
        }
        wt_batch_flush(&batch);
        last = nodes % 2 == 0 ? nodes / 2 - 1 : last;
    }
}

/* RFC 8554, section 5.3: from the one-time public key K in each `node` to the leaf T[r]. */
static void hash_lms_leaves(wt_batch *joins, const wt_one_time_key *group, size_t count) {
    joins->jobs.values = 1;
    joins->jobs.earlier = 0;
    for (const wt_one_time_key *one = group; one < group + count; one++) {
        wt_batch_push(joins, one->tree, wt_merkle_node_address(one->tree, 0, one->leaf), one->node,
                      one->node);
    }
    wt_batch_flush(joins);
}

/* RFC 8554 Algorithm 1, step 4; FIPS 205 Algorithm 6, lines 10 to 13. `carry` may be NULL if the
 * slice is the whole key. */
void wt_group_hash_slice(wt_merkle_carry *carry, const wt_one_time_key *group, size_t count,
                         wt_slice slice) {
    const wt_merkle_key *key = group->tree->key;
    const bool is_lms = key->family == WT_MERKLE_LMS;
    wt_batch joins;
    wt_batch_begin(&joins, key, WT_MERKLE_JOIN);
    joins.jobs.carry = carry;
    joins.jobs.earlier = slice.first;
    joins.jobs.values = slice.count;
    joins.jobs.unfinished = slice.first + slice.count < key->chains;
    for (const wt_one_time_key *one = group; one < group + count; one++) {
        const wt_merkle_address address = {WT_TYPE_WOTS_PK, one->leaf, is_lms ? WT_LMS_D_PBLC : 0,
                                           0};
        wt_batch_push(&joins, one->tree, address, one->values, one->node);
    }
    wt_batch_flush(&joins);
    if (is_lms && !joins.jobs.unfinished) {
        hash_lms_leaves(&joins, group, count);
    }
}

void wt_group_to_leaves(const wt_one_time_key *group, size_t count) {
    const wt_merkle_key *key = group->tree->key;
    if (key->family == WT_MERKLE_XMSS) {
        hash_l_trees(group, count);
    } else {
        wt_group_hash_slice(NULL, group, count, (wt_slice){0, key->chains});
    }
}
