#include "base/secret.h"
#include "hash/many.h"

/* A message goes through its lane in two runs: its whole blocks where they lie, then its tail. */
typedef struct lane {
    size_t blocks;      /* left in this run */
    size_t tail_blocks; /* zero once the tail is the run */
    uint8_t *tail;
    uint8_t *digest;
} lane;

/* The first `busy` of each array are at work. A tail buffer moves with its lane. */
typedef struct lane_set {
    WT_ALIGNED wt_sha2_state states[WT_SHA2_MAX_LANES];
    uint8_t tails[WT_SHA2_MAX_LANES][2 * WT_SHA2_MAX_BLOCK];
    const uint8_t *inputs[WT_SHA2_MAX_LANES];
    lane lanes[WT_SHA2_MAX_LANES];
    unsigned busy;
} lane_set;

static void turn_to_tail(lane_set *set, unsigned i) {
    set->inputs[i] = set->lanes[i].tail;
    set->lanes[i].blocks = set->lanes[i].tail_blocks;
    set->lanes[i].tail_blocks = 0;
}

static void admit(lane_set *set, uint8_t *digest, const wt_sha2_kind *kind, wattle_bytes message) {
    const unsigned i = set->busy++;
    lane *taken = &set->lanes[i];
    const size_t rest = wt_sha2_remainder(kind, message.len);
    if (rest > 0) {
        wt_copy(taken->tail, (const uint8_t *)message.data + (message.len - rest), rest);
    }
    taken->tail_blocks = wt_sha2_pad(taken->tail, kind, message.len);
    taken->blocks = wt_sha2_blocks(kind, message.len);
    taken->digest = digest;
    set->inputs[i] = message.data;
    wt_sha2_start(&set->states[i], kind);
    if (taken->blocks == 0) {
        turn_to_tail(set, i);
    }
}

static void release(lane_set *set, unsigned i) {
    const unsigned last = --set->busy;
    if (i != last) {
        uint8_t *free_tail = set->lanes[i].tail;
        set->lanes[i] = set->lanes[last];
        set->states[i] = set->states[last];
        set->inputs[i] = set->inputs[last];
        set->lanes[last].tail = free_tail;
    }
}

/* Compresses until the shortest run ends. */
static void advance(lane_set *set, size_t digest_len, const wt_sha2_kind *kind,
                    const wt_sha2_kernels *kernels) {
    size_t blocks = SIZE_MAX;
    for (unsigned i = 0; i < set->busy; i++) {
        blocks = wt_min(blocks, set->lanes[i].blocks);
    }
    if (set->busy == 1) {
        kernels->one(set->states, set->inputs[0], blocks);
    } else {
        kernels->many(set->states, set->inputs, set->busy, blocks);
    }
    for (unsigned i = set->busy; i-- > 0;) {
        lane *running = &set->lanes[i];
        running->blocks -= blocks;
        if (running->blocks > 0) {
            set->inputs[i] += blocks * kind->block_size;
        } else if (running->tail_blocks > 0) {
            turn_to_tail(set, i);
        } else {
            wt_sha2_output(running->digest, digest_len, kind, &set->states[i]);
            release(set, i);
        }
    }
}

void wt_sha2_many(uint8_t *digests, size_t digest_len, const wt_sha2_kind *kind,
                  const wattle_bytes *messages, size_t count) {
    const wt_sha2_kernels *kernels = kind->kernels();
    const size_t width = wt_min(kernels->lanes, count);
    lane_set set;
    set.busy = 0;
    for (size_t i = 0; i < width; i++) {
        set.lanes[i].tail = set.tails[i];
    }
    for (size_t next = 0; next < count || set.busy > 0;) {
        for (; next < count && set.busy < width; next++) {
            admit(&set, digests + next * digest_len, kind, messages[next]);
        }
        advance(&set, digest_len, kind, kernels);
    }
    wt_wipe(set.states, width * sizeof set.states[0]);
    wt_wipe(set.tails, width * sizeof set.tails[0]);
    /* The vector kernels spill whole blocks. */
    wt_wipe_stack();
}
