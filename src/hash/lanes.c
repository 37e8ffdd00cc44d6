#include "hash/lanes.h"

#include "base/bytes.h"
#include "base/secret.h"

size_t wt_blocks_to_absorb_var(size_t len) {
    return len / WT_SHAKE256_RATE + 1;
}

void wt_lanes_begin(wt_lanes *lanes) {
    lanes->busy = 0;
    lanes->used = 0;
    lanes->jobs = NULL;
    lanes->fans = NULL;
    lanes->keccak = wt_keccak_current();
    lanes->ahead = (wt_hash_work){0, 0};
}

void wt_lanes_end(wt_lanes *lanes) {
    wt_wipe_stack();
    wt_wipe_in_pieces(lanes->places, lanes->used * sizeof lanes->places[0]);
}

void wt_lanes_open(wt_lanes *lanes, wt_job *job, wt_output output, wt_sponge_kind kind) {
    wt_sponge_begin(&job->sponge, kind);
    job->open = true;
    job->done = false;
    job->input = NULL;
    job->input_len = 0;
    job->output = output;
    job->have = 0;
    job->next = NULL;
    wt_job **end = &lanes->jobs;
    while (*end != NULL) {
        end = &(*end)->next;
    }
    *end = job;
}

void wt_lanes_hash(wt_lanes *lanes, wt_job *job, wt_output output, wt_sponge_kind kind,
                   const uint8_t *input, size_t input_len) {
    wt_lanes_open(lanes, job, output, kind);
    job->input = input;
    job->input_len = input_len;
    wt_job_close(job);
}

void wt_lanes_add_fan(wt_lanes *lanes, wt_fan *fan) {
    fan->started = 0;
    fan->finished = 0;
    fan->next = NULL;
    if (fan->count == 0) {
        return;
    }
    wt_fan **end = &lanes->fans;
    while (*end != NULL) {
        end = &(*end)->next;
    }
    *end = fan;
}

/* Absorbs as much as fits the block. True if the job now needs a permutation. */
static bool fill_block(const wt_keccak_kernels *keccak, wt_job *job) {
    wt_sponge *sponge = &job->sponge;
    if (sponge->squeezing) {
        return true;
    }
    const size_t taken = wt_min(job->input_len, (size_t)(sponge->rate - sponge->position));
    if (taken > 0) {
        keccak->mix(sponge->state + sponge->position, job->input, taken);
        sponge->position = (uint8_t)(sponge->position + taken);
        job->input += taken;
        job->input_len -= taken;
    }
    if (sponge->position == sponge->rate) {
        return true;
    }
    if (!job->open) {
        wt_sponge_pad(sponge);
    }
    return sponge->squeezing;
}

/* Adds a fresh block to the output. True if that completes it. */
WT_INLINE bool deliver(const wt_output *output, size_t *have, const uint8_t *block, size_t rate) {
    if (output->sampler != NULL) {
        *have = output->sampler(output->data, *have, block);
    } else if (*have < output->want) {
        const size_t taken = wt_min(output->want - *have, rate);
        wt_move((uint8_t *)output->data + *have, block, taken);
        *have += taken;
    }
    return *have >= output->want;
}

WT_INLINE void add_slot(wt_lanes *lanes) {
    const unsigned i = lanes->used++;
    lanes->order[i] = &lanes->slots[i];
    lanes->slots[i].state = lanes->places[i].state;
}

static void start_from_fan(wt_lanes *lanes) {
    if (lanes->busy == lanes->used) {
        add_slot(lanes);
    }
    wt_slot *slot = lanes->order[lanes->busy++];
    uint8_t *state = slot->state;
    wt_fan *fan = lanes->fans;
    const unsigned index = fan->started++;
    if (fan->started == fan->count) {
        lanes->fans = fan->next;
    }
    const uint8_t rate = (uint8_t)fan->kind;
    const uint64_t suffix = (unsigned)fan->kind >> 8;
    slot->rate = rate;
    /* In pieces, each of which is one store: the whole would be a call, or a slow "rep stos". */
    WT_UNROLL
    for (size_t at = 32; at < WT_KECCAK_BYTES; at += 16) {
        wt_fill(state + at, 0, wt_min(16, WT_KECCAK_BYTES - at));
    }
    wt_copy(state, fan->seed, 32);
    if (fan->seed_len == 64) {
        wt_copy(state + 32, fan->seed + 32, 32);
    }
    const uint64_t nonce =
        (fan->nonce + index * fan->nonce_step) & ((1U << 8 * fan->nonce_len) - 1);
    wt_store_le(state + fan->seed_len, nonce | suffix << 8 * fan->nonce_len, 8);
    state[rate - 1] = 0x80;
    slot->output = fan->output;
    slot->output.data = (uint8_t *)fan->output.data + index * fan->stride;
    slot->have = 0;
    slot->blocks = 0;
    slot->fan = fan;
}

/* Left to wait for a lane, these would end the work in a run of nearly empty permutations. */
static void start_last_sponges(wt_lanes *lanes, unsigned room) {
    const wt_fan *fan = lanes->fans;
    const unsigned left = fan->count - fan->started;
    if (fan->next == NULL && fan->started > 0 && left < room &&
        lanes->busy + left <= WT_KECCAK_MAX_LANES) {
        while (lanes->fans != NULL) {
            start_from_fan(lanes);
        }
    }
}

/* Within each fan, so that its sponges end together. */
static void put_laggards_first(wt_lanes *lanes) {
    wt_slot **order = lanes->order;
    for (unsigned i = 1; i < lanes->busy; i++) {
        wt_slot *slot = order[i];
        unsigned at = i;
        for (; at > 0 && order[at - 1]->fan == slot->fan && order[at - 1]->blocks > slot->blocks;
             at--) {
            order[at] = order[at - 1];
        }
        order[at] = slot;
    }
}

/* Starts fans' sponges until `room` are under way, and returns how many of them get a lane. */
static unsigned fill_slots(wt_lanes *lanes, unsigned room) {
    while (lanes->busy < room && lanes->fans != NULL) {
        start_from_fan(lanes);
    }
    if (lanes->fans != NULL) {
        start_last_sponges(lanes, room);
    }
    if (lanes->busy > room) {
        put_laggards_first(lanes);
    }
    return lanes->busy < room ? lanes->busy : room;
}

static void deliver_slots(wt_lanes *lanes, unsigned permuted) {
    wt_slot **order = lanes->order;
    const unsigned busy = lanes->busy;
    unsigned kept = 0;
    for (unsigned i = 0; i < busy; i++) {
        wt_slot *slot = order[i];
        slot->blocks += i < permuted;
        if (i < permuted && deliver(&slot->output, &slot->have, slot->state, slot->rate)) {
            slot->fan->finished++;
        } else if (kept++ != i) {
            order[i] = order[kept - 1];
            order[kept - 1] = slot;
        }
    }
    lanes->busy = kept;
}

static void unlink_job(wt_lanes *lanes, const wt_job *job) {
    wt_job **link = &lanes->jobs;
    while (*link != job) {
        link = &(*link)->next;
    }
    *link = job->next;
}

/* A job with the lanes to itself absorbs its whole blocks without leaving the registers. */
static void absorb_alone(wt_job *job) {
    if (!job->sponge.squeezing && job->sponge.position < job->sponge.rate && job->input_len > 0) {
        wt_sponge_absorb(&job->sponge, job->input, job->input_len);
        job->input += job->input_len;
        job->input_len = 0;
    }
}

/* One permutation of as many sponges as there are lanes. */
static void advance(wt_lanes *lanes) {
    const wt_keccak_kernels *keccak = lanes->keccak;
    if (lanes->jobs != NULL && lanes->jobs->next == NULL && lanes->busy == 0 &&
        lanes->fans == NULL) {
        absorb_alone(lanes->jobs);
    }
    wt_job *chosen[WT_KECCAK_MAX_LANES];
    uint8_t *states[WT_KECCAK_MAX_LANES];
    unsigned jobs = 0;
    for (wt_job *job = lanes->jobs; job != NULL && jobs < keccak->lanes; job = job->next) {
        if (fill_block(keccak, job)) {
            chosen[jobs] = job;
            states[jobs++] = job->sponge.state;
        }
    }
    const unsigned width =
        jobs > keccak->cheap_lanes ? keccak->lanes : wt_lanes_worth_using(keccak, lanes->ahead);
    const unsigned slots = fill_slots(lanes, width - jobs);
    for (unsigned i = 0; i < slots; i++) {
        states[jobs + i] = lanes->order[i]->state;
    }
    if (jobs + slots == 0) {
        return;
    }
    keccak->permute(states, jobs + slots);
    wt_hash_work_advance(&lanes->ahead, jobs + slots);
    deliver_slots(lanes, slots);
    for (unsigned i = 0; i < jobs; i++) {
        wt_job *job = chosen[i];
        job->sponge.position = 0;
        if (job->sponge.squeezing &&
            deliver(&job->output, &job->have, job->sponge.state, job->sponge.rate)) {
            job->done = true;
            unlink_job(lanes, job);
        }
    }
}

void wt_lanes_feed(wt_lanes *lanes, wt_job *job, const uint8_t *input, size_t input_len) {
    if (input_len == 0) {
        return;
    }
    if (job->input_len > 0 && job->input + job->input_len == input) {
        job->input_len += input_len;
        return;
    }
    while (fill_block(lanes->keccak, job) && job->input_len > 0) {
        advance(lanes);
    }
    job->input = input;
    job->input_len = input_len;
}

void wt_lanes_wait(wt_lanes *lanes, wt_job *job) {
    wt_job_close(job);
    while (!job->done) {
        advance(lanes);
    }
}

/* Sixteen sliced lanes cost as much as eleven others, and going in and out as much as three. */
enum { FEWEST_TO_STAY = 12, FEWEST_TO_ENTER = 14 };

/* Up to a full load, the sponges at the front of the queue that have this rate. One of another rate
 * under way makes it none: the taint check could not keep their secrets apart in sliced bytes. */
static unsigned count_alike(const wt_lanes *lanes, unsigned rate) {
    unsigned count = lanes->busy;
    for (const wt_fan *fan = lanes->fans; fan != NULL && (uint8_t)fan->kind == rate;
         fan = fan->next) {
        count += fan->count - fan->started;
    }
    for (unsigned i = 0; i < lanes->busy; i++) {
        count = lanes->order[i]->rate == rate ? count : 0;
    }
    return count < WT_KECCAK_MAX_SQUEEZED ? count : WT_KECCAK_MAX_SQUEEZED;
}

typedef struct fan_wait {
    wt_lanes *lanes;
    const wt_fan *fan;
} fan_wait;

static bool read_slots(void *reader) {
    const fan_wait *wait = reader;
    wt_lanes *lanes = wait->lanes;
    lanes->ahead.total -= wt_min(lanes->ahead.total, lanes->busy);
    deliver_slots(lanes, lanes->busy);
    return lanes->busy >= FEWEST_TO_STAY && wait->fan->finished < wait->fan->count;
}

/* Runs the wide kernel if that pays, and returns whether it did. */
static WT_NOINLINE bool squeeze_together(wt_lanes *lanes, const wt_fan *awaited) {
    const unsigned rate = lanes->busy > 0 ? lanes->order[0]->rate : (uint8_t)lanes->fans->kind;
    const unsigned count = count_alike(lanes, rate);
    if (count < FEWEST_TO_ENTER) {
        return false;
    }
    while (lanes->busy < count) {
        start_from_fan(lanes);
    }
    uint8_t *states[WT_KECCAK_MAX_SQUEEZED];
    WT_UNROLL_TWICE
    for (unsigned i = 0; i < count; i++) {
        states[i] = lanes->order[i]->state;
    }
    WT_UNROLL_TWICE
    while (lanes->used < WT_KECCAK_MAX_SQUEEZED) {
        add_slot(lanes);
    }
    fan_wait wait = {lanes, awaited};
    lanes->keccak->squeeze(&(wt_squeezing){lanes->places, states, count, rate, read_slots, &wait});
    return true;
}

/* Only this wait takes the wide kernel. Beside a job a sponge costs less still, and a fan that is
 * not awaited may never be needed. */
void wt_lanes_wait_fan(wt_lanes *lanes, const wt_fan *fan) {
    while (fan->finished < fan->count) {
        if (lanes->keccak->squeeze == NULL || !squeeze_together(lanes, fan)) {
            advance(lanes);
        }
    }
}
