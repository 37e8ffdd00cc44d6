/* Chains of unequal length. The longest start first and a lane is refilled as soon as its chain
 * ends, so that all lanes finish within a few steps of each other. */
#include "merkle/winternitz.h"

/* A chain's number holds its key above these bits. */
enum { CHAIN_BITS = 9, CHAIN_MASK = (1 << CHAIN_BITS) - 1 };

typedef struct schedule {
    const wt_one_time_key *group;
    wt_chain_part part;
    unsigned chains;
    unsigned last_step;
    size_t count; /* of the chains in `order` */
    size_t started;
    uint16_t order[WT_GROUP_CHAINS];
    uint8_t lengths[WT_GROUP_CHAINS]; /* of every chain, key by key */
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
    const size_t total = keys * plan->chains;

    for (size_t i = 0; i < total; i++) {
        next[plan->lengths[i]]++;
    }
    plan->count = total - next[0];
    unsigned position = 0;
    for (unsigned length = plan->last_step + 1; length-- > 0;) {
        const unsigned found = next[length];
        next[length] = (uint16_t)position;
        position += found;
    }
    const uint8_t *length = plan->lengths;
    for (size_t key = 0; key < keys; key++) {
        for (size_t chain = 0; chain < plan->chains; chain++) {
            plan->order[next[*length++]++] = (uint16_t)(key << CHAIN_BITS | chain);
        }
    }
}

WT_INLINE void start_next_chain(schedule *plan, wt_batch *batch, unsigned lane) {
    const unsigned number = plan->order[plan->started++];
    const unsigned chain = number & CHAIN_MASK;
    const wt_one_time_key *key = &plan->group[number >> CHAIN_BITS];
    const unsigned length = plan->lengths[(number >> CHAIN_BITS) * plan->chains + chain];
    const unsigned step = plan->part == WT_CHAIN_ABOVE_DIGIT ? plan->last_step - length : 0;
    uint8_t *value = key->values + (size_t)chain * batch->jobs.parameters->n;
    wt_batch_set(batch, lane, key->tree, (wt_merkle_place){WT_TYPE_CHAIN, key->leaf, chain, step},
                 value, value);
    plan->remaining[lane] = (uint8_t)length;
}

/* Keeps the busy lanes at the front, where a narrower engine can take them over. */
static void close_lane(schedule *plan, wt_batch *batch, unsigned lane) {
    wt_merkle_jobs *jobs = &batch->jobs;
    const unsigned last = --jobs->count;
    const wt_merkle_place place = {WT_TYPE_CHAIN, jobs->address[WT_ADDRESS_LEAF][last],
                                   jobs->address[WT_ADDRESS_CHAIN][last],
                                   jobs->address[WT_ADDRESS_STEP][last]};
    wt_batch_set(batch, lane, batch->trees[last], place, jobs->to[last], jobs->to[last]);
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

void wt_group_walk(wt_batch *batch, const wt_one_time_key *group, size_t count,
                   wt_chain_part part) {
    const wt_merkle_key *key = batch->jobs.parameters;
    schedule plan = {
        .group = group, .part = part, .chains = key->chains, .last_step = (1U << key->width) - 1};
    wt_fill(plan.idle, UINT8_MAX, sizeof plan.idle);
    for (size_t i = 0; i < count; i++) {
        wt_merkle_write_digits(plan.lengths + i * plan.chains, group[i].digest, key->n, key->width,
                               key->chains, part == WT_CHAIN_ABOVE_DIGIT ? plan.last_step : 0);
    }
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
}
