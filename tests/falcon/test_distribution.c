/* Signatures must be a spherical Gaussian, in the public coordinates and in the secret basis. A
 * skewed one still verifies, and gives the key away. Each statistic is scaled to a standard normal,
 * and each planted bias must push its own statistic past the same threshold. */
#include "fourier_model.h"
#include "samplerz.h"

#include <stdlib.h>

#define THRESHOLD 4.5

enum { PLANTED_SIGNATURES = 300 };
static size_t shipped_signatures = INSTRUMENTED ? 200 : 2000;

typedef enum statistic {
    MEAN,
    VARIANCE,
    TAILS,
    EACH_MEAN,
    EACH_VARIANCE,
    VARIANCE_BY_LEAF, /* does it grow with the Gram-Schmidt norm? */
    WITHIN_LEAVES,    /* correlation of a leaf's two samples */
    BETWEEN_LEAVES,   /* correlations of the samples of sibling leaves, pair by pair */
    STATISTICS
} statistic;

typedef struct tally {
    size_t signatures;
    double sums[2 * MAX_N];
    double squares[2 * MAX_N]; /* of x^2 - 1 */
    double cousins[2 * MAX_N];
    double tails;
    double siblings;
} tally;

static void count(tally *t, const double *values, size_t dimension, double sigma) {
    t->signatures++;
    for (size_t i = 0; i < dimension; i++) {
        const double x = values[i] / sigma;
        t->sums[i] += x;
        t->squares[i] += x * x - 1;
        t->tails += x * x * x * x - 6 * x * x + 3;
        t->siblings += i % 2 == 0 ? x * values[i + 1] / sigma : 0;
        t->cousins[i] += i % 4 < 2 ? x * values[i + 2] / sigma : 0;
    }
}

/* For a sum of the squares of `terms` standard normals. */
static double chi_square_score(double sum, double terms) {
    return (sum - terms) / sqrt(2 * terms);
}

static void score(double scores[STATISTICS], const tally *t, const double *leaves,
                  size_t dimension) {
    const double each = (double)t->signatures;
    const double all = each * (double)dimension;
    double sums[STATISTICS] = {0};
    double weights = 0;
    for (size_t i = 0; i < dimension; i++) {
        /* The mean of these is zero, as the leaves' product is the determinant. */
        const double weight = log(leaves[i] / Q);
        weights += weight * weight;
        sums[MEAN] += t->sums[i];
        sums[VARIANCE] += t->squares[i];
        sums[EACH_MEAN] += t->sums[i] * t->sums[i] / each;
        sums[EACH_VARIANCE] += t->squares[i] * t->squares[i] / (2 * each);
        sums[VARIANCE_BY_LEAF] += weight * t->squares[i];
        sums[BETWEEN_LEAVES] += t->cousins[i] * t->cousins[i] / each;
    }
    scores[MEAN] = sums[MEAN] / sqrt(all);
    scores[VARIANCE] = sums[VARIANCE] / sqrt(2 * all);
    scores[TAILS] = t->tails / sqrt(24 * all);
    scores[EACH_MEAN] = chi_square_score(sums[EACH_MEAN], (double)dimension);
    scores[EACH_VARIANCE] = chi_square_score(sums[EACH_VARIANCE], (double)dimension);
    scores[VARIANCE_BY_LEAF] = sums[VARIANCE_BY_LEAF] / sqrt(2 * each * weights);
    scores[WITHIN_LEAVES] = t->siblings / sqrt(all / 2);
    scores[BETWEEN_LEAVES] = chi_square_score(sums[BETWEEN_LEAVES], (double)dimension / 2);
}

typedef struct verdict {
    double plain[STATISTICS];
    double secret[STATISTICS];
} verdict;

static model_key key;

/* A planted sampler's state. */
typedef struct plant {
    shipped_bits bits;
    double sigma_min;
    size_t leaves_seen;
} plant;

static verdict measure(size_t signatures, wt_falcon_substitute *planted) {
    static tally tallies[2];
    static double leaves[2 * MAX_N];
    const unsigned logn = key.basis.logn;
    const double sigma = sigma_of(logn);
    uint64_t seed = logn;
    memset(tallies, 0, sizeof tallies);
    for (size_t i = 0; i < signatures; i++) {
        uint8_t sampler_seed[48];
        uint16_t point[MAX_N];
        int16_t s2[MAX_N];
        double s[2 * MAX_N];
        double lengths[2 * MAX_N];
        wt_falcon_sampler sampler;
        plant state = {.sigma_min = sigma_min_of(logn)};
        random_point(point, &seed);
        seeded_fill(&seed, sampler_seed, sizeof sampler_seed);
        shipped_bits_begin(&state.bits, sampler_seed, sizeof sampler_seed);
        wt_falcon_sampler_begin(&sampler, sampler_seed, sizeof sampler_seed);
        sampler.substitute = planted;
        sampler.substitute_state = &state;
        wt_falcon_sample(s2, &sampler, logn, key.expanded, point);

        /* With every bias, the signature is still valid. */
        assert_in_range(whole_signature(s, &key, point, s2), 1, wt_falcon_norm_bound(logn));
        secret_coordinates(lengths, leaves, &key, s);
        count(&tallies[0], s, 2 * key.n, sigma);
        count(&tallies[1], lengths, 2 * key.n, sigma);
    }
    verdict found;
    score(found.plain, &tallies[0], leaves, 2 * key.n);
    score(found.secret, &tallies[1], leaves, 2 * key.n);
    return found;
}

static void assert_unbiased(const double scores[STATISTICS], const char *basis) {
    for (int i = 0; i < STATISTICS; i++) {
        if (!(fabs(scores[i]) < THRESHOLD)) {
            fail_msg("statistic %d in the %s basis is %.1f deviations out", i, basis, scores[i]);
        }
    }
}

static void shipped_signatures_show_no_bias(void **state) {
    (void)state;
    for (unsigned logn = 9; logn <= 10; logn++) {
        make_model_key(&key, logn, 1);
        const verdict found = measure(shipped_signatures >> (logn - 9), NULL);
        assert_unbiased(found.plain, "plain");
        assert_unbiased(found.secret, "secret");
    }
}

static double distance(plant *p, double center, double shift, double sigma) {
    return center - sampler_z(&p->bits.source, center + shift, sigma, fmin(sigma, p->sigma_min));
}

static void both(plant *p, double pair[2], double shift, double sigma) {
    pair[0] = distance(p, pair[0], shift, sigma);
    pair[1] = distance(p, pair[1], shift, sigma);
}

static void off_center(void *state, double pair[2], const double *width) {
    both(state, pair, 0.025, sqrt(*width / 2));
}

static void too_narrow(void *state, double pair[2], const double *width) {
    both(state, pair, 0, 0.988 * sqrt(*width / 2));
}

/* The variance is right on average, and in every plain coordinate. */
static void leaves_pulled_together(void *state, double pair[2], const double *width) {
    const double middle = 1.17 * ((plant *)state)->sigma_min;
    both(state, pair, 0, 0.8 * sqrt(*width / 2) + 0.2 * middle);
}

static void tails_cut(void *state, double pair[2], const double *width) {
    const double sigma = sqrt(*width / 2);
    for (size_t i = 0; i < 2; i++) {
        const double center = pair[i];
        do {
            pair[i] = distance(state, center, 0, sigma);
        } while (fabs(pair[i]) > 3.5 * sigma);
    }
}

static void one_leaf_off_center(void *state, double pair[2], const double *width) {
    both(state, pair, ((plant *)state)->leaves_seen++ == 100 ? 1 : 0, sqrt(*width / 2));
}

static void one_leaf_rounded(void *state, double pair[2], const double *width) {
    if (((plant *)state)->leaves_seen++ != 100) {
        both(state, pair, 0, sqrt(*width / 2));
        return;
    }
    pair[0] -= round(pair[0]);
    pair[1] -= round(pair[1]);
}

static void second_follows_first(void *state, double pair[2], const double *width) {
    pair[0] = distance(state, pair[0], 0, sqrt(*width / 2));
    pair[1] = distance(state, pair[1], 0.025 * pair[0], sqrt(*width / 2));
}

static void planted_samplers_are_caught(void **state) {
    (void)state;
    const struct {
        wt_falcon_substitute *sampler;
        statistic shows_in;
    } plants[] = {{off_center, MEAN},
                  {too_narrow, VARIANCE},
                  {tails_cut, TAILS},
                  {one_leaf_off_center, EACH_MEAN},
                  {one_leaf_rounded, EACH_VARIANCE},
                  {leaves_pulled_together, VARIANCE_BY_LEAF},
                  {second_follows_first, WITHIN_LEAVES}};
    make_model_key(&key, 9, 1);
    for (size_t i = 0; i < (INSTRUMENTED ? 1 : WT_COUNT(plants)); i++) {
        const verdict found = measure(PLANTED_SIGNATURES, plants[i].sampler);
        if (!(fabs(found.secret[plants[i].shows_in]) > THRESHOLD)) {
            fail_msg("planted bias %zu was missed", i);
        }
        if (plants[i].shows_in == VARIANCE_BY_LEAF) {
            /* Which is why the secret basis is needed. */
            assert_unbiased(found.plain, "plain");
        }
    }
}

static void a_planted_fault_in_the_tree_is_caught(void **state) {
    (void)state;
    make_model_key(&key, 9, 1);
    /* The slopes of the last level get the wrong sign. */
    for (size_t i = WT_FALCON_SLOPES_END(9) - key.n / 4; i < WT_FALCON_SLOPES_END(9); i++) {
        key.expanded[i] = -key.expanded[i];
    }
    const verdict found = measure(PLANTED_SIGNATURES, NULL);
    assert_true(found.secret[BETWEEN_LEAVES] > THRESHOLD);
}

/* Every back end gives the same signatures, so one is enough. The argument, if any, is how many
 * signatures to measure. */
int main(int argc, char **argv) {
    if (argc > 1) {
        shipped_signatures = strtoul(argv[1], NULL, 10);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shipped_signatures_show_no_bias),
        cmocka_unit_test(planted_samplers_are_caught),
        cmocka_unit_test(a_planted_fault_in_the_tree_is_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
