/* Falcon's expanded keys and sampling: their checks, their edges, and the same bits everywhere. */
#define MODEL_REAL long double
#include "fourier_model.h"
#include "samplerz.h"
#include "signing_kernels.h"

#include <fenv.h>

/* Two keys of each degree. */
static model_key keys[4];
static WT_ALIGNED double expanded[WT_FALCON_EXPANDED(WT_FALCON_MAX_LOGN)];
static WT_ALIGNED double work[WT_FALCON_SAMPLING_WORK(WT_FALCON_MAX_LOGN)];

typedef struct request {
    wt_falcon_sampler sampler;
    uint16_t point[MAX_N];
    uint8_t seed[48];
} request;

static request make_request(uint64_t seed) {
    request made;
    random_point(made.point, &seed);
    seeded_fill(&seed, made.seed, sizeof made.seed);
    wt_falcon_sampler_begin(&made.sampler, made.seed, sizeof made.seed);
    return made;
}

static bool attempt(int16_t *s2, request *r, const model_key *key, uint32_t bound) {
    return kernels->attempt(s2, work, &r->sampler, key->basis.logn, key->expanded, r->point, bound);
}

static void roots_are_the_nearest_doubles(void **state) {
    (void)state;
    for (size_t m = 2; m <= WT_FALCON_ROOTS; m *= 2) {
        for (size_t j = 0; j < m / 2; j++) {
            const long double angle = acosl(-1) * (4 * j + 1) / (2 * m);
            const double given[2] = {wt_falcon_cosines[m / 2 + j], wt_falcon_sines[m / 2 + j]};
            const long double exact[2] = {cosl(angle), sinl(angle)};
            for (size_t i = 0; i < 2; i++) {
                const double half_step = ldexp(1, ilogb(given[i]) - 53);
                assert_true(fabsl(given[i] - exact[i]) < half_step + 4 * LDBL_EPSILON);
            }
        }
    }
}

/* The model's leaves come in equal pairs, in the tree's order. */
static void leaves_are_those_of_the_specified_tree(void **state) {
    (void)state;
    for (const model_key *key = keys; key < keys + WT_COUNT(keys); key++) {
        static double zero[2 * MAX_N];
        static model_real unused[2 * MAX_N];
        static model_real squares[2 * MAX_N];
        const size_t n = key->n;
        const double sigma = sigma_of(key->basis.logn);
        secret_coordinates(unused, squares, key, zero);
        for (size_t leaf = 0; leaf < n; leaf++) {
            const size_t left = leaf < n / 2 ? leaf : n - 1 - leaf;
            const size_t at = (leaf & n / 2) + left % 4 * n / 8 + left / 4;
            const double width = key->expanded[WT_FALCON_AT_WIDTHS * n + at];
            const double offset = key->expanded[WT_FALCON_AT_OFFSETS * n + at];
            const double own_sigma = sqrt(width / 2);
            assert_true(fabs(own_sigma * sqrt(squares[2 * leaf]) / sigma - 1) < 0x1p-42);
            assert_true(fabs(offset - log(sigma_min_of(key->basis.logn) / own_sigma)) < 0x1p-50);
        }
    }
}

static void keys_expand_to_the_same_bytes(void **state) {
    (void)state;
    for (const model_key *key = keys; key < keys + WT_COUNT(keys); key++) {
        memset(expanded, 0xff, sizeof expanded);
        assert_int_equal(kernels->expand(expanded, &key->basis), WT_FALCON_SOUND);
        assert_memory_equal(expanded, key->expanded, wt_falcon_expanded_size(key->basis.logn));
    }
}

/* Rounding hides almost any difference from s2, so the unrounded errors are compared too. */
static void sampling_gives_the_emulations_bits(void **state) {
    (void)state;
    static WT_ALIGNED double emulated_work[WT_COUNT(work)];
    for (size_t round = 0; round < 8; round++) {
        const model_key *key = &keys[round % 4];
        request requests[2] = {make_request(round), make_request(round)};
        for (size_t i = 0; round >= 6 && i < MAX_N; i++) {
            requests[0].point[i] = requests[1].point[i] = round == 6 ? 0 : Q - 1;
        }
        int16_t s2[2][MAX_N];
        double s[2 * MAX_N];
        const uint32_t bound = wt_falcon_norm_bound(key->basis.logn);
        assert_true(attempt(s2[0], &requests[0], key, bound));
        assert_true(wt_falcon_signing_emulated.attempt(s2[1], emulated_work, &requests[1].sampler,
                                                       key->basis.logn, key->expanded,
                                                       requests[1].point, bound));
        assert_memory_equal(s2[0], s2[1], key->n * sizeof(int16_t));
        assert_memory_equal(work, emulated_work, 2 * key->n * sizeof(double));
        assert_in_range(whole_signature(s, key, requests[0].point, s2[0]), bound / 2, bound);
    }
}

/* Two attempts with each sampler, as when a signature does not compress. */
static void whole_attempts_agree_with_the_specified_sampler(void **state) {
    (void)state;
    for (size_t round = 0; round < (is_emulated() ? 4 : 40); round++) {
        const model_key *key = &keys[round % 4];
        request shipped = make_request(100 + round);
        request modelled = shipped;
        shipped_bits bits;
        specified_sampler specified = {&bits.source, sigma_min_of(key->basis.logn)};
        shipped_bits_begin(&bits, modelled.seed, sizeof modelled.seed);
        modelled.sampler.substitute = use_sampler_z;
        modelled.sampler.substitute_state = &specified;
        int16_t s2[2][2][MAX_N];
        for (size_t i = 0; i < 2; i++) {
            assert_true(attempt(s2[i][0], &shipped, key, 1 << 29));
            assert_true(attempt(s2[i][1], &modelled, key, 1 << 29));
            assert_memory_equal(s2[i][0], s2[i][1], key->n * sizeof(int16_t));
        }
        assert_memory_not_equal(s2[0][0], s2[1][0], key->n * sizeof(int16_t));
    }
}

static void the_norm_bound_is_exact(void **state) {
    (void)state;
    for (size_t round = 0; round < (is_emulated() ? 4 : 40); round++) {
        const model_key *key = &keys[round % 4];
        const request start = make_request(200 + round);
        request r = start;
        int16_t s2[MAX_N];
        double s[2 * MAX_N];
        assert_true(attempt(s2, &r, key, 1 << 29));
        const uint32_t norm = (uint32_t)whole_signature(s, key, r.point, s2);
        r = start;
        assert_true(attempt(s2, &r, key, norm));
        r = start;
        memset(s2, 0, sizeof s2);
        assert_false(attempt(s2, &r, key, norm - 1));
        assert_true(all_zero(s2, sizeof s2));
    }
}

typedef struct spoiler {
    specified_sampler specified;
    size_t leaves_seen;
} spoiler;

static void spoil_the_first_attempt(void *state, double pair[2], const double *width) {
    spoiler *with = state;
    use_sampler_z(&with->specified, pair, width);
    pair[0] += with->leaves_seen++ == 0 ? 100 : 0;
}

static void a_long_vector_is_sampled_again(void **state) {
    (void)state;
    request r = make_request(300);
    shipped_bits bits;
    spoiler with = {{&bits.source, sigma_min_of(9)}, 0};
    int16_t s2[MAX_N];
    double s[2 * MAX_N];
    shipped_bits_begin(&bits, r.seed, sizeof r.seed);
    r.sampler.substitute = spoil_the_first_attempt;
    r.sampler.substitute_state = &with;
    wt_falcon_sample(s2, &r.sampler, 9, keys[0].expanded, r.point);
    assert_int_equal(with.leaves_seen, 2 * 512);
    assert_in_range(whole_signature(s, &keys[0], r.point, s2), 1, wt_falcon_norm_bound(9));
}

static void the_callers_rounding_mode_changes_nothing(void **state) {
    (void)state;
    const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST};
    for (size_t i = 0; i < WT_COUNT(modes); i++) {
        const model_key *key = &keys[i];
        request requests[2] = {make_request(500), make_request(500)};
        int16_t s2[2][MAX_N] = {{0}};
        volatile double third[2] = {3, 3};
        assert_true(attempt(s2[0], &requests[0], key, wt_falcon_norm_bound(key->basis.logn)));

        assert_int_equal(fesetround(modes[i]), 0);
        third[0] = 1 / third[0] - 1 / -third[0];
        const wt_falcon_flaw flaw = wt_falcon_expand(expanded, &key->basis);
        wt_falcon_sample(s2[1], &requests[1].sampler, key->basis.logn, expanded, requests[1].point);
        third[1] = 1 / third[1] - 1 / -third[1];
        assert_int_equal(fesetround(FE_TONEAREST), 0);

        assert_true(third[0] == third[1]);
        assert_int_equal(flaw, WT_FALCON_SOUND);
        assert_memory_equal(expanded, key->expanded, wt_falcon_expanded_size(key->basis.logn));
        assert_memory_equal(s2[0], s2[1], sizeof s2[0]);
    }
}

typedef struct recorder {
    specified_sampler specified;
    double distances[2 * MAX_N]; /* center - z, with the leaves in the tree's order */
    size_t left;
} recorder;

static void record_distances(void *state, double pair[2], const double *width) {
    recorder *with = state;
    use_sampler_z(&with->specified, pair, width);
    with->left -= 2;
    memcpy(with->distances + with->left, pair, 2 * sizeof *pair);
}

/* The exact center - z is a coordinate of the signature in the Gram-Schmidt basis. The model gets
 * that from small integers, in long double. Where that type is no wider, its own error dominates.
 */
static void centers_have_the_documented_precision(void **state) {
    (void)state;
    const double slack = LDBL_MANT_DIG > DBL_MANT_DIG ? 1 : 32;
    for (size_t round = 0; round < (is_emulated() ? 4 : 40); round++) {
        static double s[2 * MAX_N];
        static model_real lengths[2 * MAX_N];
        static model_real squares[2 * MAX_N];
        const model_key *key = &keys[round % 4];
        request r = make_request(600 + round);
        shipped_bits bits;
        recorder with = {{&bits.source, sigma_min_of(key->basis.logn)}, .left = 2 * key->n};
        int16_t s2[MAX_N];
        shipped_bits_begin(&bits, r.seed, sizeof r.seed);
        r.sampler.substitute = record_distances;
        r.sampler.substitute_state = &with;
        assert_true(attempt(s2, &r, key, 1 << 29));
        whole_signature(s, key, r.point, s2);
        secret_coordinates(lengths, squares, key, s);
        double mean_square = 0;
        for (size_t i = 0; i < 2 * key->n; i++) {
            const double error = (double)(with.distances[i] - lengths[i] / sqrt(squares[i]));
            assert_true(fabs(error) < 0x1p-44 * slack);
            mean_square += error * error / (double)(2 * key->n);
        }
        assert_true(sqrt(mean_square) < 0x1.8p-47 * slack);
    }
}

int main(void) {
    for (size_t i = 0; i < WT_COUNT(keys); i++) {
        make_model_key(&keys[i], 9 + i % 2, (uint8_t)i);
    }
    const struct CMUnitTest once[] = {
        cmocka_unit_test(roots_are_the_nearest_doubles),
        cmocka_unit_test(leaves_are_those_of_the_specified_tree),
        cmocka_unit_test(a_long_vector_is_sampled_again),
    };
    const struct CMUnitTest each[] = {
        cmocka_unit_test(keys_expand_to_the_same_bytes),
        cmocka_unit_test(sampling_gives_the_emulations_bits),
        cmocka_unit_test(whole_attempts_agree_with_the_specified_sampler),
        cmocka_unit_test(the_norm_bound_is_exact),
        cmocka_unit_test(centers_have_the_documented_precision),
        cmocka_unit_test(the_callers_rounding_mode_changes_nothing),
    };
    return cmocka_run_group_tests(once, NULL, NULL) | run_on_each_kernel_table(each);
}
