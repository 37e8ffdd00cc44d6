#include "hash/many.h"

#include "base/cpu.h"
#include "base/secret.h"
#include "hash/lanes.h"

const wt_sha2_lanes *wt_sha2_lanes_for(const wt_sha2_kind *kind) {
    static const wt_sha2_lanes one_lane = {1, NULL};
    const wattle_backend backend = wt_backend();
    if (kind->block_size == WT_SHA2_MAX_BLOCK) {
        return WT_PICK(backend, &one_lane, &wt_sha512_lanes_avx2, &wt_sha512_lanes_avx512,
                       &one_lane);
    }
    if (WT_IS_VECTOR(backend) && wt_cpu_has(WT_CPU_SHA)) {
        return WT_PICK(backend, &one_lane, &wt_sha256_lanes_shani, &wt_sha256_lanes_shani_avx512,
                       &wt_sha256_lanes_armsha2);
    }
    return WT_PICK(backend, &one_lane, &wt_sha256_lanes_avx2, &wt_sha256_lanes_avx512,
                   &wt_sha256_lanes_neon);
}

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
                    const wt_sha2_lanes *kernels) {
    size_t blocks = SIZE_MAX;
    for (unsigned i = 0; i < set->busy; i++) {
        blocks = wt_min(blocks, set->lanes[i].blocks);
    }
    if (set->busy == 1 || kernels->many == NULL) {
        kind->kernels()->one(set->states, set->inputs[0], blocks);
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
    const wt_sha2_lanes *kernels = wt_sha2_lanes_for(kind);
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

void wt_sponge_many(uint8_t *digests, size_t digest_len, wt_sponge_kind kind,
                    const wattle_bytes *messages, size_t count) {
    wt_lanes lanes;
    wt_lanes_begin(&lanes);
    wt_job jobs[WT_KECCAK_MAX_LANES];
    const size_t width = wt_min(lanes.keccak->lanes, count);
    for (size_t i = 0; i < width; i++) {
        jobs[i].done = true;
    }
    /* Waiting for the job with the fewest bytes left to read and write frees a lane soonest. */
    for (size_t next = 0;;) {
        wt_job *soonest = NULL;
        for (wt_job *job = jobs; job < jobs + width; job++) {
            if (job->done && next < count) {
                wt_lanes_hash(&lanes, job, wt_output_bytes(digests + next * digest_len, digest_len),
                              kind, messages[next].data, messages[next].len);
                next++;
            }
            if (!job->done && (soonest == NULL ||
                               job->input_len + soonest->have < soonest->input_len + job->have)) {
                soonest = job;
            }
        }
        if (soonest == NULL) {
            break;
        }
        wt_lanes_wait(&lanes, soonest);
    }
    wt_lanes_end(&lanes);
    wt_wipe(jobs, width * sizeof jobs[0]);
}

/* Enough for both hashes to reach the edge of a block, and for whole blocks after that. */
enum { SHORTEST_FOR_LANES = 512 };

void wt_sha2_update_pair(wt_sha2 *first, wt_sha2 *second, const uint8_t *input, size_t len) {
    wt_sha2 *const hashes[2] = {first, second};
    const wt_sha2_kind *kind = first->kind;
    const wt_sha2_lanes *kernels = wt_sha2_lanes_for(kind);
    const uint8_t *next[2] = {input, input};
    if (len >= SHORTEST_FOR_LANES && kernels->lanes > 1) {
        const size_t blocks = wt_sha2_blocks(kind, len) - 1;
        wt_sha2_state states[2];
        for (size_t i = 0; i < 2; i++) {
            const size_t to_edge = wt_sha2_remainder(kind, 0 - hashes[i]->length);
            wt_sha2_update(hashes[i], input, to_edge);
            next[i] += to_edge;
            states[i] = hashes[i]->state;
        }
        kernels->many(states, next, 2, blocks);
        for (size_t i = 0; i < 2; i++) {
            hashes[i]->state = states[i];
            hashes[i]->length += blocks * kind->block_size;
            next[i] += blocks * kind->block_size;
        }
        wt_wipe(states, sizeof states);
    }
    for (size_t i = 0; i < 2; i++) {
        wt_sha2_update(hashes[i], next[i], len - (size_t)(next[i] - input));
    }
}

void wt_sponge_absorb_pair(wt_sponge *first, wt_sponge *second, const uint8_t *input, size_t len) {
    wt_sponge *const sponges[2] = {first, second};
    uint8_t *const states[2] = {first->state, second->state};
    const wt_keccak_kernels *keccak = wt_keccak_current();
    const size_t rate = first->rate;
    size_t done[2] = {0, 0};
    while (keccak->lanes > 1 && len - done[0] >= rate && len - done[1] >= rate) {
        for (size_t i = 0; i < 2; i++) {
            const size_t to_edge = rate - sponges[i]->position;
            keccak->mix(states[i] + sponges[i]->position, input + done[i], to_edge);
            sponges[i]->position = 0;
            done[i] += to_edge;
        }
        keccak->permute(states, 2);
    }
    for (size_t i = 0; i < 2; i++) {
        wt_sponge_absorb(sponges[i], input + done[i], len - done[i]);
    }
}
