#include "schemes/haetae/hyperball.h"

#include "base/bytes.h"
#include "base/cpu.h"
#include "base/secret.h"

enum { DROPPED_SAMPLES = 2 };

const wt_haetae_signing_kernels *wt_haetae_signing_current(void) {
    const wattle_backend backend = wattle_backend_current();
    return WT_X86_KERNELS_FOR(wt_haetae_signing, backend);
}

/* A stream is the signs, then candidates. Those are gathered until the kernel has a full load, or
 * as many as are still wanted, so it never accepts one too many. */
static size_t take_block(void *output, size_t have, const uint8_t *block) {
    wt_haetae_stream *stream = output;
    if (stream->has_signs) {
        wt_copy(stream->pending + stream->pending_len, block, WT_SHAKE256_RATE);
        stream->pending_len += WT_SHAKE256_RATE;
    } else {
        wt_copy(stream->output->signs, block, WT_HAETAE_BITMAP);
        stream->pending_len = WT_SHAKE256_RATE - WT_HAETAE_BITMAP;
        wt_copy(stream->pending, block + WT_HAETAE_BITMAP, stream->pending_len);
        stream->has_signs = true;
    }
    for (;;) {
        const size_t count = wt_min(WT_HAETAE_CANDIDATES, stream->fan.sink.want - have);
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

static unsigned next_of(unsigned index, unsigned count) {
    return index + 1 == count ? 0 : index + 1;
}

static void start_stream(wt_haetae_run *run, wt_haetae_hyperball *ball) {
    wt_haetae_stream *stream = &ball->streams[ball->started % WT_HAETAE_STREAMS];
    const size_t want = (size_t)WT_HAETAE_N + (ball->next_poly < DROPPED_SAMPLES ? 1U : 0U);
    stream->fan = wt_haetae_secret_fan(ball->seed, ball->started++, 1,
                                       (wt_sink){stream, want, take_block}, 0);
    stream->kernels = ball->kernels;
    stream->output = &ball->outputs[ball->next_output];
    stream->squares = (wt_haetae_squares){0};
    stream->has_signs = false;
    wt_lanes_add_fan(&run->lanes, &stream->fan);
    ball->next_poly = next_of(ball->next_poly, polys_of(run));
    ball->next_output = next_of(ball->next_output, polys_of(run) + WT_HAETAE_STREAMS);
}

void wt_haetae_hyperball_begin(wt_haetae_run *run, wt_haetae_hyperball *ball) {
    ball->kernels = wt_haetae_signing_current();
    ball->used = 0;
    ball->started = 0;
    ball->next_poly = 0;
    ball->next_output = 0;
    for (size_t i = 0; i < WT_HAETAE_STREAMS; i++) {
        start_stream(run, ball);
    }
}

bool wt_haetae_hyperball_draw(wt_haetae_run *run, wt_haetae_hyperball *ball, wt_haetae_poly *y) {
    const wt_haetae_params *params = run->params;
    const unsigned polys = polys_of(run);
    const wt_haetae_gaussians *outputs[WT_HAETAE_MAX_POLYS];
    wt_haetae_squares squares = {0};
    for (size_t i = 0; i < polys; i++) {
        const wt_haetae_stream *stream = &ball->streams[ball->used++ % WT_HAETAE_STREAMS];
        wt_lanes_wait_fan(&run->lanes, &stream->fan);
        outputs[i] = stream->output;
        squares.low += stream->squares.low;
        squares.high += stream->squares.high;
        start_stream(run, ball);
    }
    const wt_haetae_fixed factor =
        wt_haetae_scale_factor(squares.low, squares.high, params->radius, &params->tangent);
    uint64_t norm = 0;
    for (size_t i = 0; i < polys; i++) {
        norm += ball->kernels->scale(&y[i], outputs[i], factor);
    }
    /* The key has no part in this, and a mask that fails is dropped. */
    return wt_reveal(wt_haetae_exceeds(norm, params->mask_bound)) == 0;
}

uint8_t wt_haetae_hyperball_coins(const wt_haetae_hyperball *ball) {
    const wt_haetae_stream *next = &ball->streams[ball->used % WT_HAETAE_STREAMS];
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

void wt_haetae_hyperball_wipe(const wt_haetae_run *run, wt_haetae_hyperball *ball) {
    wt_wipe(ball, offsetof(wt_haetae_hyperball, outputs) +
                      (polys_of(run) + WT_HAETAE_STREAMS) * sizeof ball->outputs[0]);
}
