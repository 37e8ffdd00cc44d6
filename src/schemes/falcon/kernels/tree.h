/* The expanded key and its LDL tree (Algorithms 4, 8 and 9).
 *
 * Below the root, a node factors the Gram matrix of one self-adjoint polynomial. If that has the
 * real values a and b at the roots w and -w, then L10 = w (a - b) / (a + b), and the diagonal is
 * their arithmetic mean and their harmonic mean. So a node keeps only the real "slopes"
 * (a - b) / (a + b).
 *
 * The root's diagonal is d = ff* + gg* and q^2 / d. Inverting a and b negates the slope and swaps
 * the means, so the right subtree is the left one mirrored, and only the left one is built.
 *
 * A level's slopes are in the order of the nodes. In the last two levels and the leaves, n/8
 * subtrees lie side by side instead: entry k of subtree s is at k n/8 + s. */
#ifndef WT_SCHEMES_FALCON_KERNELS_TREE_H
#define WT_SCHEMES_FALCON_KERNELS_TREE_H

#include "base/secret.h"
#include "schemes/falcon/kernels/fft.h"
#include "schemes/falcon/kernels/sampler_z.h"

/* B = 1.17^2 q bounds the squared Gram-Schmidt norm. */
#define LONGEST 0x1.06d9a5fd8adacp+14
#define OVER_LONGEST 0x1.f2a81b8746555p-15 /* 1 / B */
#define SHORTEST 0x1.188a3f8be73d6p+13     /* q^2 / B */
#define LN_Q_OVER_LONGEST (-0x1.418b2e73e5309p-2)

/* With sigma = sigma_min sqrt(B), from equation 2.13 for n = 512 and 1024. */
typedef struct deviation {
    double twice_variance; /* 2 sigma^2 */
    double over_q_squared; /* 2 sigma^2 / q^2 */
} deviation;

static const deviation deviations[2] = {{0x1.ad32814e4d0a1p+15, 0x1.7d72551ec8456p-12},
                                        {0x1.bb0ad80ec2c13p+15, 0x1.89c057ddb59dfp-12}};

/* The only division of secrets. No value of a polynomial of bytes is above 2^17, so once
 * fG - gF = q is known, d and all its means are between 2^-8 and 2^35. */
static WT_NOINLINE void invert_normal(double *inverses, const double *values, size_t count) {
    for (size_t j = 0; j < count; j += 4) {
        quad_store(inverses + j, quad_invert(quad_load(values + j)));
    }
}

/* Replaces each node of 2 * half values by its two children. */
static void factor_level(double *slopes, double *d, size_t m, size_t half) {
    for (size_t k = 0; k < m / 2; k += 4) {
        const double *low = d + k + (k & (0 - half));
        quad_store(slopes + k, quad_add(quad_load(low), quad_load(low + half)));
    }
    invert_normal(slopes, slopes, m / 2);
    for (size_t k = 0; k < m / 2; k += 4) {
        double *low = d + k + (k & (0 - half));
        const quad a = quad_load(low);
        const quad b = quad_load(low + half);
        const quad inverse = quad_load(slopes + k);
        quad_store(slopes + k, quad_mul(quad_sub(a, b), inverse));
        quad_store(low, quad_mul(quad_add(a, b), QUAD(0.5)));
        quad_store(low + half, quad_mul(quad_mul(quad_add(a, a), b), inverse));
    }
}

/* Uses up d. Says whether every leaf, which is a squared Gram-Schmidt norm, is at most B in both
 * subtrees (Algorithm 5, line 10). Then each is at least q^2 / B too, so sigma' is between
 * sigma_min and 1.17^2 sigma_min, which is below sigma_max. */
static bool grow_tree(double *leaves, double *slopes, double *d, size_t m) {
    for (size_t half = m / 2; half >= 4; half /= 2, slopes += m / 2) {
        factor_level(slopes, d, m, half);
    }
    for (size_t s = 0; s < m / 4; s += 4) {
        quad rows[4] = {quad_load(d + 4 * s), quad_load(d + 4 * s + 4), quad_load(d + 4 * s + 8),
                        quad_load(d + 4 * s + 12)};
        quad_transpose(rows);
        WT_UNROLL
        for (size_t k = 0; k < 4; k++) {
            quad_store(leaves + k * m / 4 + s, rows[k]);
        }
    }
    factor_level(slopes, leaves, m, m / 2);
    factor_level(slopes + m / 2, leaves, m, m / 4);

    uint32_t outside = 0;
    for (size_t j = 0; j < m; j += 4) {
        const quad leaf = quad_load(leaves + j);
        outside |= quad_less(QUAD(LONGEST), leaf) | quad_less(leaf, QUAD(SHORTEST));
    }
    /* Zero for every key that is used. */
    return wt_reveal(outside) == 0;
}

/* Whether fG - gF = q. The values of any other integer polynomial differ from q by at least 1 in
 * the mean square, and rounding errors are below 2^-10. */
static bool solves_ntru(const double *f, const double *g, const double *big_f, const double *big_g,
                        size_t m) {
    uint32_t wrong = 0;
    for (size_t j = 0; j < m; j += 4) {
        cquad error = cquad_sub(cquad_mul(cquad_load(f, j), cquad_load(big_g, j)),
                                cquad_mul(cquad_load(g, j), cquad_load(big_f, j)));
        error.re = quad_sub(error.re, QUAD(WT_FALCON_Q));
        wrong |= quad_less(QUAD(0.25), cquad_norm(error));
    }
    /* Zero for every key that is used. */
    return wt_reveal(wrong) == 0;
}

/* The left subtree's leaves arrive in the place of the right one's widths. A leaf D has
 * sigma'^2 = sigma^2 / D and ccs^2 = D / B; its mirror image has q^2 / D in place of D. */
static void weigh_leaves(double *widths, double *offsets, unsigned logn) {
    const size_t m = (size_t)1 << (logn - 1);
    const quad left = quad_splat(real_load(&deviations[logn - 9].twice_variance));
    const quad right = quad_splat(real_load(&deviations[logn - 9].over_q_squared));
    invert_normal(widths, widths + m, m);
    for (size_t j = 0; j < m; j += 4) {
        const quad leaf = quad_load(widths + m + j);
        const quad offset = quad_mul(quad_logarithm(quad_mul(leaf, QUAD(OVER_LONGEST))), QUAD(0.5));
        quad_store(widths + j, quad_mul(quad_load(widths + j), left));
        quad_store(widths + m + j, quad_mul(leaf, right));
        quad_store(offsets + j, offset);
        quad_store(offsets + m + j, quad_sub(QUAD(LN_Q_OVER_LONGEST), offset));
    }
}

/* Back ends give congruent values, of at most 3q / 2. This makes them equal, and at most q / 2. */
static void center_residues(int16_t *a, unsigned logn) {
    wt_classify(a, sizeof *a << logn);
    for (size_t i = 0; i < (size_t)1 << logn; i++) {
        a[i] =
            (int16_t)(wt_falcon_least_residue((int16_t)(a[i] + WT_FALCON_Q / 2)) - WT_FALCON_Q / 2);
    }
}

static void transform_modulo_q(int16_t *a_hat, int sign, const int8_t *a, unsigned logn) {
    for (size_t i = 0; i < (size_t)1 << logn; i++) {
        a_hat[i] = (int16_t)(sign * a[i]);
    }
    wt_falcon_poly_current()->ntt(a_hat, logn);
    center_residues(a_hat, logn);
}

static wt_falcon_flaw expand(double *expanded, const wt_falcon_basis *basis) {
    const unsigned logn = basis->logn;
    const size_t n = (size_t)1 << logn;
    double *f = expanded + WT_FALCON_AT_F * n;
    double *dual = expanded + WT_FALCON_AT_DUAL * n;
    double *root = expanded + WT_FALCON_AT_ROOT * n;
    double *widths = expanded + WT_FALCON_AT_WIDTHS * n;
    double *offsets = expanded + WT_FALCON_AT_OFFSETS * n;
    double *slopes = expanded + WT_FALCON_AT_SLOPES * n;
    /* Until they are written, those places hold these. */
    double *g = dual;
    double *big_f = root;
    double *big_g = widths;
    double *d = offsets;
    double *over_d = offsets + n / 2;

    transform_small(f, basis->f, logn);
    transform_small(g, basis->g, logn);
    transform_small(big_f, basis->big_f, logn);
    transform_small(big_g, basis->big_g, logn);
    if (!solves_ntru(f, g, big_f, big_g, n / 2)) {
        return WT_FALCON_NOT_NTRU;
    }
    for (size_t j = 0; j < n / 2; j += 4) {
        quad_store(d + j, quad_add(cquad_norm(cquad_load(f, j)), cquad_norm(cquad_load(g, j))));
    }
    invert_normal(over_d, d, n / 2);
    for (size_t j = 0; j < n / 2; j += 4) {
        const quad scale = quad_load(over_d + j);
        const cquad g_j = cquad_load(g, j);
        const cquad product = cquad_add(cquad_mul_conjugate(cquad_load(big_f, j), cquad_load(f, j)),
                                        cquad_mul_conjugate(cquad_load(big_g, j), g_j));
        cquad_store(root, j, cquad_scale(product, scale));
        cquad_store(dual, j, cquad_scale((cquad){g_j.re, quad_sub(QUAD(0), g_j.im)}, scale));
    }
    if (!grow_tree(widths + n / 2, slopes, d, n / 2)) {
        return WT_FALCON_TOO_LONG;
    }
    weigh_leaves(widths, offsets, logn);
    int16_t *modular = (void *)(expanded + WT_FALCON_SLOPES_END(logn));
    transform_modulo_q(modular, -1, basis->big_f, logn);
    transform_modulo_q(modular + n, 1, basis->f, logn);
    return WT_FALCON_SOUND;
}

#endif
