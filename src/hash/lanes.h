/* The lane scheduler: a scheme states its sponges, and they share each permutation.
 *
 * A job is one sponge with any input, such as the hash of a public key. Its permutations depend on
 * each other, so jobs get their lanes first. A fan is a row of sponges over one seed and a counter,
 * such as a row of the matrix; fans fill the other lanes, in the order they were added. Work only
 * advances inside a wait, and whatever has been added advances along with what is awaited. While a
 * fan is awaited and enough sponges of its kind are ready, they go to a wider kernel without jobs.
 *
 * Jobs, fans, inputs and outputs are the caller's, and must stay in place until they are done or
 * the scheduler is ended. A job that has absorbed a secret is the caller's to wipe.
 */
#ifndef WT_HASH_LANES_H
#define WT_HASH_LANES_H

#include "hash/sponge.h"

/* Turns one output block into more of `output`, of which `have` items exist, and returns the new
 * number. It may read the whole state behind `block`. */
typedef size_t wt_sampler(void *output, size_t have, const uint8_t *block);

/* Where a sponge's output goes: `want` items from `sampler`, or without one, `want` bytes. */
typedef struct wt_output {
    void *data;
    size_t want;
    wt_sampler *sampler;
} wt_output;

typedef struct wt_job {
    WT_ALIGNED wt_sponge sponge;
    bool open; /* more input may follow */
    bool done;
    const uint8_t *input;
    size_t input_len;
    wt_output output;
    size_t have;
    struct wt_job *next;
} wt_job;

/* Sponge i absorbs seed || (nonce + i * nonce_step), and writes at output.data + i * stride. */
typedef struct wt_fan {
    wt_sponge_kind kind; /* not SHA3-512, whose block is too short */
    const uint8_t *seed;
    unsigned seed_len;  /* 32 or 64 */
    unsigned nonce_len; /* 1 or 2 bytes, little-endian */
    unsigned nonce;
    unsigned nonce_step;
    unsigned count;
    wt_output output;
    size_t stride;
    /* The scheduler's. */
    unsigned started;
    unsigned finished;
    struct wt_fan *next;
} wt_fan;

/* A number of permutations, and the longest run of them that depend on each other. */
typedef struct wt_hash_work {
    size_t chain;
    size_t total;
} wt_hash_work;

/* Permutations at the rate of SHAKE256 and SHA3-256. Absorbing gives the first output block. */
size_t wt_blocks_to_absorb_var(size_t len);

/* A fan's sponge that is under way. */
typedef struct wt_slot {
    uint8_t *state;
    wt_output output;
    size_t have;
    wt_fan *fan;
    unsigned rate;
    unsigned blocks; /* that it has given */
} wt_slot;

typedef struct wt_lanes {
    wt_keccak_place places[WT_KECCAK_MAX_SQUEEZED];
    wt_slot slots[WT_KECCAK_MAX_SQUEEZED];
    /* The `busy` slots, most urgent first, then the free ones. */
    wt_slot *order[WT_KECCAK_MAX_SQUEEZED];
    unsigned busy;
    unsigned used; /* slots that have had a place, and places that may hold secrets */
    wt_job *jobs;
    wt_fan *fans; /* those with sponges still to start */
    const wt_keccak_kernels *keccak;
    wt_hash_work ahead;
} wt_lanes;

void wt_lanes_begin(wt_lanes *lanes);

/* Tells of the work to come, so that fans are spread along the chain when the cheap lanes hold
 * them. It is a hint, and only affects the speed. */
WT_INLINE void wt_lanes_expect(wt_lanes *lanes, wt_hash_work work) {
    lanes->ahead = work;
}

/* The lanes that the next permutation of this work should have at most. */
WT_INLINE unsigned wt_lanes_worth_using(const wt_keccak_kernels *keccak, wt_hash_work ahead) {
    return ahead.chain > 0 && ahead.total <= ahead.chain * keccak->cheap_lanes ? keccak->cheap_lanes
                                                                               : keccak->lanes;
}

WT_INLINE void wt_hash_work_advance(wt_hash_work *ahead, size_t lanes) {
    ahead->chain -= ahead->chain > 0;
    ahead->total -= wt_min(ahead->total, lanes);
}

/* How many fans' sponges are worth having ready, for work that can be started ahead of need. */
WT_INLINE unsigned wt_lanes_demand(const wt_lanes *lanes) {
    return lanes->keccak->squeeze != NULL ? WT_KECCAK_MAX_SQUEEZED : lanes->keccak->lanes;
}

/* Drops unfinished work, and wipes the fans' states and the stack below the caller. */
void wt_lanes_end(wt_lanes *lanes);

/* Adds a job for the hash of `input`. */
void wt_lanes_hash(wt_lanes *lanes, wt_job *job, wt_output output, wt_sponge_kind kind,
                   const uint8_t *input, size_t input_len);

/* Adds a job whose input comes from wt_lanes_feed() and ends at wt_job_close(). */
void wt_lanes_open(wt_lanes *lanes, wt_job *job, wt_output output, wt_sponge_kind kind);

/* A piece that continues the previous one in memory is queued behind it. Any other piece first has
 * to wait until the previous one is absorbed. */
void wt_lanes_feed(wt_lanes *lanes, wt_job *job, const uint8_t *input, size_t input_len);

WT_INLINE void wt_job_close(wt_job *job) {
    job->open = false;
}

/* All of a fan but its output, with nonces of 16 bits that count up from `nonce`. Field by field:
 * gcc clears and copies a compound literal of this size slowly. */
WT_INLINE void wt_fan_set(wt_fan *fan, wt_sponge_kind kind, const uint8_t *seed, unsigned seed_len,
                          unsigned nonce, unsigned count) {
    fan->kind = kind;
    fan->seed = seed;
    fan->seed_len = seed_len;
    fan->nonce_len = 2;
    fan->nonce = nonce;
    fan->nonce_step = 1;
    fan->count = count;
}

void wt_lanes_add_fan(wt_lanes *lanes, wt_fan *fan);

/* Closes the job if it is open. */
void wt_lanes_wait(wt_lanes *lanes, wt_job *job);
void wt_lanes_wait_fan(wt_lanes *lanes, const wt_fan *fan);

WT_INLINE wt_output wt_output_bytes(uint8_t *output, size_t len) {
    return (wt_output){output, len, NULL};
}

#endif
