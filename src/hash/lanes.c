#include "hash/lanes.h"

#include "base/bytes.h"
#include "base/secret.h"

size_t wt_blocks_to_absorb_var(size_t len) {
    return len / WT_SHAKE256_RATE + 1;
}

void wt_lanes_begin(wt_lanes *lanes) {
    for (unsigned i = 0; i < WT_KECCAK_MAX_LANES; i++) {
        lanes->order[i] = &lanes->slots[i];
    }
    lanes->busy = 0;
    lanes->most_busy = 0;
    lanes->jobs = NULL;
    lanes->fans = NULL;
    lanes->keccak = wt_keccak_current();
    lanes->ahead = (wt_hash_work){0, 0};
}

void wt_lanes_end(wt_lanes *lanes) {
    wt_wipe_stack();
    wt_wipe(lanes->slots, lanes->most_busy * sizeof lanes->slots[0]);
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
WT_INLINE bool deliver(wt_job *job) {
    const wt_output *output = &job->output;
    if (output->sampler != NULL) {
        job->have = output->sampler(output->data, job->have, job->sponge.state);
    } else if (job->have < output->want) {
        const size_t taken = wt_min(output->want - job->have, job->sponge.rate);
        wt_move((uint8_t *)output->data + job->have, job->sponge.state, taken);
        job->have += taken;
    }
    return job->have >= output->want;
}

static void start_from_fan(wt_lanes *lanes, wt_job *slot) {
    wt_fan *fan = lanes->fans;
    const unsigned index = fan->started++;
    if (fan->started == fan->count) {
        lanes->fans = fan->next;
    }
    /* A slot's sponge only squeezes, so its state and its rate are all that count. Copying zeros
     * spares a call. */
    static const uint8_t zeros[WT_KECCAK_BYTES];
    wt_sponge *sponge = &slot->sponge;
    const uint8_t rate = (uint8_t)fan->kind;
    const uint64_t suffix = (unsigned)fan->kind >> 8;
    sponge->rate = rate;
    wt_copy(sponge->state + 32, zeros, WT_KECCAK_BYTES - 32);
    wt_copy(sponge->state, fan->seed, 32);
    if (fan->seed_len == 64) {
        wt_copy(sponge->state + 32, fan->seed + 32, 32);
    }
    const uint64_t nonce =
        (fan->nonce + index * fan->nonce_step) & ((1U << 8 * fan->nonce_len) - 1);
    wt_store_le(sponge->state + fan->seed_len, nonce | suffix << 8 * fan->nonce_len, 8);
    sponge->state[rate - 1] = 0x80;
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
            start_from_fan(lanes, lanes->order[lanes->busy++]);
        }
    }
}

/* Within each fan, so that its sponges end together. */
static void put_laggards_first(wt_lanes *lanes) {
    wt_job **order = lanes->order;
    for (unsigned i = 1; i < lanes->busy; i++) {
        wt_job *slot = order[i];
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
        start_from_fan(lanes, lanes->order[lanes->busy++]);
    }
    if (lanes->fans != NULL) {
        start_last_sponges(lanes, room);
    }
    if (lanes->busy > room) {
        put_laggards_first(lanes);
    }
    if (lanes->busy > lanes->most_busy) {
        lanes->most_busy = lanes->busy;
    }
    return lanes->busy < room ? lanes->busy : room;
}

static void deliver_slots(wt_lanes *lanes, unsigned permuted) {
    wt_job **order = lanes->order;
    const unsigned busy = lanes->busy;
    unsigned kept = 0;
    for (unsigned i = 0; i < busy; i++) {
        wt_job *slot = order[i];
        slot->blocks += i < permuted;
        if (i < permuted && deliver(slot)) {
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
        states[jobs + i] = lanes->order[i]->sponge.state;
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
        if (job->sponge.squeezing && deliver(job)) {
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

void wt_lanes_wait_fan(wt_lanes *lanes, const wt_fan *fan) {
    while (fan->finished < fan->count) {
        advance(lanes);
    }
}
