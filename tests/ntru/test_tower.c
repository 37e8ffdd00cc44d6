/* Long products against a schoolbook, in every shape that the tower's plans have. */
#include "support/support.h"

#include "ntru/solve.h"
#include "ntru/tower.h"

#include <stdlib.h>
#include <string.h>

enum { DIGITS = WT_LONG_POLY_DIGITS, BASE = 1 << WT_DIGIT_BITS };

static const struct {
    unsigned logn;
    uint32_t q;
} schemes[] = {{8, 1}, {9, 1}, {10, 1}, {8, 12289}, {9, 12289}, {10, 12289}};

static wt_product_work work;

static void plans_fit_their_memory(void **state) {
    (void)state;
    for (size_t i = 0; i < WT_COUNT(schemes); i++) {
        const unsigned logn = schemes[i].logn;
        size_t used = 0;
        wt_tower_level above = {0};
        for (unsigned depth = 1; depth <= logn; depth++) {
            const wt_tower_level level = wt_tower_plan(logn, schemes[i].q, depth);
            used += level.norm << (logn - depth);
            assert_in_range(level.norm << (logn - depth), 1, DIGITS / 2);
            assert_in_range(level.product << (logn - depth), 1, DIGITS);
            assert_in_range(level.fraction << (logn - depth), 1, DIGITS);
            assert_true(level.fraction > above.fraction);
            above = level;
        }
        assert_in_range(used, 1, wt_tower_digits(logn));
        assert_in_range(above.norm, 1, WT_BEZOUT_MAX_DIGITS);
        assert_in_range(above.fraction, 1, 2 * above.norm + 2);
        assert_int_equal(wt_tower_plan(logn, schemes[i].q, 1).norm, 1);
    }
}

static wt_long_poly random_poly(int32_t *digits, size_t len, unsigned logn, uint64_t *seed) {
    for (size_t i = 0; i < len << logn; i++) {
        digits[i] = (int32_t)(seeded_next(seed) % (BASE + 1)) - BASE / 2;
    }
    return (wt_long_poly){digits, len, logn};
}

/* Coefficient `at` of a(x^stride) b(sign x), cut to `len` digits, must have its top out.len digits
 * in coefficient `place` of `out`, the lowest of them to within `slack`. */
static void assert_coefficient(wt_long_poly out, size_t place, wt_long_poly a, wt_long_poly b,
                               int sign, size_t at, size_t len, int64_t slack) {
    const size_t n = (size_t)1 << b.logn;
    const size_t stride = n >> a.logn;
    int64_t sums[2 * DIGITS] = {0};
    for (size_t i = 0; i < n; i += stride) {
        const size_t j = (at - i) % n;
        const int64_t factor = (i > at ? -1 : 1) * (int64_t)(j % 2 == 0 ? 1 : sign);
        for (size_t k = 0; k < a.len * b.len; k++) {
            sums[k / b.len + k % b.len] +=
                factor * a.digits[(k / b.len << a.logn) + i / stride] * b.digits[k % b.len * n + j];
        }
    }
    const size_t first = len - out.len;
    int64_t rest = 0;
    for (size_t k = 0; k < len; k++) {
        rest += sums[k] - (k < first ? 0 : out.digits[((k - first) << out.logn) + place]);
        const int64_t digit = wt_digit_of((uint64_t)rest);
        assert_true(k < first || llabs(digit) <= (k == first ? slack : 0));
        rest = (rest - digit) / BASE;
    }
}

static void products_of_one_level(unsigned logn, wt_tower_level level, wt_tower_level below) {
    static int32_t digits[3][DIGITS];
    const size_t n = (size_t)1 << logn;
    uint64_t seed = level.norm;
    const wt_long_poly a = random_poly(digits[0], level.norm, logn, &seed);
    const wt_long_poly b = random_poly(digits[1], level.norm, logn, &seed);
    wt_long_poly out = {digits[2], level.product, logn};
    wt_long_multiply(out, a, b, &work);
    for (size_t i = 0; i < n; i++) {
        assert_coefficient(out, i, a, b, 1, i, out.len, 0);
    }

    out = (wt_long_poly){digits[2], below.norm, logn - 1};
    wt_long_field_norm(out, a, &work);
    for (size_t i = 0; i < n / 2; i++) {
        assert_coefficient(out, i, a, a, -1, 2 * i, out.len, 0);
    }

    const wt_long_poly fraction = random_poly(digits[0], below.fraction, logn - 1, &seed);
    const wt_long_poly factor = random_poly(digits[1], level.product, logn, &seed);
    out = (wt_long_poly){digits[2], level.fraction, logn};
    wt_long_lift(out, fraction, factor, &work);
    for (size_t i = 0; i < n; i++) {
        assert_coefficient(out, i, fraction, factor, -1, i, fraction.len, 16);
    }
}

static void products(void **state) {
    (void)state;
    for (size_t i = 0; i < WT_COUNT(schemes); i++) {
        const unsigned logn = schemes[i].logn;
        for (unsigned depth = 1; depth < logn; depth++) {
            products_of_one_level(logn - depth, wt_tower_plan(logn, schemes[i].q, depth),
                                  wt_tower_plan(logn, schemes[i].q, depth + 1));
        }
    }
}

static int64_t greatest_divisor(int64_t a, int64_t b) {
    while (b != 0) {
        const int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static void bezout_on_single_digits(void **state) {
    (void)state;
    static wt_bezout_work memory;
    uint64_t seed = 7;
    for (unsigned round = 0; round < 2000; round++) {
        int32_t f = (int32_t)(seeded_next(&seed) >> (38 + round % 26)) | 1;
        int32_t g = (int32_t)(seeded_next(&seed) >> (38 + round / 26 % 26));
        const uint32_t q = round % 3 == 0 ? 1 : 12289;
        int32_t fraction[2];
        const bool solved = wt_ntru_bezout((wt_long_poly){fraction, 2, 0}, (wt_long_poly){&f, 1, 0},
                                           (wt_long_poly){&g, 1, 0}, q, &memory);
        assert_int_equal(solved, greatest_divisor(f, g) == 1);
        if (solved) {
            /* f times the fraction is F, to within f units of the last digit. */
            const int64_t high = (int64_t)f * fraction[1];
            const int64_t big_f = (int64_t)wt_carry_of((uint64_t)high);
            assert_in_range(llabs((high - big_f * BASE) * BASE + (int64_t)f * fraction[0]), 0, f);
            assert_int_equal((g * big_f + q) % f, 0);
        }
    }
}

static void a_common_factor_that_ends_like_a_unit(void **state) {
    (void)state;
    static wt_bezout_work memory;
    for (int32_t low = -1; low <= 1; low += 2) {
        /* The factor is BASE + low. */
        int32_t f[] = {3 * low, 3};
        int32_t g[] = {5 * low, 5};
        int32_t fraction[2];
        for (int32_t more = 0; more < 2; more++, g[0] += 2 * low) {
            assert_int_equal(wt_ntru_bezout((wt_long_poly){fraction, 2, 0}, (wt_long_poly){f, 2, 0},
                                            (wt_long_poly){g, 2, 0}, 1, &memory),
                             greatest_divisor(3 * BASE + f[0], 5 * BASE + g[0]) == 1);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(plans_fit_their_memory),
                                       cmocka_unit_test(products),
                                       cmocka_unit_test(bezout_on_single_digits),
                                       cmocka_unit_test(a_common_factor_that_ends_like_a_unit)};
    return run_on_each_backend(tests);
}
