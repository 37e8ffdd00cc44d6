/* ExpandYbb: masks that are uniform in a hyperball: Gaussian samples, scaled to a fixed length with
 * two more samples that are then dropped.
 *
 * Each polynomial has a SHAKE256 stream of its own, numbered on from one mask to the next. The
 * streams are started ahead of need, so that Keccak's lanes stay full across attempts. */
#ifndef WT_SCHEMES_HAETAE_HYPERBALL_H
#define WT_SCHEMES_HAETAE_HYPERBALL_H

#include "schemes/haetae/haetae.h"

typedef struct wt_haetae_stream {
    wt_fan fan;
    const wt_haetae_signing_kernels *kernels;
    wt_haetae_gaussians *output;
    wt_haetae_squares squares;
    bool has_signs;
    size_t pending_len;
    uint8_t pending[WT_HAETAE_CANDIDATES * WT_HAETAE_CANDIDATE];
} wt_haetae_stream;

/* How far streams run ahead. A stream's samples take twice the room of the polynomial that they
 * give, and decide how much memory signing needs. */
typedef struct wt_haetae_lead {
    unsigned streams; /* under way; a power of two */
    unsigned outputs; /* of those, and of the finished streams of the next mask */
} wt_haetae_lead;

/* What a stack has room for: one mask and three more streams in the largest set. */
enum { WT_HAETAE_STACK_STREAMS = 8, WT_HAETAE_STACK_OUTPUTS = WT_HAETAE_MAX_POLYS + 3 };

#define WT_HAETAE_ROOM(streams, outputs)                                                           \
    ((outputs) * sizeof(wt_haetae_gaussians) + (streams) * sizeof(wt_haetae_stream))

/* The lead that keeps the lanes full. */
WT_INLINE wt_haetae_lead wt_haetae_full_lead(const wt_haetae_run *run) {
    const unsigned streams = wt_lanes_demand(&run->lanes);
    return (wt_haetae_lead){streams, streams + run->params->l + run->params->k - 1};
}

typedef struct wt_haetae_hyperball {
    /* The next mask's streams come first. Once it is drawn, their place holds y, and as many more
     * polynomials for the caller's use. */
    wt_haetae_gaussians *outputs;
    wt_haetae_poly *y;
    wt_haetae_stream *streams;
    wt_haetae_lead lead;
    const wt_haetae_signing_kernels *kernels;
    uint8_t seed[WT_HAETAE_HASH]; /* the caller's to fill in */
    unsigned first;               /* the number of the stream that has the first output */
    unsigned used;                /* streams that have been waited for */
    unsigned started;
    unsigned next_poly; /* of its mask, for the next stream to start */
} wt_haetae_hyperball;

/* `room` has WT_HAETAE_ROOM() bytes for that lead. The caller wipes it, and the ball. */
void wt_haetae_hyperball_begin(wt_haetae_run *run, wt_haetae_hyperball *ball, void *room,
                               wt_haetae_lead lead);

/* The next l + k polynomials, in ball->y. False in the rare case that rounding took them out of the
 * ball. */
bool wt_haetae_hyperball_draw(wt_haetae_run *run, wt_haetae_hyperball *ball);

/* The byte with b and b' that goes with the last mask: the first of the next stream. */
uint8_t wt_haetae_hyperball_coins(const wt_haetae_hyperball *ball);

/* radius / (2^13 * sqrt(x)), where x = (low + high * 2^36) / 2^76 is below 3d. */
wt_haetae_fixed wt_haetae_scale_factor(uint64_t low, uint64_t high, uint32_t radius,
                                       const wt_haetae_tangent *start);

/* 1 if a squared norm in fixed point exceeds the whole number `bound`, and 0 if not. */
WT_INLINE uint32_t wt_haetae_exceeds(uint64_t norm, uint32_t bound) {
    return (uint32_t)((((uint64_t)bound << 2 * WT_HAETAE_FRACTION) - norm) >> 63);
}

#endif
