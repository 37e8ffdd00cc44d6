/* Each back end's kernels against FIPS 203's definitions, at the bounds that poly.h states. */
#include "support/fence.h"
#include "support/model.h"
#include "support/support.h"

#include "schemes/mlkem/mlkem.h"

#include <stdlib.h>
#include <string.h>

enum { N = WT_MLKEM_N, Q = WT_MLKEM_Q };

static const unsigned widths[] = {1, 4, 5, 10, 11, 12};

static const wt_mlkem_kernels *kernels(void) {
    assert_int_equal(wt_mlkem_current()->backend, wattle_backend_current());
    return wt_mlkem_current();
}

static void fill(wt_mlkem_poly *p, uint64_t *seed, unsigned pattern, int32_t bound) {
    for (size_t i = 0; i < N; i++) {
        p->c[i] = (int16_t)model_pattern(seed, pattern, i, bound);
    }
}

/* Pair i of the transform is the polynomial modulo X^2 - gamma_i. */
static void assert_transform(const wt_mlkem_poly *transformed, const wt_mlkem_poly *p) {
    for (size_t i = 0; i < N; i++) {
        const int64_t gamma = model_ntt_point(17, i / 2, 7, Q);
        int64_t value = 0;
        for (size_t j = N / 2; j-- > 0;) {
            value = (value * gamma + p->c[2 * j + i % 2]) % Q;
        }
        assert_int_equal(model_mod(transformed->c[i] - value, Q), 0);
    }
}

static void assert_within(const int16_t *c, int bound) {
    for (size_t i = 0; i < N; i++) {
        assert_in_range(abs(c[i]), 0, bound);
    }
}

static void transforms(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (unsigned pattern = 0; pattern < 2 * MODEL_PATTERNS; pattern++) {
        wt_mlkem_poly input;
        fill(&input, &seed, pattern / 2, Q - (int)(pattern % 2));
        wt_mlkem_poly output = input;
        kernels()->ntt(&output);
        assert_within(output.c, WT_MLKEM_NTT_BOUND);
        assert_transform(&output, &input);
        output = input;
        kernels()->inverse_ntt(&output);
        assert_within(output.c, Q);
        assert_transform(&input, &output);
    }
}

/* The factors come from the portable kernels every other time: back ends may be mixed. */
static void products(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (unsigned round = 0; round < 6 * MODEL_PATTERNS; round++) {
        const unsigned count = 2 + round % 3;
        wt_mlkem_poly a[WT_MLKEM_MAX_K];
        wt_mlkem_poly b[WT_MLKEM_MAX_K];
        wt_mlkem_factor factors[WT_MLKEM_MAX_K];
        for (size_t j = 0; j < count; j++) {
            fill(&a[j], &seed, round / 6, 4095);
            fill(&b[j], &seed, round / 6, WT_MLKEM_NTT_BOUND);
            (round % 2 == 0 ? kernels() : &wt_mlkem_portable)->make_factor(&factors[j], &b[j]);
            assert_within(factors[j].even, 2800);
            assert_within(factors[j].odd, 2800);
        }
        wt_mlkem_poly sum;
        kernels()->dot(&sum, a, factors, count);
        assert_within(sum.c, Q);
        for (size_t i = 0; i < N; i += 2) {
            const int64_t gamma = model_ntt_point(17, i / 2, 7, Q);
            int64_t even = 0;
            int64_t odd = 0;
            for (size_t j = 0; j < count; j++) {
                even += (int64_t)a[j].c[i] * b[j].c[i] + gamma * a[j].c[i + 1] * b[j].c[i + 1];
                odd += (int64_t)a[j].c[i] * b[j].c[i + 1] + (int64_t)a[j].c[i + 1] * b[j].c[i];
            }
            assert_int_equal(model_mod(sum.c[i] - even, Q), 0);
            assert_int_equal(model_mod(sum.c[i + 1] - odd, Q), 0);
        }
    }
}

static void every_value_encodes(void **state) {
    (void)state;
    for (size_t w = 0; w < WT_COUNT(widths); w++) {
        const unsigned bits = widths[w];
        for (int first = INT16_MIN; first <= INT16_MAX; first += N) {
            uint8_t *bytes = fenced(0, 32 * bits, first < 0 ? FENCE_BEFORE : FENCE_BEHIND);
            wt_mlkem_poly p;
            for (int i = 0; i < N; i++) {
                p.c[i] = (int16_t)(first + i * 77 % N);
            }
            kernels()->encode(bytes, &p, bits);
            for (size_t i = 0; i < N; i++) {
                const int64_t x = model_mod(p.c[i], Q);
                const int64_t rounded = ((x << (bits + 1)) + Q) / (2 * Q) % (1 << bits);
                assert_int_equal(model_field(bytes, i, bits), bits == 12 ? x : rounded);
            }
        }
    }
}

static void every_field_decodes(void **state) {
    (void)state;
    for (size_t w = 0; w < WT_COUNT(widths); w++) {
        const unsigned bits = widths[w];
        for (uint32_t first = 0; first < 4096; first += N - 1) {
            uint8_t *bytes = fenced(0, 32 * bits, first % 2 == 0 ? FENCE_BEFORE : FENCE_BEHIND);
            for (uint32_t i = 0; i < N; i++) {
                model_set_field(bytes, i, bits, first + i);
            }
            wt_mlkem_poly p;
            kernels()->decode(&p, bytes, bits);
            for (size_t i = 0; i < N; i++) {
                const uint32_t y = model_field(bytes, i, bits);
                assert_int_equal(p.c[i], bits == 12 ? y : (2 * y * Q + (1U << bits)) >> (bits + 1));
            }
        }
    }
}

static void the_range_check_sees_every_place(void **state) {
    (void)state;
    uint8_t bytes[WT_MLKEM_POLY_BYTES] = {0};
    wt_mlkem_poly p;
    for (size_t i = 0; i < N; i++) {
        model_set_field(bytes, i, 12, Q);
        assert_int_not_equal(kernels()->decode(&p, bytes, 12), 0);
        model_set_field(bytes, i, 12, Q - 1);
        assert_int_equal(kernels()->decode(&p, bytes, 12), 0);
    }
}

static void noise(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (unsigned round = 0; round < 20; round++) {
        const unsigned eta = 2 + round % 2;
        uint8_t *bytes = fenced(0, 64 * eta, round < 10 ? FENCE_BEFORE : FENCE_BEHIND);
        seeded_fill(&seed, bytes, 64 * eta);
        wt_mlkem_poly p;
        kernels()->sample_noise(&p, bytes, eta);
        for (size_t i = 0; i < N; i++) {
            assert_int_equal(p.c[i], __builtin_popcount(model_field(bytes, 2 * i, eta)) -
                                         __builtin_popcount(model_field(bytes, 2 * i + 1, eta)));
        }
    }
}

/* From no rejections to nearly nothing else, with candidates on both sides of q. */
static void uniform_sampling(void **state) {
    (void)state;
    uint64_t seed = 4;
    for (unsigned rejected = 0; rejected < 100; rejected++) {
        wt_mlkem_poly *p = fenced(0, sizeof *p, FENCE_BEHIND);
        uint8_t *block =
            fenced(1, WT_KECCAK_BYTES, rejected % 2 == 0 ? FENCE_BEFORE : FENCE_BEHIND);
        memset(p, 0x55, sizeof *p);
        int16_t expected[N + 112];
        size_t count = 0;
        for (size_t have = 0; have < N;) {
            memset(block, 0, WT_KECCAK_BYTES);
            for (size_t i = 0; i < 112; i++) {
                const uint32_t distance = (uint32_t)(seeded_next(&seed) % (i % 2 == 0 ? 2 : 700));
                const bool good = seeded_next(&seed) % 100 >= rejected;
                model_set_field(block, i, 12, good ? Q - 1 - distance : Q + distance);
                expected[count] = (int16_t)(Q - 1 - distance);
                count += good;
            }
            have = kernels()->sample_uniform(p, have, block);
            assert_int_equal(wt_min(have, N), wt_min(count, N));
        }
        assert_memory_equal(p->c, expected, N * sizeof expected[0]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(transforms),
                                       cmocka_unit_test(products),
                                       cmocka_unit_test(every_value_encodes),
                                       cmocka_unit_test(every_field_decodes),
                                       cmocka_unit_test(the_range_check_sees_every_place),
                                       cmocka_unit_test(noise),
                                       cmocka_unit_test(uniform_sampling)};
    return run_on_each_variant(tests);
}
