/* Masks that are uniform in a hyperball: Gaussian samples, scaled to a fixed length with two more
 * samples that are then dropped.
 *
 * Each polynomial has a SHAKE256 stream of its own, numbered on from one mask to the next. The
 * streams are started ahead of need, so that Keccak's lanes stay full across attempts. */
#ifndef WT_SCHEMES_HAETAE_HYPERBALL_H
#define WT_SCHEMES_HAETAE_HYPERBALL_H

#include "schemes/haetae/matrix.h"
#include "schemes/haetae/signing.h"

enum { WT_HAETAE_STREAMS = WT_KECCAK_MAX_LANES };

typedef struct wt_haetae_stream {
    wt_fan fan;
    const wt_haetae_signing_kernels *kernels;
    wt_haetae_gaussians *output;
    wt_haetae_squares squares;
    bool has_signs;
    size_t pending_len;
    uint8_t pending[WT_HAETAE_CANDIDATES * WT_HAETAE_CANDIDATE + WT_SHAKE256_RATE];
} wt_haetae_stream;

typedef struct wt_haetae_hyperball {
    const wt_haetae_signing_kernels *kernels;
    uint8_t seed[WT_HAETAE_HASH]; /* the caller's to fill in */
    unsigned used;                /* streams; so also the number of the next mask's first */
    unsigned started;
    unsigned next_poly;   /* of its mask, for the next stream to start */
    unsigned next_output; /* likewise */
    wt_haetae_stream streams[WT_HAETAE_STREAMS];
    wt_haetae_gaussians outputs[WT_HAETAE_MAX_POLYS + WT_HAETAE_STREAMS]; /* a ring */
} wt_haetae_hyperball;

void wt_haetae_hyperball_begin(wt_haetae_run *run, wt_haetae_hyperball *ball);

/* The next l + k polynomials. False in the rare case that rounding took them out of the ball. */
bool wt_haetae_hyperball_draw(wt_haetae_run *run, wt_haetae_hyperball *ball, wt_haetae_poly *y);

/* The random byte that goes with the last mask: the first of the next stream. */
uint8_t wt_haetae_hyperball_coins(const wt_haetae_hyperball *ball);

/* After the lanes have ended. */
void wt_haetae_hyperball_wipe(const wt_haetae_run *run, wt_haetae_hyperball *ball);

/* 1 if a squared norm in fixed point exceeds the whole number `bound`, and 0 if not. */
WT_INLINE uint32_t wt_haetae_exceeds(uint64_t norm, uint32_t bound) {
    return (uint32_t)((((uint64_t)bound << 2 * WT_HAETAE_FRACTION) - norm) >> 63);
}

#endif
