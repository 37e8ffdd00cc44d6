/* The two samples of a leaf (Algorithm 11, lines 3 and 4), from the queue of trials.
 *
 * Timing shows which trials were accepted. That reveals nothing: the factor ccs makes the chance of
 * acceptance the same for every center and every leaf (section 3.9.3). */
#ifndef WT_SCHEMES_FALCON_KERNELS_LEAF_H
#define WT_SCHEMES_FALCON_KERNELS_LEAF_H

#include "base/secret.h"
#include "schemes/falcon/kernels/trials.h"

/* One complex value. At a leaf, its parts are two coefficients. */
typedef struct pair {
    real re;
    real im;
} pair;

/* Algorithm 15 for the center r in [0, 1]. Returns r - z. */
static real sample_one(wt_falcon_sampler *sampler, real r, real width, real offset) {
    for (;;) {
        if (sampler->next > WT_FALCON_BATCH) {
            refill_trials(sampler);
        }
        const size_t trial = sampler->next++;
        const real distance = real_sub(r, real_load(sampler->candidates + trial));
        const real reach = real_mul(real_add(real_load(sampler->limits + trial), offset), width);
        if (wt_reveal(real_less(real_mul(distance, distance), reach))) {
            return distance;
        }
    }
}

static WT_NOINLINE pair sample_in_turn(wt_falcon_sampler *sampler, pair center, const double *width,
                                       const double *offset) {
    if (sampler->substitute != NULL) {
        double parts[2];
        real_store(parts, center.re);
        real_store(parts + 1, center.im);
        sampler->substitute(sampler->substitute_state, parts, width);
        return (pair){real_load(parts), real_load(parts + 1)};
    }
    const real re =
        sample_one(sampler, real_fraction(center.re), real_load(width), real_load(offset));
    return (pair){
        re, sample_one(sampler, real_fraction(center.im), real_load(width), real_load(offset))};
}

/* Bit i says whether the center r accepts trial i of the window. */
WT_INLINE uint32_t verdicts(real r, const double *candidates, const quad reach[2]) {
    const quad low = quad_sub(quad_splat(r), quad_load(candidates));
    const quad high = quad_sub(quad_splat(r), quad_load(candidates + 4));
    return quad_less(quad_mul(low, low), reach[0]) | quad_less(quad_mul(high, high), reach[1]) << 4;
}

/* Returns center - z. Both centers judge a window of trials at once, which gives what
 * sample_in_turn() would, without a branch to mispredict, at all but one leaf in 80. */
WT_INLINE pair sample_pair(wt_falcon_sampler *sampler, pair center, const double *width,
                           const double *offset) {
    if (REAL_IS_EMULATED || sampler->substitute != NULL) {
        return sample_in_turn(sampler, center, width, offset);
    }
    if (sampler->next > WT_FALCON_BATCH) {
        refill_trials(sampler);
    }
    const double *candidates = sampler->candidates + sampler->next;
    const double *limits = sampler->limits + sampler->next;
    const pair r = {real_fraction(center.re), real_fraction(center.im)};
    quad reach[2];
    WT_UNROLL
    for (size_t i = 0; i < 2; i++) {
        reach[i] = quad_mul(quad_add(quad_load(limits + 4 * i), quad_splat(real_load(offset))),
                            quad_splat(real_load(width)));
    }
    const uint32_t for_re = verdicts(r.re, candidates, reach);
    const uint32_t for_im = verdicts(r.im, candidates, reach) & ~(for_re ^ (for_re - 1));
    /* Only the first acceptance of each is revealed: later trials serve other centers. */
    const uint32_t second = wt_reveal((uint32_t)__builtin_ctz(for_im | 1U << WT_FALCON_WINDOW));
    if (second == WT_FALCON_WINDOW) {
        return sample_in_turn(sampler, center, width, offset);
    }
    const uint32_t first = wt_reveal((uint32_t)__builtin_ctz(for_re));
    sampler->next += second + 1;
    return (pair){real_sub(r.re, real_load(candidates + first)),
                  real_sub(r.im, real_load(candidates + second))};
}

static void sample_leaf(wt_falcon_sampler *sampler, double parts[2], const double *width,
                        const double *offset) {
    const pair center = {real_load(parts), real_load(parts + 1)};
    const pair distance = sample_pair(sampler, center, width, offset);
    real_store(parts, distance.re);
    real_store(parts + 1, distance.im);
}

#endif
