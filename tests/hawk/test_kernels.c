/* Each kernel against its definition, at the bounds of its contract. Where only rounding defines
 * the result, the back ends must also agree to the bit. */
#include "hawk/fixtures.h"

#include "base/bytes.h"

#include <fenv.h>
#include <math.h>

static const double pi = 3.14159265358979323846;

static size_t reversed(size_t value) {
    size_t result = 0;
    for (unsigned bit = 0; bit < 10; bit++) {
        result |= (value >> bit & 1) << (9 - bit);
    }
    return result;
}

/* In turn: all at the top, all at the bottom, either end at random, and anywhere between. */
enum { PATTERNS = 4 };

static void fill(int32_t *values, size_t count, int pattern, int32_t least, int32_t most) {
    static uint64_t seed;
    for (size_t i = 0; i < count; i++) {
        const bool top = pattern == 0 || (pattern == 2 && seeded_next(&seed) % 2 == 0);
        values[i] = pattern == 3 ? seeded_between(&seed, least, most) : top ? most : least;
    }
}

static int64_t residue(int64_t value, int64_t p) {
    return (value % p + p) % p;
}

static void binomial(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (unsigned logn = 9; logn <= 10; logn++) {
        const size_t n = (size_t)1 << logn;
        const size_t bits = n / 64;
        uint8_t streams[4 * MAX_N];
        int8_t fg[2 * MAX_N];
        seeded_fill(&seed, streams, sizeof streams);
        memset(streams, 0xff, 2);
        memset(streams + 2, 0, 2);
        wt_hawk_current()->binomial(fg, streams, logn);
        for (size_t i = 0; i < 2 * n; i++) {
            int ones = 0;
            for (size_t k = i * bits; k < (i + 1) * bits; k++) {
                ones += (int)bit_at(streams + k / 64 % 4 * (n * n / 1024), k / 256 * 64 + k % 64);
            }
            assert_int_equal(fg[i], ones - (int)bits / 2);
        }
    }
}

static void bit_product(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (unsigned logn = 9; logn <= 10; logn++) {
        const size_t n = (size_t)1 << logn;
        uint8_t bits[3][MAX_N / 8];
        uint8_t expected[MAX_N / 8];
        seeded_fill(&seed, bits, sizeof bits);
        memcpy(expected, bits[0], sizeof expected);
        for (size_t i = 0; i < n; i++) {
            for (size_t j = 0; j < n && bit_at(bits[1], i); j++) {
                expected[(i + j) % n / 8] ^= (uint8_t)(bit_at(bits[2], j) << (i + j) % 8);
            }
        }
        wt_hawk_current()->add_bit_product(bits[0], bits[1], bits[2], logn);
        assert_memory_equal(bits[0], expected, sizeof expected);
    }
}

/* 78 bits: 15, then 63. */
typedef struct chance {
    uint64_t high;
    uint64_t low;
} chance;

static chance bound_of(const wt_hawk_gaussian *table, size_t row, size_t parity) {
    const uint32_t(*limbs)[2] = table->rows[row];
    return (chance){limbs[2][parity] >> 1, (uint64_t)(limbs[2][parity] & 1) << 62 |
                                               (uint64_t)limbs[1][parity] << 31 | limbs[0][parity]};
}

/* Each bound, the number below it, and the bound with any one bit changed. */
static void gaussian_at_every_bound(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (size_t round = 0; round < 2 * 3; round++) {
        const wt_hawk_params *params = wt_hawk_params_at(round % SETS);
        const size_t n = wt_hawk_degree(params);
        uint8_t streams[4 * 5 * MAX_N];
        uint8_t parities[MAX_N / 4] = {0};
        int8_t expected[2 * MAX_N];
        uint32_t norm = 0;
        for (size_t i = 0; i < 2 * n; i++) {
            const size_t number = i + round / SETS * 2 * n;
            const size_t parity = number % 2;
            const size_t change = number / 26 % 80;
            chance c = bound_of(params->gaussian, number / 2 % 13, parity);
            c.low ^= change < 63 ? (uint64_t)1 << change : 0;
            c.high ^= change >= 63 && change < 78 ? (uint64_t)1 << (change - 63) : 0;
            c.low -= change == 78 && c.low > 0;
            int size = (int)parity;
            for (size_t row = 0; row < 13; row++) {
                const chance bound = bound_of(params->gaussian, row, parity);
                size += 2 * (c.high < bound.high || (c.high == bound.high && c.low < bound.low));
            }
            const uint64_t top_bits = seeded_next(&seed);
            uint8_t *group = streams + i / 4 % 4 * 5 * n + i / 16 * 40;
            wt_store_le(group + i % 4 * 8, c.low | top_bits << 63, 8);
            wt_store_le(group + 32 + i % 4 * 2, c.high | (top_bits & 0x8000), 2);
            parities[i / 8] |= (uint8_t)(parity << i % 8);
            expected[i] = (int8_t)(top_bits & 1 ? -size : size);
            norm += (uint32_t)(size * size);
        }
        int8_t x[2 * MAX_N];
        assert_int_equal(
            wt_hawk_current()->gaussian(x, parities, streams, params->gaussian, params->logn),
            norm);
        assert_memory_equal(x, expected, 2 * n);
    }
}

static void ntt_evaluates_and_inverts(void **state) {
    (void)state;
    for (int round = 0; round < 4 * PATTERNS; round++) {
        const unsigned logn = 9 + (unsigned)round % 2;
        const size_t n = (size_t)1 << logn;
        const wt_hawk_prime *prime = round / 2 % 2 == 0 ? &wt_hawk_p1 : &wt_hawk_p2;
        const int32_t p = (int32_t)prime->p;
        int32_t a[MAX_N];
        int32_t values[MAX_N];
        int32_t portable[MAX_N];
        fill(a, n, round / 4, 1 - p, p - 1);
        wt_hawk_current()->ntt(values, a, prime, logn);
        wt_hawk_portable.ntt(portable, a, prime, logn);
        assert_memory_equal(values, portable, n * sizeof *a);
        for (size_t i = (size_t)round; i < n; i += 17) {
            const int64_t root = (i % 2 == 0 ? 1 : -1) * (int64_t)prime->root[0][(n + i) / 2];
            int64_t value = 0;
            for (size_t k = n; k-- > 0;) {
                value = residue(value * root + a[k], p);
            }
            assert_int_equal(values[i], value);
        }
        if (prime == &wt_hawk_p1) {
            wt_hawk_current()->inverse_ntt(values, 1U << (32 - logn), logn);
            for (size_t i = 0; i < n; i++) {
                assert_int_equal(values[i], residue(a[i], p));
            }
        }
    }
}

/* The first round brings the last coefficient to 22528 in absolute value. */
static void joined_product(void **state) {
    (void)state;
    const wt_hawk_kernels *kernels = wt_hawk_current();
    uint64_t seed = 4;
    for (unsigned round = 0; round < 4; round++) {
        const unsigned logn = 10 - round % 2;
        const size_t n = (size_t)1 << logn;
        int8_t small[4][MAX_N];
        for (size_t i = 0; i < 4 * n; i++) {
            static const int8_t largest[4] = {2, -2, 5, 6};
            small[i / n][i % n] =
                (int8_t)(round == 0 ? largest[i / n] : seeded_between(&seed, -8, 8));
        }
        int32_t joined[2][MAX_N];
        for (size_t k = 0; k < 2; k++) {
            kernels->join(joined[k], small[2 * k], small[2 * k + 1], logn);
            kernels->ntt(joined[k], joined[k], &wt_hawk_p1, logn);
        }
        kernels->multiply(joined[0], joined[1], logn);
        kernels->inverse_ntt(joined[0], wt_hawk_product_factor(WT_HAWK_OVER_A_SQUARED, logn), logn);
        kernels->real_part(joined[0], logn);
        int32_t expected[MAX_N] = {0};
        add_schoolbook(expected, 1, small[0], small[2], n);
        add_schoolbook(expected, -1, small[1], small[3], n);
        assert_memory_equal(joined[0], expected, n * sizeof *expected);
    }
}

static void real_part_on_its_circle(void **state) {
    (void)state;
    const int64_t p = WT_HAWK_P1;
    const int64_t i_residue =
        WT_HAWK_TIMES(WT_HAWK_A * WT_HAWK_B, WT_HAWK_OVER_A_SQUARED, WT_HAWK_P1);
    int32_t a[MAX_N];
    int32_t expected[MAX_N];
    for (size_t i = 0; i < MAX_N; i++) {
        const double angle = 2 * pi * (double)i / MAX_N;
        expected[i] = (int32_t)(23000 * cos(angle));
        a[i] = (int32_t)residue(expected[i] + (int32_t)(23000 * sin(angle)) * i_residue, p);
    }
    wt_hawk_current()->real_part(a, 10);
    assert_memory_equal(a, expected, sizeof a);
}

static void circle(void **state) {
    (void)state;
    for (size_t groups = 1; groups < MAX_N / 2; groups *= 2) {
        for (size_t i = 0; i < groups; i++) {
            const double angle = pi * (double)reversed(2 * groups + i) / 1024;
            assert_int_equal(wt_hawk_circle[0][groups + i], llround(0x1p31 * cos(angle)));
            assert_int_equal(wt_hawk_circle[1][groups + i], llround(0x1p31 * sin(angle)));
        }
    }
}

static void fft_evaluates_and_inverts(void **state) {
    (void)state;
    for (int round = 0; round < 2 * PATTERNS; round++) {
        const unsigned logn = 9 + (unsigned)round % 2;
        const size_t n = (size_t)1 << logn;
        int32_t a[MAX_N];
        int32_t values[MAX_N];
        int32_t portable[MAX_N];
        fill(a, n, round / 2, -(1 << 14), 1 << 14);
        wt_hawk_current()->fft(values, a, 15, logn);
        wt_hawk_portable.fft(portable, a, 15, logn);
        assert_memory_equal(values, portable, n * sizeof *a);
        for (size_t i = (size_t)round; i < n / 2; i += 17) {
            const double angle = pi * (double)(reversed((n + i) / 2) + i % 2 * 1024) / 1024;
            double real = 0;
            double imaginary = 0;
            for (size_t k = 0; k < n; k++) {
                real += a[k] * cos(angle * (double)k) * 0x1p16 / (double)n;
                imaginary += a[k] * sin(angle * (double)k) * 0x1p16 / (double)n;
            }
            const int32_t *imaginaries = values + n / 2;
            assert_true(hypot(values[i] - real, imaginaries[i] - imaginary) < 8);
        }
        wt_hawk_current()->inverse_fft(values, logn);
        for (size_t i = 0; i < n; i++) {
            assert_true(fabs(values[i] - a[i] * 0x1p16 / (double)n) < 16);
        }
        fill(values, n, round / 2, INT32_MIN, INT32_MAX);
        memcpy(portable, values, sizeof values);
        wt_hawk_current()->inverse_fft(values, logn);
        wt_hawk_portable.inverse_fft(portable, logn);
        assert_memory_equal(values, portable, n * sizeof *a);
    }
}

/* Quotients of every size, with the remainders 0, 1 and the largest among them. */
static void division_is_exact(void **state) {
    (void)state;
    static const int modes[] = {FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO, FE_TONEAREST};
    enum { HALF = MAX_N / 2 };
    uint64_t seed = 5;
    for (size_t round = 0; round < 64; round++) {
        int32_t a[MAX_N];
        int32_t b[MAX_N];
        int32_t divisors[HALF];
        int32_t expected[MAX_N];
        for (size_t i = 0; i < HALF; i++) {
            const int32_t most = (1 << seeded_between(&seed, 1, 30)) - 1;
            divisors[i] = i % 5 == 0 ? most : seeded_between(&seed, 1, most);
            a[i] = i % 2 == 0 ? divisors[i] : seeded_between(&seed, -divisors[i], divisors[i]);
            a[HALF + i] = seeded_between(&seed, -1, 1);
            b[i] = seeded_between(&seed, -INT32_MAX, INT32_MAX);
            b[HALF + i] = i % 4 < 2 ? 1 : seeded_between(&seed, -INT32_MAX, INT32_MAX);
            const int64_t real = (int64_t)a[i] * b[i] - (int64_t)a[HALF + i] * b[HALF + i];
            const int64_t imaginary = (int64_t)a[i] * b[HALF + i] + (int64_t)a[HALF + i] * b[i];
            expected[i] = (int32_t)(real / divisors[i]);
            expected[HALF + i] = (int32_t)(imaginary / divisors[i]);
        }
        assert_int_equal(fesetround(modes[round % 4]), 0);
        assert_true(wt_hawk_current()->divide_var(a, b, divisors, 10));
        assert_memory_equal(a, expected, sizeof a);
    }
}

static void division_overflows_at_2_to_the_32(void **state) {
    (void)state;
    enum { N = 512 };
    for (size_t round = 0; round < 8 * 16; round++) {
        const size_t i = round / 8 * 17 % (N / 2);
        const size_t part = round / 4 % 2 * (N / 2);
        const int32_t sign = round / 2 % 2 == 0 ? 1 : -1;
        const bool fits = round % 2 == 0;
        int32_t a[N] = {0};
        int32_t b[N] = {0};
        int32_t divisors[N / 2];
        fill(divisors, N / 2, 0, 0, 3);
        a[part + i] = sign * (fits ? 65535 : 65536);
        b[i] = 3 * (fits ? 65537 : 65536);
        assert_int_equal(wt_hawk_current()->divide_var(a, b, divisors, 9), fits);
        assert_true(!fits || a[part + i] == -sign);
    }
}

static void norm(void **state) {
    (void)state;
    for (int round = 0; round < 4 * PATTERNS; round++) {
        const unsigned logn = 9 + (unsigned)round % 2;
        const size_t n = (size_t)1 << logn;
        const wt_hawk_prime *prime = round / 2 % 2 == 0 ? &wt_hawk_p1 : &wt_hawk_p2;
        const int64_t p = prime->p;
        int32_t q00[MAX_N];
        int32_t q01[MAX_N];
        int32_t w[2][MAX_N];
        fill(q00, n, round / 4, 1, (int32_t)p - 1);
        fill(q01, n, round / 4, 0, (int32_t)p - 1);
        fill(w[0], n, round / 4, 0, (int32_t)p - 1);
        fill(w[1], n, round / 4, 0, (int32_t)p - 1);
        int64_t numerator = 0;
        int64_t denominator = 1;
        for (size_t i = 0, j = n - 1; i < j; i++, j--) {
            const int64_t e = ((int64_t)q00[i] * w[0][i] + (int64_t)q01[i] * w[1][i]) % p;
            const int64_t adjoint = ((int64_t)q00[i] * w[0][j] + (int64_t)q01[j] * w[1][j]) % p;
            const int64_t term = (e * adjoint + (int64_t)w[1][i] * w[1][j]) % p;
            numerator = (numerator * q00[i] + term * denominator) % p;
            denominator = denominator * q00[i] % p;
        }
        const wt_hawk_fraction found =
            wt_hawk_current()->norm((wt_hawk_form){q00, q01}, w[0], w[1], prime, logn);
        const int64_t r = ((int64_t)1 << 32) % p;
        assert_int_not_equal(found.denominator, 0);
        assert_int_equal(found.numerator * r % p * r % p * r % p * denominator % p,
                         numerator * found.denominator % p);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(binomial),
                                       cmocka_unit_test(bit_product),
                                       cmocka_unit_test(gaussian_at_every_bound),
                                       cmocka_unit_test(ntt_evaluates_and_inverts),
                                       cmocka_unit_test(joined_product),
                                       cmocka_unit_test(real_part_on_its_circle),
                                       cmocka_unit_test(circle),
                                       cmocka_unit_test(fft_evaluates_and_inverts),
                                       cmocka_unit_test(division_is_exact),
                                       cmocka_unit_test(division_overflows_at_2_to_the_32),
                                       cmocka_unit_test(norm)};
    return run_on_each_backend(tests);
}
