/* Fast Fourier sampling (Algorithm 11), and one attempt at a signature.
 *
 * A node of m values takes its target t divided by m, so that splitting needs no halving, and
 * leaves the error e = t - z in its place. With w = root * e1, the even half's target moves by
 * slope * w, and w is also what merging adds and subtracts. */
#ifndef WT_SCHEMES_FALCON_KERNELS_WALK_H
#define WT_SCHEMES_FALCON_KERNELS_WALK_H

#include "schemes/falcon/kernels/tree.h"

#define OVER_Q 0x1.554e39097a782p-14
#define ROOT_HALF 0x1.6a09e667f3bcdp-1

/* A pass over one of the root's two subtrees. */
typedef struct walk {
    wt_falcon_sampler *sampler;
    size_t stride;    /* n/8 */
    size_t odd_child; /* 1, or 0 in the mirrored subtree */
    real sign;        /* of the slopes */
    const double *widths;
    const double *offsets;
    const double *mirror_widths; /* each is 2 sigma^2 / q^2 times the leaf's Gram-Schmidt square */
    real norm;                   /* |s|^2 so far, times the same factor */
} walk;

WT_INLINE pair pair_add(pair a, pair b) {
    return (pair){real_add(a.re, b.re), real_add(a.im, b.im)};
}

WT_INLINE pair pair_sub(pair a, pair b) {
    return (pair){real_sub(a.re, b.re), real_sub(a.im, b.im)};
}

WT_INLINE pair pair_scale(pair a, real factor) {
    return (pair){real_mul(a.re, factor), real_mul(a.im, factor)};
}

WT_INLINE pair pair_mul(pair a, real re, real im) {
    return (pair){real_sub(real_mul(a.re, re), real_mul(a.im, im)),
                  real_add(real_mul(a.im, re), real_mul(a.re, im))};
}

WT_INLINE pair pair_mul_conjugate(pair a, real re, real im) {
    return (pair){real_add(real_mul(a.re, re), real_mul(a.im, im)),
                  real_sub(real_mul(a.im, re), real_mul(a.re, im))};
}

/* The errors at the leaves are the coordinates of s in the Gram-Schmidt basis. */
WT_INLINE pair walk_leaf(walk *w, pair t, size_t leaf) {
    const pair e = sample_pair(w->sampler, t, w->widths + leaf, w->offsets + leaf);
    const real square = real_add(real_mul(e.re, e.re), real_mul(e.im, e.im));
    w->norm = real_add(w->norm, real_mul(square, real_load(w->mirror_widths + leaf)));
    return e;
}

/* The root is (1 + i) sqrt(1/2). */
WT_INLINE void walk_two(walk *w, pair t[2], const double *slopes, size_t subtree, size_t child) {
    const size_t leaves = 2 * child * w->stride + subtree;
    const real slope = real_mul(real_load(slopes + child * w->stride + subtree), w->sign);
    const pair even = pair_add(t[0], t[1]);
    const pair h = pair_sub(t[0], t[1]);
    const pair odd =
        pair_scale((pair){real_add(h.im, h.re), real_sub(h.im, h.re)}, REAL(ROOT_HALF));

    const pair e1 = walk_leaf(w, odd, leaves + w->odd_child * w->stride);
    const pair long_turned = {real_sub(e1.re, e1.im), real_add(e1.re, e1.im)};
    const pair shift = pair_scale(long_turned, real_mul(slope, REAL(ROOT_HALF)));
    const pair turned = pair_scale(long_turned, REAL(ROOT_HALF));

    const pair e0 = walk_leaf(w, pair_add(even, shift), leaves + (w->odd_child ^ 1) * w->stride);
    t[0] = pair_add(e0, pair_sub(turned, shift));
    t[1] = pair_sub(e0, pair_add(turned, shift));
}

/* Values of the last two levels stay in registers. */
static WT_NOINLINE void walk_four(walk *w, double *t, const double *slopes, size_t subtree) {
    pair half[2];
    pair even[2];
    pair above[2];
    pair below[2];
    WT_UNROLL
    for (size_t j = 0; j < 2; j++) {
        const pair low = {real_load(t + j), real_load(t + 4 + j)};
        const pair high = {real_load(t + 2 + j), real_load(t + 6 + j)};
        even[j] = pair_add(low, high);
        half[j] = pair_mul_conjugate(pair_sub(low, high), real_load(wt_falcon_cosines + 2 + j),
                                     real_load(wt_falcon_sines + 2 + j));
    }
    walk_two(w, half, slopes + 2 * w->stride, subtree, w->odd_child);
    WT_UNROLL
    for (size_t j = 0; j < 2; j++) {
        const real slope = real_mul(real_load(slopes + j * w->stride + subtree), w->sign);
        const pair turned = pair_mul(half[j], real_load(wt_falcon_cosines + 2 + j),
                                     real_load(wt_falcon_sines + 2 + j));
        half[j] = pair_add(even[j], pair_scale(turned, real_mul(slope, REAL(0.5))));
        above[j] = pair_scale(turned, real_sub(REAL(1), slope));
        below[j] = pair_scale(turned, real_add(REAL(1), slope));
    }
    walk_two(w, half, slopes + 2 * w->stride, subtree, w->odd_child ^ 1);
    const pair e[4] = {pair_add(half[0], above[0]), pair_add(half[1], above[1]),
                       pair_sub(half[0], below[0]), pair_sub(half[1], below[1])};
    quad_store(t, quad_of((const real[4]){e[0].re, e[1].re, e[2].re, e[3].re}));
    quad_store(t + 4, quad_of((const real[4]){e[0].im, e[1].im, e[2].im, e[3].im}));
}

static void walk_node(walk *w, double *t, const double *level, size_t node, unsigned logm);

/* `level` holds the slopes of the nodes of 2^logm values. */
WT_INLINE void walk_halves(walk *w, double *t, const double *level, size_t node, unsigned logm) {
    const size_t half = (size_t)1 << (logm - 1);
    const double *slopes = level + node * half;
    const double *next_level = level + 2 * w->stride;
    double *odd = t + 2 * half;
    for (size_t j = 0; j < half; j += 4) {
        cquad low = cquad_load(t, j);
        cquad high = cquad_load(odd, j);
        split(&low, &high, cquad_roots(2 * half, j));
        cquad_store(odd, j, high);
        cquad_store(t, j, low);
    }
    if (half == 4) {
        walk_four(w, odd, next_level, 2 * node + w->odd_child);
    } else {
        walk_node(w, odd, next_level, 2 * node + w->odd_child, logm - 1);
    }

    const quad scale = quad_splat(real_mul(w->sign, real_half_power(logm - 1)));
    for (size_t j = 0; j < half; j += 4) {
        const cquad turned = cquad_mul(cquad_load(odd, j), cquad_roots(2 * half, j));
        const cquad shift = cquad_scale(turned, quad_mul(quad_load(slopes + j), scale));
        cquad_store(t, j, cquad_add(cquad_load(t, j), shift));
        cquad_store(odd, j, turned);
    }
    if (half == 4) {
        walk_four(w, t, next_level, 2 * node + (w->odd_child ^ 1));
    } else {
        walk_node(w, t, next_level, 2 * node + (w->odd_child ^ 1), logm - 1);
    }

    for (size_t j = 0; j < half; j += 4) {
        const quad slope = quad_mul(quad_load(slopes + j), quad_splat(w->sign));
        const cquad turned = cquad_load(odd, j);
        const cquad e0 = cquad_load(t, j);
        cquad_store(t, j, cquad_add(e0, cquad_scale(turned, quad_sub(QUAD(1), slope))));
        cquad_store(odd, j, cquad_sub(e0, cquad_scale(turned, quad_add(QUAD(1), slope))));
    }
}

/* Half of these nodes have eight values, and their copy has no loops. It recurses at most 7 deep.
 */
static void walk_node(walk *w, double *t, const double *level, size_t node, unsigned logm) {
    if (logm == 3 && !WT_FOR_SIZE) {
        walk_halves(w, t, level, node, 3);
    } else {
        walk_halves(w, t, level, node, logm);
    }
}

/* Returns the subtree's share of |s|^2, times 2 sigma^2 / q^2. */
static real walk_subtree(double *t, wt_falcon_sampler *sampler, unsigned logn,
                         const double *expanded, bool mirrored) {
    const size_t n = (size_t)1 << logn;
    const size_t own = mirrored ? n / 2 : 0;
    walk w = {.sampler = sampler,
              .stride = n / 8,
              .odd_child = mirrored ? 0 : 1,
              .sign = mirrored ? REAL(-1) : REAL(1),
              .widths = expanded + WT_FALCON_AT_WIDTHS * n + own,
              .offsets = expanded + WT_FALCON_AT_OFFSETS * n + own,
              .mirror_widths = expanded + WT_FALCON_AT_WIDTHS * n + (n / 2 - own),
              .norm = REAL(0)};
    walk_node(&w, t, expanded + WT_FALCON_AT_SLOPES * n, 0, logn - 1);
    return w.norm;
}

/* Algorithm 10, line 3: t = (-cF / q, cf / q), end to end. Moving t by integers moves z with it and
 * leaves t - z, so the products are taken modulo q. They are then exact, and t is below 1/2, which
 * keeps six more bits of every center. */
static WT_NOINLINE void make_target(double *t, unsigned logn, const double *expanded,
                                    const uint16_t *point) {
    const wt_falcon_poly_kernels *modulo_q = wt_falcon_poly_current();
    const int16_t *modular = (const void *)(expanded + WT_FALCON_SLOPES_END(logn));
    const real scale = real_mul(REAL(OVER_Q), real_half_power(logn - 1));
    wt_falcon_poly c_hat;
    wt_falcon_poly product;
    wt_copy(c_hat.c, point, sizeof *point << logn);
    modulo_q->ntt(c_hat.c, logn);
    for (size_t i = 0; i < 2; i++) {
        modulo_q->multiply(product.c, c_hat.c, modular + (i << logn), logn);
        modulo_q->inverse_ntt(product.c, logn);
        center_residues(product.c, logn);
        transform_scaled(t + (i << logn), product.c, scale, logn);
    }
}

/* Algorithm 10, lines 3 and 6 to 9. Since fG - gF = q, the dual g* / d stands in for F and G:
 * s2 = q e1 dual - e0 f for the error e0 of the moved target. */
static bool attempt(int16_t *s2, double *work, wt_falcon_sampler *sampler, unsigned logn,
                    const double *expanded, const uint16_t *point, uint32_t bound) {
    const size_t n = (size_t)1 << logn;
    const double *f = expanded + WT_FALCON_AT_F * n;
    const double *dual = expanded + WT_FALCON_AT_DUAL * n;
    const double *root = expanded + WT_FALCON_AT_ROOT * n;
    const quad over_m = quad_splat(real_half_power(logn - 1));
    double *t0 = work;
    double *t1 = work + n;

    make_target(work, logn, expanded, point);
    real norm = walk_subtree(t1, sampler, logn, expanded, true);
    for (size_t j = 0; j < n / 2; j += 4) {
        const cquad shift = cquad_mul(cquad_load(t1, j), cquad_load(root, j));
        cquad_store(t0, j, cquad_add(cquad_load(t0, j), cquad_scale(shift, over_m)));
    }
    norm = real_add(norm, walk_subtree(t0, sampler, logn, expanded, false));

    /* |s|^2 is an integer, and is known here to much better than 1/2. Whether it is too large does
     * not depend on the key, since s has the same distribution for all. */
    const real limit = real_add(real_from_int((int32_t)bound), REAL(0.5));
    const real scaled_limit = real_mul(limit, real_load(&deviations[logn - 9].over_q_squared));
    if (!wt_reveal(real_less(norm, scaled_limit))) {
        return false;
    }
    for (size_t j = 0; j < n / 2; j += 4) {
        const cquad along_dual = cquad_mul(cquad_load(t1, j), cquad_load(dual, j));
        const cquad value = cquad_sub(cquad_scale(along_dual, QUAD(WT_FALCON_Q)),
                                      cquad_mul(cquad_load(t0, j), cquad_load(f, j)));
        cquad_store(t0, j, cquad_scale(value, over_m));
    }
    transform_back(s2, t0, logn);
    return true;
}

/* The initialiser of a wt_falcon_signing, for a file that has included its `real` and `quad`. */
#define SIGNING_ENTRIES                                                                            \
    { expand, attempt, make_trials, sample_leaf }

#endif
