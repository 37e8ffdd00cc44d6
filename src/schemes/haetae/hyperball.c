#include "schemes/haetae/haetae.h"

#include "base/bytes.h"
#include "base/cpu.h"
#include "base/secret.h"

/* ---- The factor that scales a mask. Each rounding shows in the signatures, so none may change
 * ---- */

enum { WORDS = 3, POINT = 76, NEWTON_STEPS = 6 };

static const wt_haetae_fixed down = {{0}};
static const wt_haetae_fixed nearest = {{0, 0, 1U << (POINT - 1 - 64)}};
/* The same as rounding off 48 bits, and then 28 more. */
static const wt_haetae_fixed nearest_twice = {{0, 1U << (47 - 32), 1U << (POINT - 1 - 64)}};
static const wt_haetae_fixed three_halves = {{0, 0, 3U << (POINT - 1 - 64)}};

static wt_haetae_fixed multiply(wt_haetae_fixed a, wt_haetae_fixed b, wt_haetae_fixed rounding) {
    uint32_t product[2 * WORDS] = {rounding.words[0], rounding.words[1], rounding.words[2]};
    for (size_t i = 0; i < WORDS; i++) {
        uint64_t carry = 0;
        for (size_t j = 0; j < WORDS; j++) {
            carry += (uint64_t)a.words[i] * b.words[j] + product[i + j];
            product[i + j] = (uint32_t)carry;
            carry >>= 32;
        }
        product[i + WORDS] = (uint32_t)carry;
    }
    wt_haetae_fixed result;
    for (size_t i = 0; i < WORDS; i++) {
        result.words[i] = product[i + 2] >> (POINT - 64) | product[i + 3] << (96 - POINT);
    }
    return result;
}

static wt_haetae_fixed subtract(wt_haetae_fixed a, wt_haetae_fixed b) {
    uint64_t borrow = 0;
    for (size_t i = 0; i < WORDS; i++) {
        const uint64_t difference = (uint64_t)a.words[i] - b.words[i] - borrow;
        a.words[i] = (uint32_t)difference;
        borrow = difference >> 63;
    }
    return a;
}

wt_haetae_fixed wt_haetae_scale_factor(uint64_t low, uint64_t high, uint32_t radius,
                                       const wt_haetae_tangent *start) {
    const uint64_t lower = (low + 1) >> 1;
    const uint64_t upper = (lower >> 32) + (high << 3);
    const wt_haetae_fixed half = {{(uint32_t)lower, (uint32_t)upper, (uint32_t)(upper >> 32)}};
    wt_haetae_fixed root = subtract(start->constant, multiply(half, start->slope, nearest_twice));
    for (unsigned step = 0; step < NEWTON_STEPS; step++) {
        const wt_haetae_fixed near_half = multiply(half, multiply(root, root, down), nearest_twice);
        root = multiply(root, subtract(three_halves, near_half), nearest_twice);
    }
    return multiply(root, (wt_haetae_fixed){{0, radius << 31, radius >> 1}}, nearest);
}

/* ---- Streams and masks ---- */

enum { DROPPED_SAMPLES = 2 };

const wt_haetae_signing_kernels *wt_haetae_signing_current(void) {
    const wattle_backend backend = wt_backend();
    return WT_X86_KERNELS_FOR(wt_haetae_signing, backend);
}

/* A stream is the signs, then candidates. Those are gathered until the kernel has a full load, or
 * as many as are still wanted, so it never accepts one too many. Whole blocks are copied, since a
 * copy of a fixed size is a few vector moves. */
static size_t take_block(void *output, size_t have, const uint8_t *block) {
    wt_haetae_stream *stream = output;
    if (!stream->has_signs) {
        wt_copy(stream->output->signs, block, WT_HAETAE_BITMAP);
        block += WT_HAETAE_BITMAP;
    }
    wt_copy(stream->pending + stream->pending_len, block, WT_SHAKE256_RATE);
    stream->pending_len +=
        stream->has_signs ? WT_SHAKE256_RATE : WT_SHAKE256_RATE - WT_HAETAE_BITMAP;
    stream->has_signs = true;
    for (;;) {
        const size_t count = wt_min(WT_HAETAE_CANDIDATES, stream->fan.output.want - have);
        const size_t len = count * WT_HAETAE_CANDIDATE;
        if (count == 0 || len > stream->pending_len) {
            return have;
        }
        have += stream->kernels->sample(stream->output->magnitudes + have, &stream->squares,
                                        stream->pending, count);
        /* Less than a block is left. */
        wt_move(stream->pending, stream->pending + len, WT_SHAKE256_RATE);
        stream->pending_len -= len;
    }
}

static unsigned polys_of(const wt_haetae_run *run) {
    return run->params->l + run->params->k;
}

_Static_assert(sizeof(wt_haetae_gaussians) >= 2 * sizeof(wt_haetae_poly), "y has room");

static wt_haetae_stream *stream_of(const wt_haetae_hyperball *ball, unsigned number) {
    return &ball->streams[number & (ball->lead.streams - 1)];
}

/* As many as have both a state and an output free. */
static void start_streams(wt_haetae_run *run, wt_haetae_hyperball *ball) {
    while (ball->started - ball->used < ball->lead.streams &&
           ball->started - ball->first < ball->lead.outputs) {
        wt_haetae_stream *stream = stream_of(ball, ball->started);
        const size_t want = (size_t)WT_HAETAE_N + (ball->next_poly < DROPPED_SAMPLES ? 1U : 0U);
        wt_fan_set(&stream->fan, WT_SHAKE256, ball->seed, WT_HAETAE_HASH, ball->started, 1);
        stream->fan.output = (wt_output){stream, want, take_block};
        stream->fan.stride = 0;
        stream->kernels = ball->kernels;
        stream->output = &ball->outputs[ball->started - ball->first];
        stream->squares = (wt_haetae_squares){0};
        stream->has_signs = false;
        stream->pending_len = 0;
        wt_lanes_add_fan(&run->lanes, &stream->fan);
        ball->started++;
        ball->next_poly = ball->next_poly + 1 == polys_of(run) ? 0 : ball->next_poly + 1;
    }
}

void wt_haetae_hyperball_begin(wt_haetae_run *run, wt_haetae_hyperball *ball, void *room,
                               wt_haetae_lead lead) {
    ball->outputs = room;
    ball->y = room;
    ball->streams = (void *)(ball->outputs + lead.outputs);
    ball->lead = lead;
    ball->kernels = wt_haetae_signing_current();
    ball->first = 0;
    ball->used = 0;
    ball->started = 0;
    ball->next_poly = 0;
    start_streams(run, ball);
}

/* Gives the last mask's place to the streams that were started ahead. */
static void move_ahead_to_front(wt_haetae_hyperball *ball) {
    for (unsigned number = ball->used; ball->first < ball->used && number < ball->started;
         number++) {
        wt_haetae_stream *stream = stream_of(ball, number);
        wt_haetae_gaussians *front = &ball->outputs[number - ball->used];
        if (stream->has_signs) {
            wt_move(front, stream->output, sizeof *front);
        }
        stream->output = front;
    }
    ball->first = ball->used;
}

/* Returns |y|^2. Each polynomial but the first lies before its samples. */
static WT_NOINLINE uint64_t scale_in_place(wt_haetae_hyperball *ball, unsigned polys,
                                           wt_haetae_fixed factor) {
    wt_haetae_poly first;
    uint64_t norm = ball->kernels->scale(&first, &ball->outputs[0], factor);
    wt_copy(&ball->y[0], &first, sizeof first);
    for (size_t i = 1; i < polys; i++) {
        norm += ball->kernels->scale(&ball->y[i], &ball->outputs[i], factor);
    }
    return norm;
}

bool wt_haetae_hyperball_draw(wt_haetae_run *run, wt_haetae_hyperball *ball) {
    const wt_haetae_params *params = run->params;
    const unsigned polys = polys_of(run);
    wt_haetae_squares squares = {0};
    move_ahead_to_front(ball);
    start_streams(run, ball);
    for (size_t i = 0; i < polys; i++) {
        const wt_haetae_stream *stream = stream_of(ball, ball->used++);
        wt_lanes_wait_fan(&run->lanes, &stream->fan);
        squares.low += stream->squares.low;
        squares.high += stream->squares.high;
        start_streams(run, ball);
    }
    const wt_haetae_fixed factor =
        wt_haetae_scale_factor(squares.low, squares.high, params->radius, &params->tangent);
    const uint64_t norm = scale_in_place(ball, polys, factor);
    /* The key has no part in this, and a mask that fails is dropped. */
    return wt_reveal(wt_haetae_exceeds(norm, params->mask_bound)) == 0;
}

uint8_t wt_haetae_hyperball_coins(const wt_haetae_hyperball *ball) {
    const wt_haetae_stream *next = stream_of(ball, ball->used);
    if (next->has_signs) {
        return next->output->signs[0];
    }
    /* No lane has been free for that stream, and the rest of it may never be needed. */
    uint8_t input[WT_HAETAE_HASH + 2];
    uint8_t coins = 0;
    wt_copy(input, ball->seed, WT_HAETAE_HASH);
    wt_store_le(input + WT_HAETAE_HASH, ball->used, 2);
    wt_sponge_hash(&coins, 1, WT_SHAKE256, input, sizeof input);
    wt_wipe(input, sizeof input);
    return coins;
}
