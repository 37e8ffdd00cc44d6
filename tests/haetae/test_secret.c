/* Sampling the secret, rounding the public key, and the singular-value test. */
#include "haetae/sets.h"
#include "support/model.h"

#include "schemes/haetae/haetae.h"
#include "schemes/haetae/kernels/poly.h"

#include <math.h>

static const wt_haetae_keying_kernels *kernels(void) {
    assert_kernels_current(wt_haetae_keying_current()->backend);
    return wt_haetae_keying_current();
}

static void digits_of_every_byte(void **state) {
    (void)state;
    for (unsigned byte = 0; byte < 256; byte++) {
        uint8_t block[WT_KECCAK_BYTES];
        wt_haetae_small s;
        memset(block, 243, sizeof block);
        block[byte % WT_SHAKE256_RATE] = (uint8_t)byte;
        assert_int_equal(wt_haetae_sample_ternary(&s, byte, block), byte < 243 ? byte + 5 : byte);
        for (unsigned i = 0, rest = byte; byte < 243 && i < 5; i++, rest /= 3) {
            assert_int_equal(s.c[byte + i], rest % 3 == 2 ? -1 : (int)(rest % 3));
        }
    }
}

static void rounding_every_residue(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int32_t first = 0; first < Q; first += N) {
        wt_haetae_poly t;
        wt_haetae_entry a;
        wt_haetae_small s2;
        for (size_t n = 0; n < N; n++) {
            t.c[n] =
                Q / 2 + model_pattern(&seed, (unsigned)first / N % MODEL_PATTERNS, n, 3 * Q / 4);
            s2.c[n] = (int8_t)model_pattern(&seed, MODEL_PATTERNS - 1, n, 1);
            a.c[n] = (uint16_t)model_mod(first + (int64_t)n - t.c[n] - s2.c[n], Q);
        }
        const wt_haetae_small before = s2;
        kernels()->round_public(&t, &s2, &a);
        for (int32_t n = 0; n < N; n++) {
            const int32_t b = (first + n) % Q;
            const int32_t b0 = b % 4 == 3 ? -1 : b % 2;
            assert_int_equal(t.c[n], (b - b0) / 2);
            assert_int_equal(s2.c[n], before.c[n] - b0);
        }
    }
}

static void points_of_the_circle(void **state) {
    (void)state;
    for (size_t n = 0; n < N; n++) {
        size_t reversed = 0;
        for (size_t bit = 0; bit < 8; bit++) {
            reversed |= (n >> bit & 1) << (7 - bit);
        }
        const double angle = M_PI * (double)n / N;
        const long point[2] = {lround(65536 * cos(angle)), lround(-65536 * sin(angle))};
        for (size_t part = 0; part < 2; part++) {
            assert_int_equal(wt_haetae_circle.twist[part][n], point[part]);
            assert_true(n % 2 == 1 || wt_haetae_circle.twiddle[part][reversed] == point[part]);
        }
    }
}

static int falling(const void *a, const void *b) {
    return (*(const double *)a < *(const double *)b) - (*(const double *)a > *(const double *)b);
}

static void model_powers(double powers[N], const wt_haetae_small *s, unsigned count) {
    static double cosines[2 * N];
    for (size_t n = 0; n < 2 * N; n++) {
        cosines[n] = cos(M_PI * (double)n / N);
    }
    for (size_t root = 0; root < N; root++) {
        powers[root] = 0;
        for (size_t i = 0; i < count; i++) {
            double real = 0;
            double imaginary = 0;
            for (size_t n = 0; n < N; n++) {
                real += s[i].c[n] * cosines[(2 * root + 1) * n % (2 * N)];
                imaginary += s[i].c[n] * cosines[((2 * root + 1) * n + N / 2) % (2 * N)];
            }
            powers[root] += 65536 * (real * real + imaginary * imaginary);
        }
    }
    qsort(powers, N, sizeof powers[0], falling);
}

/* The patterns of extremes have peaks far above the cap. */
static void peaks_are_close_to_exact_and_the_same_everywhere(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (unsigned round = 0; round < 300; round++) {
        const unsigned pattern = round < MODEL_PATTERNS ? round : MODEL_PATTERNS - 1;
        const unsigned count = 1 + round % (WT_HAETAE_MAX_POLYS - 1);
        wt_haetae_small s[WT_HAETAE_MAX_POLYS];
        for (size_t n = 0; n < count * N; n++) {
            s[n / N].c[n % N] =
                (int8_t)model_pattern(&seed, pattern, n % N, round % 3 == 2 ? 1 : 2);
        }
        wt_haetae_spectrum scratch;
        int32_t peaks[WT_HAETAE_PEAKS];
        int32_t portable[WT_HAETAE_PEAKS];
        kernels()->peaks(peaks, &scratch, s, count);
        wt_haetae_keying_portable.peaks(portable, &scratch, s, count);
        assert_memory_equal(peaks, portable, sizeof peaks);
        if (round < MODEL_PATTERNS) {
            double powers[N];
            model_powers(powers, s, count);
            for (size_t i = 0; i < WT_HAETAE_PEAKS; i++) {
                const double expected = fmin(powers[i], WT_HAETAE_POWER_CAP);
                assert_true(fabs(peaks[i] - expected) <= 1e-4 * expected + 65536);
            }
        }
    }
}

/* The score is 1/64 of the weighted sum of (peak + 2^16) / 2^10, each division rounding. */
static void the_bound_is_exact(void **state) {
    (void)state;
    const int32_t limits[SETS] = {611098, 852505, 778065};
    for (size_t set = 0; set < SETS; set++) {
        const wt_haetae_params *params = wt_haetae_params_at(set);
        const int32_t tau = (int32_t)params->tau;
        const int32_t whole = N / tau;
        int32_t peaks[WT_HAETAE_PEAKS] = {0};
        int32_t total = 64 * limits[set] + 31 - N % tau * 64;
        for (int32_t i = 1; i < whole; i++) {
            peaks[i] = 1000 << 10;
            total -= tau * (1000 + 64);
        }
        peaks[0] = (total / tau - 64) * 1024 + 511;
        assert_int_equal(wt_haetae_is_too_long(peaks, params), 0);
        peaks[0]++;
        assert_int_equal(wt_haetae_is_too_long(peaks, params), 1);
        /* A peak that equals the last one has the smaller weight. */
        peaks[whole] = peaks[whole - 1];
        assert_int_equal(wt_haetae_is_too_long(peaks, params), 0);
        for (size_t i = 0; i < WT_HAETAE_PEAKS; i++) {
            peaks[i] = WT_HAETAE_POWER_CAP;
        }
        assert_int_equal(wt_haetae_is_too_long(peaks, params), 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(digits_of_every_byte), cmocka_unit_test(rounding_every_residue),
        cmocka_unit_test(points_of_the_circle),
        cmocka_unit_test(peaks_are_close_to_exact_and_the_same_everywhere),
        cmocka_unit_test(the_bound_is_exact)};
    return run_on_each_backend(tests);
}
