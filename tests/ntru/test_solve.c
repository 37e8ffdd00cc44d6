/* The solver finds the reduced solution where there is one, and says why where there is none. */
#include "model.h"
#include "support/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { Q = 12289 };

static void assert_refused(ntru_basis *basis, wt_ntru_outcome outcome) {
    memset(basis->big_f, 1, sizeof basis->big_f);
    memset(basis->big_g, 1, sizeof basis->big_g);
    assert_int_equal(ntru_attempt(basis), outcome);
    assert_true(all_zero(basis->big_f, (size_t)1 << basis->logn));
    assert_true(all_zero(basis->big_g, (size_t)1 << basis->logn));
}

static void exchange(ntru_basis *basis) {
    const ntru_basis before = *basis;
    memcpy(basis->f, before.g, sizeof before.g);
    memcpy(basis->g, before.f, sizeof before.f);
}

static void random_pairs(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (unsigned set = 0; set < 6; set++) {
        /* How many were refused, and solved with f even, g even, or neither. */
        unsigned seen[4] = {0};
        for (unsigned round = 0; round < 30; round++) {
            ntru_basis basis;
            ntru_draw(&basis, 8 + set / 2, set % 2 == 0 ? 1 : Q, &seed);
            const unsigned odd = 2U * !ntru_divides_resultant(2, basis.g, basis.logn) +
                                 !ntru_divides_resultant(2, basis.f, basis.logn);
            if (ntru_attempt(&basis) != WT_NTRU_SOLVED) {
                assert_refused(&basis, WT_NTRU_COMMON_FACTOR);
                assert_true(ntru_finds_common_factor(&basis));
                seen[0]++;
            } else if (seen[odd]++ < 2) {
                assert_reduced_solution(&basis);
            }
        }
        assert_true(seen[0] > 0 && seen[1] > 0 && seen[2] > 0 && seen[3] > 0);
    }
}

static void smallest_pairs(void **state) {
    (void)state;
    for (unsigned logn = WT_NTRU_MIN_LOGN; logn <= WT_NTRU_MAX_LOGN; logn++) {
        ntru_basis basis = {.logn = logn, .q = 1, .f = {3}, .g = {0, 0, 0, -2}};
        for (unsigned turn = 0; turn < 2; turn++) {
            assert_int_equal(ntru_attempt(&basis), WT_NTRU_SOLVED);
            assert_reduced_solution(&basis);
            exchange(&basis);
        }
    }
}

static void resultants_of_unlike_size(void **state) {
    (void)state;
    for (int8_t small = 1; small < 13; small++) {
        ntru_basis basis = {.logn = 9, .q = 1, .f = {small}, .g = {0, 13}};
        for (unsigned turn = 0; turn < 2; turn++) {
            assert_int_equal(ntru_attempt(&basis), WT_NTRU_SOLVED);
            exchange(&basis);
        }
    }
}

static void common_factors(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (unsigned logn = WT_NTRU_MIN_LOGN; logn <= WT_NTRU_MAX_LOGN; logn++) {
        ntru_basis basis = {.logn = logn, .q = 1};
        assert_refused(&basis, WT_NTRU_COMMON_FACTOR);
        basis = (ntru_basis){.logn = logn, .q = 1, .f = {3}, .g = {3, 3}};
        assert_refused(&basis, WT_NTRU_COMMON_FACTOR);
        do {
            ntru_draw(&basis, logn, Q, &seed);
        } while (ntru_divides_resultant(2, basis.f, logn));
        memset(basis.g, 0, sizeof basis.g);
        assert_refused(&basis, WT_NTRU_COMMON_FACTOR);
        /* f(-x) has the same resultant. */
        for (size_t i = 0; i < (size_t)1 << logn; i++) {
            basis.g[i] = (int8_t)(i % 2 == 0 ? basis.f[i] : -basis.f[i]);
        }
        assert_refused(&basis, WT_NTRU_COMMON_FACTOR);
    }
}

/* Constants solve like integers. */
static void the_range_ends_at_127(void **state) {
    (void)state;
    const int cases[][4] = {{35, -67, 127, 108},   {36, 67, -127, 105},  {67, 36, -105, 127},
                            {-67, 35, -108, -127}, {47, -67, 128, 79},   {47, 67, -128, 79},
                            {43, 59, -115, 128},   {-59, 43, -128, -115}};
    for (size_t i = 0; i < WT_COUNT(cases); i++) {
        const int *c = cases[i];
        assert_int_equal(c[0] * c[3] - c[1] * c[2], Q);
        ntru_basis basis = {.logn = 9, .q = Q, .f = {(int8_t)c[0]}, .g = {(int8_t)c[1]}};
        if (abs(c[2]) > 127 || abs(c[3]) > 127) {
            assert_refused(&basis, WT_NTRU_TOO_LARGE);
        } else {
            assert_int_equal(ntru_attempt(&basis), WT_NTRU_SOLVED);
            assert_true(basis.big_f[0] == c[2] && basis.big_g[0] == c[3]);
            assert_reduced_solution(&basis);
        }
    }
}

/* Their resultants, powers of numbers above 120, are far beyond what Hawk's plan has room for. */
static void pairs_out_of_reach_give_no_wrong_answer(void **state) {
    (void)state;
    unsigned caught_by_the_equation = 0;
    for (unsigned logn = WT_NTRU_MIN_LOGN; logn <= WT_NTRU_MAX_LOGN; logn++) {
        for (int8_t g = 121; g < 127; g++) {
            ntru_basis basis = {.logn = logn, .q = 1, .f = {127}, .g = {g}};
            const wt_ntru_outcome outcome = ntru_attempt(&basis);
            assert_int_not_equal(outcome, WT_NTRU_SOLVED);
            assert_refused(&basis, outcome);
            caught_by_the_equation += outcome == WT_NTRU_OUT_OF_REACH;
        }
    }
    assert_true(caught_by_the_equation > 0);
}

/* The first pass divides by f. This one, (1 - x + x^2)^2, is 2^-16.3 at a root. With the
 * second g, that pass alone gives a solution that is not reduced. */
static void a_tiny_value_of_f_does_no_harm(void **state) {
    (void)state;
    const int8_t g[2][2] = {{97, 0}, {113, 15}};
    for (size_t i = 0; i < 2; i++) {
        ntru_basis basis = {.logn = 9, .q = Q, .f = {1, -2, 3, -2, 1}, .g = {g[i][0], g[i][1]}};
        assert_int_equal(ntru_attempt(&basis), WT_NTRU_SOLVED);
        assert_reduced_solution(&basis);
    }
}

static bool dual_norm_within(const ntru_basis *basis, double bound) {
    return wt_ntru_dual_norm_within(basis->f, basis->g, basis->logn, (uint64_t)ldexp(bound, 48));
}

static void dual_norms(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (unsigned round = 0; round < 18; round++) {
        ntru_basis basis;
        ntru_draw(&basis, 8 + round % 3, round % 2 == 0 ? 1 : Q, &seed);
        const double norm = ntru_dual_norm(&basis);
        assert_true(dual_norm_within(&basis, norm * (1 + 0x1p-32)));
        assert_false(dual_norm_within(&basis, norm * (1 - 0x1p-32)));
    }
}

static void dual_norms_of_extreme_pairs(void **state) {
    (void)state;
    ntru_basis basis = {.logn = 10};
    assert_false(dual_norm_within(&basis, 0.99 / 512));
    /* Tiny at the root next to 1. */
    basis = (ntru_basis){.logn = 10, .f = {40, -80, 40}, .g = {90, -90}};
    assert_false(dual_norm_within(&basis, 0.99 / 512));
    /* Nearly all of the allowed norm is at that root. */
    basis = (ntru_basis){.logn = 10, .g = {40}};
    for (size_t i = 0; i < 1024; i++) {
        basis.f[i] = (int8_t)lround(7.7 * cos(M_PI * (double)i / 1024));
    }
    assert_in_range(ntru_squared_norm(&basis), 31000, 32767);
    assert_true(dual_norm_within(&basis, ntru_dual_norm(&basis) * (1 + 0x1p-30)));
    assert_false(dual_norm_within(&basis, ntru_dual_norm(&basis) * (1 - 0x1p-30)));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_pairs),
                                       cmocka_unit_test(smallest_pairs),
                                       cmocka_unit_test(resultants_of_unlike_size),
                                       cmocka_unit_test(common_factors),
                                       cmocka_unit_test(the_range_ends_at_127),
                                       cmocka_unit_test(pairs_out_of_reach_give_no_wrong_answer),
                                       cmocka_unit_test(a_tiny_value_of_f_does_no_harm),
                                       cmocka_unit_test(dual_norms),
                                       cmocka_unit_test(dual_norms_of_extreme_pairs)};
    return run_on_each_backend(tests);
}
