/* The kernels modulo q against their definitions, at their bounds, and what is built on them. */
#include "falcon/model.h"
#include "support/model.h"
#include "support/support.h"

#include "schemes/falcon/falcon.h"

#include <string.h>

static const wt_falcon_poly_kernels *kernels(void) {
    assert_int_equal(wt_falcon_poly_current()->backend == WATTLE_BACKEND_PORTABLE,
                     wattle_backend_current() == WATTLE_BACKEND_PORTABLE);
    return wt_falcon_poly_current();
}

/* Only the extremes, in runs of each power of two, then in random places; then any values. */
enum { PATTERNS = 34 };

static void fill(int16_t *p, size_t n, uint64_t *seed, unsigned pattern, int bound) {
    for (size_t i = 0; i < n; i++) {
        const int random = (int)(seeded_next(seed) % (2 * (uint64_t)bound + 1)) - bound;
        const bool high = pattern < 22 ? ((i >> pattern / 2) + pattern) % 2 : random > 0;
        p[i] = (int16_t)(pattern >= 28 ? random : high ? bound : -bound);
    }
}

/* Where value i of the transform evaluates a polynomial, and where it lies. */
static int64_t root_of(size_t i, unsigned logn) {
    return model_ntt_point(logn == 9 ? 49 : 7, i, logn, Q);
}

static size_t place_of(size_t i) {
    return i - i % 32 + wt_falcon_transform_place(i % 32);
}

/* Every 13th value and so, over the patterns, all of them. */
static void assert_transform(const int16_t *values, const int16_t *p, unsigned logn, int64_t factor,
                             unsigned pattern) {
    const size_t n = (size_t)1 << logn;
    for (size_t i = pattern % 13; i < n; i += 13) {
        const int64_t root = root_of(i, logn);
        int64_t sum = 0;
        for (size_t j = n; j-- > 0;) {
            sum = (sum * root + p[j]) % Q;
        }
        assert_int_equal(centred(values[place_of(i)] * factor), centred(sum));
    }
}

static void assert_within(const int16_t *p, size_t n, int bound) {
    for (size_t i = 0; i < n; i++) {
        assert_true(abs(p[i]) <= bound);
    }
}

static void transforms_evaluate_and_interpolate(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (unsigned logn = 9; logn <= 10; logn++) {
        const size_t n = (size_t)1 << logn;
        for (unsigned pattern = 0; pattern < PATTERNS; pattern++) {
            int16_t input[MAX_N];
            int16_t output[MAX_N];
            fill(input, n, &seed, pattern, Q - (int)(pattern < 28));
            memcpy(output, input, 2 * n);
            kernels()->ntt(output, logn);
            assert_within(output, n, WT_FALCON_TRANSFORM_BOUND);
            assert_transform(output, input, logn, 1, pattern);
            memcpy(output, input, 2 * n);
            kernels()->inverse_ntt(output, logn);
            assert_within(output, n, Q);
            assert_transform(input, output, logn, 1 << 16, pattern);
        }
    }
}

static void products_are_right_at_the_bound(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (unsigned pattern = 0; pattern < PATTERNS; pattern++) {
        int16_t a[MAX_N];
        int16_t b[MAX_N];
        int16_t product[MAX_N];
        fill(a, MAX_N, &seed, pattern, WT_FALCON_TRANSFORM_BOUND);
        fill(b, MAX_N, &seed, (pattern + 7) % PATTERNS, WT_FALCON_TRANSFORM_BOUND);
        kernels()->multiply(product, a, b, 10);
        assert_within(product, MAX_N, Q);
        for (size_t i = 0; i < MAX_N; i++) {
            assert_int_equal(centred(product[i] * INT64_C(65536)), centred((int64_t)a[i] * b[i]));
        }
    }
}

static void norms_are_exact_up_to_the_cap(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (unsigned round = 0; round < 4 * PATTERNS; round++) {
        const unsigned logn = 9 + round % 2;
        const size_t n = (size_t)1 << logn;
        uint16_t point[MAX_N];
        int16_t product[MAX_N];
        int16_t s1[MAX_N];
        int16_t s2[MAX_N];
        const bool huge = round % 4 >= 2;
        fill(product, n, &seed, (round / 4 + 9) % PATTERNS, Q);
        fill(s1, n, &seed, round / 4, huge ? Q / 2 : 200);
        fill(s2, n, &seed, round / 4, huge ? WT_FALCON_MAX_S2 : 200);
        s1[seeded_next(&seed) % n] = round % 8 < 4 ? Q / 2 : -(Q / 2);
        int64_t expected = 0;
        for (size_t i = 0; i < n; i++) {
            point[i] = (uint16_t)model_mod(product[i] + s1[i], Q);
            expected += s1[i] * s1[i] + s2[i] * s2[i];
        }
        assert_int_equal(expected > WT_FALCON_NORM_CAP, huge);
        assert_int_equal(kernels()->squared_norm(point, product, s2, logn),
                         huge ? WT_FALCON_NORM_CAP : expected);
    }
}

static void small_poly(int8_t *narrow, int16_t *wide, size_t n, uint64_t *seed, int bound) {
    fill(wide, n, seed, PATTERNS, bound);
    for (size_t i = 0; i < n; i++) {
        narrow[i] = (int8_t)wide[i];
    }
}

static void inverses_exist_just_without_a_zero_value(void **state) {
    (void)state;
    uint64_t seed = 4;
    for (unsigned logn = 9; logn <= 10; logn++) {
        const size_t n = (size_t)1 << logn;
        unsigned singular = 0;
        for (int round = 0; round < 200; round++) {
            int8_t f[MAX_N];
            int16_t values[MAX_N];
            small_poly(f, values, n, &seed, 127);
            wt_falcon_poly_portable.ntt(values, logn);
            bool invertible = true;
            for (size_t i = 0; i < n; i++) {
                invertible &= values[i] % Q != 0;
            }
            assert_int_equal(wt_falcon_is_invertible(f, logn), invertible);
            singular += !invertible;
        }
        assert_in_range(singular, 1, 40);
    }
}

static void the_public_polynomial_times_f_is_g(void **state) {
    (void)state;
    uint64_t seed = 5;
    for (unsigned logn = 9; logn <= 10; logn++) {
        const size_t n = (size_t)1 << logn;
        int8_t f[MAX_N];
        int8_t g[MAX_N];
        int16_t wide[2][MAX_N];
        int16_t h[MAX_N];
        int16_t product[MAX_N];
        do {
            small_poly(f, wide[0], n, &seed, 127);
        } while (!wt_falcon_is_invertible(f, logn));
        small_poly(g, wide[1], n, &seed, 127);
        wt_falcon_public_poly(h, f, g, logn);
        for (size_t i = 0; i < n; i++) {
            assert_in_range(h[i], 0, Q - 1);
        }
        model_multiply(product, h, wide[0], n);
        assert_memory_equal(product, wide[1], 2 * n);
    }
}

/* With f = 1, G is gF. */
static void completing_a_basis_stops_at_127(void **state) {
    (void)state;
    for (unsigned logn = 9; logn <= 10; logn++) {
        const size_t last = ((size_t)1 << logn) - 1;
        for (int value = -129; value <= 129; value++) {
            const int8_t f[MAX_N] = {1};
            const int8_t g[MAX_N] = {1, 1};
            int8_t big_f[MAX_N] = {0};
            int8_t big_g[MAX_N];
            big_f[last - 1] = (int8_t)(value / 2);
            big_f[last] = (int8_t)(value - value / 2);
            assert_int_equal(wt_falcon_complete_basis(big_g, f, g, big_f, logn), abs(value) <= 127);
            assert_true(abs(value) > 127 || (big_g[last] == value && big_g[0] == -big_f[last]));
        }
        const int8_t zero[MAX_N] = {0};
        int8_t big_g[MAX_N];
        assert_false(wt_falcon_complete_basis(big_g, zero, zero, zero, logn));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(transforms_evaluate_and_interpolate),
                                       cmocka_unit_test(products_are_right_at_the_bound),
                                       cmocka_unit_test(norms_are_exact_up_to_the_cap),
                                       cmocka_unit_test(inverses_exist_just_without_a_zero_value),
                                       cmocka_unit_test(the_public_polynomial_times_f_is_g),
                                       cmocka_unit_test(completing_a_basis_stops_at_127)};
    return run_on_each_backend(tests);
}
