/* Each back end's kernels against their definitions at the stated bounds, and against the portable
 * ones on any bits at all. */
#include "support/support.h"

#include "ntru/kernels.h"

#include <complex.h>
#include <math.h>
#include <string.h>

enum { MAX_N = WT_NTRU_MAX_N, PATTERNS = 4, HALF = WT_DIGIT_HALF };

static const wt_ntru_kernels *kernels(void) {
    assert_int_equal(wt_ntru_current()->backend, portable_or_avx2());
    return wt_ntru_current();
}

/* The top, the bottom, either, or anything between. */
static int64_t patterned(uint64_t *seed, unsigned pattern, int64_t bound) {
    const uint64_t random = seeded_next(seed);
    if (pattern == 3) {
        return (int64_t)(random % (2 * (uint64_t)bound + 1)) - bound;
    }
    return (pattern == 2 ? random % 2 : pattern) == 0 ? bound : -bound;
}

static void accumulate(void **state) {
    (void)state;
    enum { COUNT = 511, STEP = 2, SPAN = WT_NTRU_SPAN };
    uint64_t seed = 1;
    for (unsigned round = 0; round < 2 * PATTERNS; round++) {
        int32_t a[STEP * COUNT + SPAN];
        int32_t b[STEP * COUNT + SPAN];
        for (size_t i = 0; i < WT_COUNT(a); i++) {
            a[i] = (int32_t)patterned(&seed, round / 2, HALF);
            b[i] = (int32_t)patterned(&seed, round / 2, HALF);
        }
        const size_t a_step = 1 + round % 2;
        const size_t b_step = STEP - round % 2;
        const int32_t *window = b + (size_t)STEP * COUNT;
        uint64_t sums[SPAN / 2] = {5};
        kernels()->accumulate(sums, a, a_step, window, b_step, COUNT);
        for (size_t k = 0; k < SPAN / 2; k++) {
            int64_t expected = k == 0 ? 5 : 0;
            for (size_t j = 0; j < COUNT; j++) {
                expected += (int64_t)a[j * a_step] * (window - j * b_step)[2 * k];
            }
            assert_int_equal(sums[k], expected);
        }
    }
}

static void combine(void **state) {
    (void)state;
    enum { LEN = 9, FULL = 2 * HALF };
    const int32_t matrices[][4] = {
        {FULL, 0, 0, -FULL}, {0, -FULL, FULL - 1, 1}, {HALF, HALF, -HALF, HALF}, {-77, 5, 1, 0}};
    uint64_t seed = 2;
    for (unsigned round = 0; round < PATTERNS * WT_COUNT(matrices); round++) {
        const int32_t *matrix = matrices[round / PATTERNS];
        int64_t before[LEN][4] = {{0}};
        int64_t rows[LEN][4];
        for (size_t i = 0; i < (size_t)4 * (LEN - 3); i++) {
            before[i / 4][i % 4] = patterned(&seed, round % PATTERNS, HALF);
        }
        memcpy(rows, before, sizeof rows);
        kernels()->combine(rows, LEN, matrix);
        for (size_t column = 0; column < 4; column++) {
            const size_t drop = column < 2;
            int64_t rest = 0;
            for (size_t j = 0; j < LEN; j++) {
                rest += matrix[2 * (column % 2)] * before[j][column & 2] +
                        matrix[2 * (column % 2) + 1] * before[j][column | 1];
                const int64_t digit =
                    j < drop ? wt_digit_of((uint64_t)rest) : rows[j - drop][column];
                assert_true(digit >= -HALF && digit < HALF && (rest - digit) % FULL == 0);
                rest = (rest - digit) / FULL;
            }
            assert_int_equal(rest, 0);
            assert_int_equal(rows[LEN - 1][column], 0);
        }
    }
}

static double complex complex_at(const wt_fixed *x, size_t i, unsigned logn) {
    const size_t points = (size_t)1 << (logn - 1);
    return ldexp((double)(int64_t)x[i], -60) + I * ldexp((double)(int64_t)x[points + i], -60);
}

static void assert_near(double complex actual, double complex expected, int bits) {
    assert_true(cabs(actual - expected) < ldexp(1, -bits));
}

/* Value i is at exp(i pi power / n). */
static size_t power_of_root(size_t i, unsigned logn) {
    size_t reversed = 0;
    for (unsigned bit = 0; bit < logn - 1; bit++) {
        reversed = 2 * reversed + (i >> bit & 1);
    }
    return 4 * reversed + 1;
}

static void transforms(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (unsigned round = 0; round < 7 * PATTERNS; round++) {
        const unsigned logn = 4 + round / PATTERNS;
        const size_t n = (size_t)1 << logn;
        wt_spectrum poly;
        wt_spectrum values;
        wt_spectrum spare;
        for (size_t i = 0; i < n; i++) {
            poly[i] = (wt_fixed)patterned(&seed, round % PATTERNS, INT64_C(1) << (60 - logn));
        }
        memcpy(values, poly, n * sizeof *poly);
        kernels()->forward(values, spare, logn);
        for (size_t i = 0; i < n / 2; i += 1 + i / 8) {
            double complex sum = 0;
            for (size_t j = 0; j < n; j++) {
                const double angle = M_PI * (double)(power_of_root(i, logn) * j % (2 * n));
                sum += ldexp((double)(int64_t)poly[j], -60) * cexp(I * angle / (double)n);
            }
            assert_near(complex_at(values, i, logn), sum, 47);
        }
        kernels()->inverse(values, spare, logn);
        for (size_t i = 0; i < n; i++) {
            assert_in_range(values[i] - poly[i] * (n / 2) + 2 * n, 0, 4 * n);
        }
    }
}

static void multiply(void **state) {
    (void)state;
    enum { LOGN = 6, N = 1 << LOGN };
    uint64_t seed = 4;
    for (unsigned round = 0; round < 4 * PATTERNS; round++) {
        const unsigned options = round / PATTERNS;
        wt_fixed a[N];
        wt_fixed b[N];
        for (size_t i = 0; i < N; i++) {
            a[i] = (wt_fixed)patterned(&seed, round % PATTERNS, (INT64_C(1) << 61) - 1);
            b[i] = (wt_fixed)patterned(&seed, round % PATTERNS, INT64_C(1) << 60);
        }
        wt_fixed out[N];
        memcpy(out, a, sizeof out);
        kernels()->multiply(out, out, b, LOGN, options);
        for (size_t i = 0; i < N / 2; i++) {
            const double complex x = complex_at(a, i, LOGN);
            const double complex y = complex_at(b, i, LOGN);
            assert_near(complex_at(out, i, LOGN),
                        x * ((options & WT_NTRU_CONJUGATE) != 0 ? conj(y) : y) +
                            ((options & WT_NTRU_ADD) != 0 ? x : 0),
                        49);
        }
    }
}

static void divide(void **state) {
    (void)state;
    enum { LOGN = 6, N = 1 << LOGN, HALF_N = N / 2 };
    uint64_t seed = 5;
    for (unsigned bits = 29; bits < 60; bits++) {
        const int64_t size = INT64_C(1) << bits;
        wt_fixed a[N];
        wt_fixed b[N];
        for (size_t i = 0; i < HALF_N; i++) {
            /* Both ends of each range that is shifted alike, on and off the axes. */
            const int64_t large = i % 2 == 0 ? size : i % 4 == 1 ? 2 * size - 1 : size + size / 3;
            const int64_t other = bits == 59 ? 0 : patterned(&seed, i / 4 % PATTERNS, large);
            const size_t place = seeded_next(&seed) % 2 * HALF_N;
            b[place + i] = (wt_fixed)patterned(&seed, 2, large);
            b[HALF_N - place + i] = (wt_fixed)(i < HALF_N / 2 ? other : 0);
            a[i] = i % 3 == 0 ? b[HALF_N + i] : (wt_fixed)patterned(&seed, 3, size / 2);
            a[HALF_N + i] = i % 3 == 0 ? b[i] : (wt_fixed)patterned(&seed, 3, size / 2);
        }
        wt_fixed out[N];
        kernels()->divide(out, a, b, LOGN);
        for (size_t i = 0; i < HALF_N; i++) {
            assert_near(complex_at(out, i, LOGN), complex_at(a, i, LOGN) / complex_at(b, i, LOGN),
                        50);
        }
    }
}

static void sample(void **state) {
    (void)state;
    const int32_t tails[] = {INT32_MAX, 1 << 30, 1000, 1};
    const uint32_t uniform[] = {INT32_MAX, INT32_MAX - 1, 1 << 30, (1 << 30) - 1, 1000, 999, 1, 0};
    const int sizes[] = {0, 1, 1, 2, 2, 3, 3, 4};
    uint64_t seed = 6;
    uint8_t random[4 * 128];
    int8_t expected[128];
    for (size_t i = 0; i < sizeof expected; i++) {
        const uint64_t pick = seeded_next(&seed) % 16;
        for (size_t byte = 0; byte < 4; byte++) {
            random[4 * i + byte] =
                (uint8_t)((2 * (uint64_t)uniform[pick / 2] + pick % 2) >> 8 * byte);
        }
        expected[i] = (int8_t)(pick % 2 == 0 ? sizes[pick / 2] : -sizes[pick / 2]);
    }
    int8_t out[sizeof expected];
    kernels()->sample(out, random, sizeof out, tails, WT_COUNT(tails));
    assert_memory_equal(out, expected, sizeof out);
}

static void any_bits_give_the_portable_result(void **state) {
    (void)state;
    const wt_ntru_kernels *const both[] = {&wt_ntru_portable, kernels()};
    for (unsigned logn = 4; logn <= WT_NTRU_MAX_LOGN; logn++) {
        static wt_spectrum results[2][4];
        for (size_t k = 0; k < 2; k++) {
            uint64_t seed = logn;
            wt_spectrum spare;
            wt_spectrum *x = results[k];
            seeded_fill(&seed, x, sizeof results[k]);
            for (size_t i = 0; i < MAX_N; i++) {
                x[3][i] = wt_shift_signed(x[3][i], i % 64);
            }
            both[k]->forward(x[0], spare, logn);
            both[k]->inverse(x[1], spare, logn);
            both[k]->multiply(x[2], x[0], x[1], logn, logn % 4);
            both[k]->divide(x[3], x[2], x[3], logn);
        }
        assert_memory_equal(results[0], results[1], sizeof results[0]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(accumulate),
                                       cmocka_unit_test(combine),
                                       cmocka_unit_test(transforms),
                                       cmocka_unit_test(multiply),
                                       cmocka_unit_test(divide),
                                       cmocka_unit_test(sample),
                                       cmocka_unit_test(any_bits_give_the_portable_result)};
    return run_on_each_backend(tests);
}
